"""What happened on disk when a memory was to change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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
    change: str | None = field(default=None, compare=False)
    """Names the change to the vault, so that this one and no other can be taken back."""
    asks_about: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The memories that the line asks whether to forget: each id, with the text that it had then."""
