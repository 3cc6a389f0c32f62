"""Whose a file is when even its `owner` line cannot be decoded."""


def may_be(user: str, owner: str | None) -> bool:
    """Whether `owner` is this user's name, or what another encoding would leave of it."""
    if owner is None or ("\ufffd" not in owner and owner.isprintable()):
        return owner == user
    left = iter(owner)
    return not user.isascii() and all(letter in left for letter in user if letter.isascii())
