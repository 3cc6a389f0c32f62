"""One total: prompt + reply reserve ≤ window."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

_LONGEST_USUAL_REPLY = 2048


class Part(StrEnum):
    SOUL = "soul"
    PROFILE = "profile"
    ATTACHED = "files"
    HISTORY = "history"
    MEMORIES = "memories"
    MESSAGE = "message"


@dataclass(frozen=True)
class Budget:
    window: int
    prompt: int
    reserved: int
    parts: Mapping[Part, int] = field(default_factory=dict)
    """They add up to `prompt`. Attached files are listed only when there are some."""

    @property
    def free(self) -> int:
        return self.window - self.prompt - self.reserved


def reserve_for(window: int, max_reply: int | None = None) -> int:
    """Tokens kept for the reply: what was asked for, or else a quarter of the window."""
    return max_reply or max(1, min(window // 4, _LONGEST_USUAL_REPLY))
