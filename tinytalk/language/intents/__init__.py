"""What a message asks of the memory: to save, forget, search or look up."""
