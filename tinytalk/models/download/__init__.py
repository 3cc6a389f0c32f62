"""Fetching models from the hub."""
