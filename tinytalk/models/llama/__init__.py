"""A GGUF run by llama.cpp, in a child process."""
