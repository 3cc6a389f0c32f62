"""Persistence: files, git and the lock."""
