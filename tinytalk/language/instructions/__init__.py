"""Standing instructions: which replies they bear on, and what they ask of one."""
