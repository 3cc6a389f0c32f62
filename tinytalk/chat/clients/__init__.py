"""Turns that come from another program, which keeps the conversation and sends all of it each time."""
