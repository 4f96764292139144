"""Turns the records into the leaderboard, the CSV files and the terminal table."""
