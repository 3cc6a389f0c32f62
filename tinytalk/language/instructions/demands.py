"""What a memory asks of a reply, as one value."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tinytalk.language.instructions.bans import Ban, read_bans
from tinytalk.language.instructions.circumstances import circumstances_in
from tinytalk.language.instructions.groups import WAYS_OF_LIFE, Group
from tinytalk.language.instructions.manner import Manner, read_manner
from tinytalk.language.instructions.phrases import key_of
from tinytalk.language.instructions.things import groups_named
from tinytalk.language.instructions.translated import as_told_in_english
from tinytalk.language.sentences import spell_out
from tinytalk.text import one_line

LONGEST = 600
"""A longer text is a note or a document, and not a wish."""
_AN_ALLERGY_OR_A_DIET = re.compile(
    "|".join((r"allerg|intoleran|anaphyla|react|sensitiv|epi-?pen|hives|swell|rash| not eat ", *WAYS_OF_LIFE))
)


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
    like = Ban(Group("", ()), bans[0].whose, because=bans[0].because) if bans else Ban(Group("", ()))
    like = replace(like, allergy=any(ban.allergy for ban in bans), harmful=any(ban.harmful for ban in bans))
    derived = {key_of(ban.group.name): [ban.group] for ban in bans}
    groups = (group for thing in avoid for group in derived.get(key_of(thing)) or groups_named(thing, text[:LONGEST]))
    return Demands(tuple(replace(like, group=group) for group in dict.fromkeys(groups)), manner)


@lru_cache(maxsize=8192)
def may_be_a_known_limit(text: str) -> bool:
    """A quick look, for every memory of a vault: whether it may state an allergy, a diet or a circumstance."""
    spelt = spell_out(as_told_in_english(text) or text) if len(text) <= LONGEST else ""
    return bool(_AN_ALLERGY_OR_A_DIET.search(spelt) or any(circumstances_in(spelt)))
