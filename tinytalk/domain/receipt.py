"""What happened on disk when a memory was to change."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    SAVED = "saved"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    CONFLICT = "conflict"
    PENDING = "pending"
    FORGOTTEN = "forgotten"
    NOT_SAVED = "not_saved"


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    ids: tuple[str, ...]
    line: str
    """The `Memory:` line: the outcome, then the memory's words."""
    private: bool = False
    warnings: tuple[str, ...] = ()
    """What taking up edits by hand had to say."""
