"""What was decided about a memory for one turn. The prompt, the sidebar, /why and the JSON all show this value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from tinytalk.domain.memory import Memory


class Reason(StrEnum):
    PROFILE = "profile"
    PINNED = "pinned"
    UNFINISHED = "unfinished"
    MATCH = "match"
    LINKED = "linked"
    REQUESTED = "requested"

    BELOW_FLOOR = "below_floor"
    OUTRANKED = "outranked"
    OVER_BUDGET = "over_budget"
    OUT_OF_SCOPE = "out_of_scope"
    PRIVATE = "private"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    PROPOSED = "proposed"
    OVERRIDDEN = "overridden"


STANDING = frozenset({Reason.PROFILE, Reason.PINNED, Reason.UNFINISHED})
"""In every prompt, and never dropped to make room."""
CHOSEN = STANDING | {Reason.MATCH, Reason.LINKED, Reason.REQUESTED}


@dataclass(frozen=True, slots=True)
class Scores:
    total: float
    floor: float
    parts: Mapping[str, float] = field(default_factory=dict)
    """Each signal's own score, under a name that a person can read: "words", "meaning"."""
    words: tuple[str, ...] = ()
    """The request's words that the memory shares."""


@dataclass(frozen=True, slots=True)
class Verdict:
    memory: Memory
    reason: Reason
    scores: Scores | None = None
    passage: str | None = None
    """The part of a long note that applies; None when the whole text goes."""
    via: tuple[str, ...] = ()
    """The path through the graph that led here."""
    detail: str = ""
    """The particulars of the reason: what overrode it, or which project it belongs to."""
    listed: bool = False
    """Shown to the person by a lookup or a command, and not handed to the model."""
    later_than: str | None = None
    """The id of an earlier memory that this one may be news about. That one comes first, and never goes without it."""
    updated: str | None = None
    """Its text with a note after a figure that a later memory, which goes with it, has revised."""

    @property
    def sent(self) -> bool:
        return self.reason in CHOSEN and not self.listed

    @property
    def text(self) -> str:
        return self.memory.text if self.passage is None else self.passage


@dataclass(frozen=True)
class Guess:
    """A known circumstance that a memory seems to tell in other words."""

    circumstance: str
    subjects: tuple[str, ...] = ()
    """The memory's words for the person or the pet whose it is. None for the speaker's own."""


@dataclass(frozen=True)
class Selection:
    """What retrieval decided for one request."""

    verdicts: tuple[Verdict, ...] = ()
    """The standing memories, then the chosen ones from the strongest down, then the nearest of the rest."""
    everything: Mapping[str, Verdict] = field(default_factory=dict)
    """By id, for every memory that the speaker may know of. Backed by this request's scores, for /why."""
    rankers: tuple[str, ...] = ()
    """The rankers that really ran."""
    warnings: tuple[str, ...] = ()
    subjects: frozenset[str] = frozenset()
    """What the request is likely to be about."""
    open_limits: Mapping[str, Guess | None] = field(default_factory=dict)
    """By id, the memories that limit the reply, though no wording says how. With no guess, the model works it out."""
    far_bans: tuple[Memory, ...] = ()
    """Those that name a thing to be left out, and ranked too low to be sent. The reply is still kept from it."""
