"""Choosing the memories for a request."""
