"""A project's source files as a graph."""
