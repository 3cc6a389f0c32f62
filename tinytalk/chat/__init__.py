"""One turn from message to trace, and the table of slash commands."""
