"""Chat exports into saved conversations."""
