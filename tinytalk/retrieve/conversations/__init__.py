"""Searching saved conversations."""
