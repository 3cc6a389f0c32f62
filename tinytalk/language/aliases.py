"""The ways in which one person or thing is spoken of: "my mum", "mother", and "Carmen"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tinytalk.language.sentences import straighten
from tinytalk.language.vocabulary import SPELLINGS
from tinytalk.language.words import STOP_WORDS, fold, stems

_WORD = re.compile(r"[^\W_]+(?:'s\b)?")
_SOMEONE_ELSES = frozenset({"his", "her", "their", "your", "a"})
_BEFORE_A_NAME = frozenset({"is", "called", "named", "name"})


def naming_terms(phrase: str) -> tuple[str, ...]:
    """One spelling for "my mum", "mom's" and "Mother"."""
    return tuple(term for word in _WORD.findall(straighten(phrase)) if (term := _term(word)))


def mentions(text: str, thing: tuple[str, ...]) -> bool:
    """Whether the text speaks of it. "His mum" and "Tom's mum" are not "my mum"."""
    words = _WORD.findall(straighten(text))
    if len(thing) > 1:
        return set(thing) <= set(map(_term, words))
    return bool(list(_places(words, thing)))


def possible_names(text: str, thing: tuple[str, ...]) -> Iterator[str]:
    """The word that stands where its name would: "my mum Carmen", "mum is called carmen", "Carmen is my mum"."""
    words = _WORD.findall(straighten(text))
    for at in _places(words, thing):
        after = [word for word in words[at + 1 : at + 5] if fold(word) not in _BEFORE_A_NAME][:1]
        if not words[at].endswith("'s") or "name" in words[at + 1 : at + 2]:
            yield from after
        if at > 2 and [fold(word) for word in words[at - 2 : at]] in (["is", "my"], ["is", "our"]):
            yield words[at - 3]


def _places(words: list[str], thing: tuple[str, ...]) -> Iterator[int]:
    for at, word in enumerate(words):
        owner = fold(words[at - 1]) if at else ""
        if (_term(word),) == thing and owner not in _SOMEONE_ELSES and not owner.endswith("'s"):
            yield at


@lru_cache(maxsize=50_000)
def _term(word: str) -> str:
    plain = fold(word).removesuffix("'s")
    plain = SPELLINGS.get(plain) or SPELLINGS.get(plain.removesuffix("s"), plain)
    return "" if plain in STOP_WORDS else stems([plain])[0]
