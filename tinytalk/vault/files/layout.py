"""What lies where in a vault."""

from tinytalk.domain import pages
from tinytalk.vault.files import manifest, memory_file, page_file, transcripts

SOUL = "soul.md"
CACHE = ".tinytalk"
INBOX = "inbox"
REMEMBERED = (memory_file.FOLDER, pages.FOLDER)
"""The folders whose changes are reviewed and can be undone."""
PURGE_UNDER_WAY = "tinytalk-purging"
"""In git's folder."""


def is_kept(path: str) -> bool:
    """Whether hand edits to this file are committed as history."""
    return path in (SOUL, manifest.FILE) or memory_file.id_of(path) is not None or page_file.id_of(path) is not None


def has_an_owner(path: str) -> bool:
    return any(kind.id_of(path) is not None for kind in (memory_file, page_file, transcripts))
