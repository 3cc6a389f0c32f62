"""The trained encoder: what it is given, what it answers, and the text that it learned from."""
