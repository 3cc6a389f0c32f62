"""Another assistant's list of memories."""
