"""What a memory is: its fields, statements, keys and derived status, as pure functions."""
