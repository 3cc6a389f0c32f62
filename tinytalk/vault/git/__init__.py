"""Running git in the vault."""
