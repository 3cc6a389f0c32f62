"""Reading a reply as it is written, for what breaks a rule and what still could."""
