"""Deciding what to save, what it replaces, and what to suggest."""
