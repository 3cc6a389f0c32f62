"""What a memory is, who may see it and what was decided about it, as pure values."""
