"""The people and pets that a text mentions."""

import re
from dataclasses import dataclass

from tinytalk.language.reader.kinds import NameSort
from tinytalk.language.reader.reader import ClauseReader
from tinytalk.language.sentences import straighten
from tinytalk.language.vocabulary import (
    ANIMALS,
    FUNCTION_WORDS,
    KIN,
    MONTHS,
    PEOPLE,
    SPELLINGS,
    VERBS,
    WEEKDAYS,
    any_of,
    word_set,
)

_ROLES = (
    PEOPLE
    | ANIMALS
    | {short for short, full in SPELLINGS.items() if full in PEOPLE}
    | word_set("ex nan nana gran gf bf eldest youngest kids children parents twins grandchildren")
)
_WOMEN = word_set("""
    mum mom mother mummy mommy wife girlfriend gf fiancee sister daughter aunt niece granddaughter grandmother grandma
    granny gran nan nana stepmother stepdaughter stepsister mother-in-law sister-in-law landlady goddaughter""")
_MEN = word_set("""
    dad father daddy husband hubby boyfriend bf fiance brother son uncle nephew grandson grandfather grandpa grandad
    stepfather stepson stepbrother father-in-law brother-in-law godson""")
FAMILY = (KIN | _WOMEN | _MEN) - word_set("girlfriend gf boyfriend bf fiance fiancee wife husband hubby landlady")
"""Relations that last whatever else changes."""
_ROLE = re.compile(rf"\b(?:(?:my|our) (?:[a-z]+ )??)?(?P<role>{any_of(_ROLES)})(?='?s?\b)(?!-)", re.I)
_DESCRIBES = re.compile(r"(?:\b(?:is|am|was|as|im|hes|shes)|'[ms]) an? (?:\w+ )?\Z", re.I)
_SURNAME = re.compile(r" [A-Z][a-z]+")
_WORD = re.compile(r"(?<![\w'./])[^\W\d_]{2,}(?![\w/]|\.\w)")
_NAMES_IT = re.compile(r"(?:,? |,? (?:is )?(?:called|named) | is | \()(?:(?:mrs?|ms|dr|miss)\.? )?", re.I)
_NO_NAME = FUNCTION_WORDS | VERBS | WEEKDAYS | MONTHS | _ROLES | word_set("im ive id ill hes shes mr mrs ms dr miss")
_MOST_WORDS = 40


@dataclass(frozen=True)
class Someone:
    start: int
    words: str
    """As they could open a sentence: "my aunt", "Dara"."""
    role: str | None = None
    name: str | None = None

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(word.lower() for word in (self.name, self.role) if word)

    def could_be(self, pronoun: str) -> bool:
        return self.role not in (_MEN if pronoun in ("she", "her") else _WOMEN)


def mentions(text: str, reader: ClauseReader) -> list[Someone]:
    """A role and the name beside it are one mention."""
    text, found = straighten(text), []
    names = _names(text, reader)
    for role in _ROLE.finditer(text):
        if _DESCRIBES.search(text, 0, role.start()):
            continue
        joint = _NAMES_IT.match(text, role.end())
        name = names.pop(joint.end(), None) if joint else None
        words = f"{role[0]} {name}" if name else role[0]
        found.append(Someone(role.start(), words, role["role"].lower(), name))
    ends = {start + len(name) + 1 for start, name in names.items()}
    for start, name in names.items():
        if start not in ends:
            surname = _SURNAME.match(text, start + len(name)) if name[0].isupper() else None
            found.append(Someone(start, name + (surname[0] if surname else ""), name=name))
    return sorted(found, key=lambda mention: mention.start)


def _names(text: str, reader: ClauseReader) -> dict[int, str]:
    words = [word for word in _WORD.finditer(text) if word[0].lower() not in _NO_NAME][:_MOST_WORDS]
    # "maisies teacher" has a possessive without its apostrophe.
    spellings = [(word, name) for word in words for name in dict.fromkeys((word[0], word[0].removesuffix("s")))]
    best: dict[int, tuple[float, str]] = {}
    for (word, name), sort in zip(spellings, reader.sorts([name for _, name in spellings]), strict=True):
        before = text[: word.start()].rstrip()
        capital = name[0].isupper() and before[-1:] not in ("", ".", "!", "?")
        introduced = before.lower().endswith(("called", "named", " mr", " mrs", " dr", " dr.", " ms"))
        likelier = sort[NameSort.PERSON] > sort[NameSort.PLACE] + sort[NameSort.BRAND]
        chance = sort[NameSort.PERSON] - 0.05 * (name != word[0])
        if (chance > 0.7 or (capital and likelier and chance > 0.2) or (introduced and name == word[0])) and len(
            name
        ) > 1:
            best[word.start()] = max(best.get(word.start(), (-1.0, "")), (chance, name))
    return {start: name for start, (_, name) in best.items()}
