"""What a request is about, and which subjects a statement bears on. Learned from the model-labelled text here."""
