"""A terminal chat with a local model, whose memory is Markdown files in git."""
