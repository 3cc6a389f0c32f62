"""Keeping several copies of a vault in step."""
