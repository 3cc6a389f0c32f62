"""What lies where in a vault."""

from tinytalk.vault.files import manifest
from tinytalk.vault.files.memory_file import id_of

SOUL = "soul.md"
CACHE = ".tinytalk"
INBOX = "inbox"
PURGE_UNDER_WAY = "tinytalk-purging"
"""In git's folder."""


def is_kept(path: str) -> bool:
    """Whether hand edits to this file are committed as history."""
    return path in (SOUL, manifest.FILE) or id_of(path) is not None
