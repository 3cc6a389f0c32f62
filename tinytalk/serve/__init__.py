"""TinyTalk as an OpenAI-compatible endpoint."""
