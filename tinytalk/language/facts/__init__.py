"""What a statement sets: subjects, relations, values and keys."""
