"""Documents and chat exports, brought into the vault."""
