"""Reads users' files as people save and type them, for every task that takes a folder."""
