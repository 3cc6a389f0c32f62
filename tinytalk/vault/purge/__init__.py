"""Removing a memory for good, from the files and from history."""
