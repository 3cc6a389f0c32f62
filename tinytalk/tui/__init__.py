"""The terminal interface. It draws and parses, and holds no rule."""
