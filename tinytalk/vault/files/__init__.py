"""The vault's files, read and written."""
