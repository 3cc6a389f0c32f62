"""The budget and the page, as pure functions."""
