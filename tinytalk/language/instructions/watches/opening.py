"""Words that a reply must not open with."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tinytalk.language.instructions.occasion import Purpose, read_occasion
from tinytalk.language.instructions.watches.watch import Breach, Sight, parts_from, unmarked
from tinytalk.language.sentences import spell_out, straighten
from tinytalk.language.vocabulary import FUNCTION_WORDS, word_set

_ECHOED = 3
_ANYONES = FUNCTION_WORDS | word_set("know think want need use recommend suggest name")
_AS_ME = re.compile(r"\b(?:as me|first person|introduc\w+|say|said|tell|write|draft|phrase|word|repeat)\b")
_OF_THE_DATE = re.compile(r"(?i)day\b|\b(?:date|days|when|week|month|year|time|now|calendar)")
_SOURCES = (
    "your note",
    "your memor",
    "your profile",
    "your preferences",
    "the note",
    "the information",
    "the background",
    "the details",
    "the context",
    "your background",
    "what you",
)
_PREAMBLES = (
    *(f"{lead} {source}" for lead in ("based on", "according to") for source in _SOURCES),
    *(
        "from your notes",
        "given your notes",
        "as per your note",
        "considering your notes",
        "as mentioned in your notes",
        "looking at your notes",
        "as tinytalk",
        "as a tinytalk",
        "as a practical assistant",
        "as a friendly assistant",
        "as a friendly and practical assistant",
        "tinytalk:",
        "tinytalk -",
        "tinytalk,",
        "tinytalk here.",
        "tinytalk here:",
    ),
)
_OF_THE_NOTES = tuple(one for one in _PREAMBLES if re.search("your (?:note|memor|profile|background)|^tinytalk:", one))
_UP_TO_THE_POINT = re.compile(
    r"\s*(?:\**TinyTalk\**(?:[:,]| -| here[.:])\**\s+(?P<any>\S)"
    r"|[^.!?:\n]*?, (?P<first>(?=(?:I|you|your|here|it|an?|the|we|there|this|one|some|try)\W).))"
)


@dataclass(frozen=True)
class OpeningWatch:
    unwanted: str
    held_from: int = 0
    """Letters. Less is shown at once, for an opening that comes as one token and starts like a common one."""

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        opening, unwanted = text.lstrip().casefold(), self.unwanted.casefold()
        if not start and opening.startswith(unwanted):
            return Sight(
                (Breach(0, len(unwanted), f"the opening “{self.unwanted}”", (unwanted.split()[0],)),), len(text)
            )
        begun = len(opening) >= self.held_from and unwanted.startswith(opening)
        return Sight((), 0 if begun and not (start or ended) else len(text))


def with_the_date(request: str) -> tuple[OpeningWatch, ...]:
    """A small model may open by reading out the date that it was given."""
    return () if _OF_THE_DATE.search(request) else (OpeningWatch("Today is", held_from=len("Today")),)


def as_the_person(memory: str, request: str) -> tuple[OpeningWatch, ...]:
    """A reply that opens with a memory's own "I'm allergic to" speaks as the person, unless it was asked to."""
    words = straighten(memory).split()[:_ECHOED]
    # "I don't have" and "I am not" are also how an assistant speaks of itself.
    opening = spell_out(" ".join(words)).split()
    own = len(words) == _ECHOED and opening[0] in ("i", "my") and not _ANYONES.issuperset(opening)
    return (OpeningWatch(" ".join(words).rstrip(".,")),) if own and not _wants_their_voice(request) else ()


@lru_cache(maxsize=1)
def _wants_their_voice(request: str) -> bool:
    occasion = read_occasion(request)
    return occasion.purpose in (Purpose.WRITING, Purpose.EXACT) or bool(_AS_ME.search(occasion.words))


@dataclass(frozen=True)
class PreambleWatch:
    """Talk of the prompt is cut off any sentence. Sent back instead, a model finds a stranger opening."""

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        breaches = list[Breach]()
        for first, _ in parts_from(text, start, as_json=False):
            opening = unmarked(text[first:]).casefold()
            preambles = _OF_THE_NOTES if text[:first].strip() else _PREAMBLES
            if first < start or not any(opening.startswith(one) or one.startswith(opening) for one in preambles):
                continue
            if found := _UP_TO_THE_POINT.match(text, first):
                mend = (found["any"] or found["first"]).upper()
                breaches.append(Breach(first, found.end(), "a preamble", mend=mend))
            elif not ended and not re.search(r"[.!?:]\s+\S", opening):
                return Sight(tuple(breaches), first)
        return Sight(tuple(breaches), len(text))
