"""What git remembers: review, undo and past values."""
