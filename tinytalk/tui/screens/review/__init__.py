"""The review screen: everything that waits for a decision."""
