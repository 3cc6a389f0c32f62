"""Documents into memories."""
