"""What a memory asks of a reply, as one value."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from tinytalk.language.instructions.bans import Ban, read_bans
from tinytalk.language.instructions.manner import Manner, read_manner
from tinytalk.language.instructions.phrases import key_of
from tinytalk.language.instructions.things import groups_named
from tinytalk.text import one_line

LONGEST = 600
"""A longer text is a note or a document, and not a wish."""


@dataclass(frozen=True)
class Demands:
    bans: tuple[Ban, ...] = ()
    manner: Manner = field(default_factory=Manner)

    def __bool__(self) -> bool:
        return bool(self.bans or self.manner)


@lru_cache(maxsize=2048)
def read_demands(text: str, avoid: tuple[str, ...] | None = None) -> Demands:
    """`avoid` takes the place of the things, or the words, that the text would rule out."""
    bans, manner = (read_bans(text), read_manner(text)) if len(text) <= LONGEST else ((), Manner())
    if avoid is None:
        return Demands(tuple(ban for ban in bans if ban.group.name not in manner.words), manner)
    avoid = tuple(thing for thing in map(one_line, avoid) if key_of(thing))
    if manner.words:
        return Demands((), replace(manner, words=avoid))
    whose, allergy = bans[0].whose if bans else (), any(ban.allergy for ban in bans)
    groups = dict.fromkeys(group for thing in avoid for group in groups_named(thing, text[:LONGEST]))
    return Demands(tuple(Ban(group, whose, allergy) for group in groups), manner)
