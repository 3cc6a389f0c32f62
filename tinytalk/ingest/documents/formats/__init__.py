"""Each kind of file, read into blocks."""
