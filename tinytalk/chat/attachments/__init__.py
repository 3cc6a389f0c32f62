"""Files that are attached to one conversation. They are never memories, and never read as requests."""
