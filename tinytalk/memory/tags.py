"""Whom or what a memory is about, so that its file can be found by hand."""

import re

from tinytalk.domain.memory import HOUSEHOLD, REPLIES
from tinytalk.language.facts.keys import describe_key
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.facts.subjects import ME
from tinytalk.language.reading import LIKELY, About, Kind, Reading, Slot
from tinytalk.language.words import STOP_WORDS

_MOST = 5
_A_THING = re.compile(r"[^\W\d_]{3,20}(?: [^\W\d_]{3,20})?")


def tags_for(reading: Reading, subject: str | None = None, *, delicate: bool = False) -> tuple[str, ...]:
    """`subject` is a broad one, such as health."""
    named = re.findall(r"[^\W\d_]{2,}", " ".join(reading.subjects).lower())
    tags = [word for word in named if word not in STOP_WORDS]
    if reading.is_about_every_reply or (not tags and reading.main.kind is Kind.WISH):
        return (REPLIES,)
    things = (describe_key(fact.key or "") if fact.subject == ME else fact.subject for fact in read_facts(reading.text))
    tags = tags or [thing.lower().replace(" ", "-") for thing in things if _A_THING.fullmatch(thing)]
    household = not delicate and _tells_the_household(reading)
    return tuple(dict.fromkeys(filter(None, [*tags[:_MOST], subject, HOUSEHOLD * household])))


def _tells_the_household(reading: Reading) -> bool:
    """It will be in every prompt, so it must say nothing else, and nothing delicate."""
    told = reading.main
    plain = len(reading.told) == 1 and told.now and not told.delicate and len(reading.text) <= 160
    return plain and told.about is About.ME and told.slots[Slot.HOUSEHOLD] >= LIKELY
