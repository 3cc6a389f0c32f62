"""Chat models behind Ollama, llama-server and other OpenAI-compatible servers."""
