"""Lexicon learning."""
