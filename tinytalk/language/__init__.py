"""All reading of English."""
