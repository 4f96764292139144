"""A module per command. Each imports late what it needs, so that start-up stays quick."""
