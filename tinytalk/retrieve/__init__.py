"""Finding what bears on a request: in memories, saved conversations, code and notes."""
