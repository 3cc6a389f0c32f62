"""Text in another language, word for word in the English of the rules. lexicon/glossary.toml has the words."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from tinytalk.language.instructions.groups import Group, listed
from tinytalk.language.instructions.phrases import key_of
from tinytalk.language.languages import FULLY_SUPPORTED
from tinytalk.language.lexicon import table
from tinytalk.language.words import STOP_WORDS, fold, is_unspaced

_SHAPES = {"without": "N", "avoid": "V", "allergic to": "A", "free": "F", "not": "n", "and": "&", "or": "&", "the": "t"}
_SHAPES |= {"with": "W", "but": ".", ",": ",", "/": ",", "(": ","} | dict.fromkeys(".;:!?。", ".")
_SHORTEST_STEM = 3
_SHOWN = re.compile(r"[^\s*_\"“”«»'¿¡-]")


class Gloss(NamedTuple):
    english: str
    """The word itself, folded, where the glossary does not have it."""
    start: int
    end: int
    known: bool = True

    @property
    def shape(self) -> str:
        """One letter for its part in a phrase, so that a phrase can be matched: T is a thing, and x any other word."""
        return "T" if self.english in table("glossary")["things"] else _SHAPES.get(self.english, "x")


class _Form(NamedTuple):
    letters: str
    english: str
    open_before: bool
    endings: tuple[str, ...] | None
    """None when anything may follow."""


def _folded(text: str) -> str:
    """Every character keeps its place."""
    return "".join(fold(letter)[:1] or "-" for letter in text).replace("、", ",")


def _column(entry: str, language: str) -> tuple[str, ...]:
    return listed(entry.split("|")[FULLY_SUPPORTED.index(language)])


@cache
def _forms(language: str) -> dict[str, list[_Form]]:
    """By their first letter, the longest first."""
    glossary, forms = table("glossary"), dict[str, list[_Form]]()
    endings = ("", *map(_folded, _column(glossary["endings"], language)))
    for english, entry in (glossary["things"] | glossary["words"]).items():
        for written in _column(entry, language):
            letters, anywhere = _folded(written.strip("*")), is_unspaced(written[0])
            own = None if anywhere or written[-1] in "*'" else endings if len(letters) >= _SHORTEST_STEM else ("",)
            forms.setdefault(letters[0], []).append(_Form(letters, english, anywhere or written[0] == "*", own))
    return {first: sorted(some, key=lambda form: -len(form.letters)) for first, some in forms.items()}


def _is_in_a_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and all(letter.isalnum() and not is_unspaced(letter) for letter in text[at - 1 : at + 1])


def _known_at(text: str, at: int, language: str) -> Gloss | None:
    for form in _forms(language).get(text[at], ()):
        if text.startswith(form.letters, at) and (form.open_before or not _is_in_a_word(text, at)):
            end = at + len(form.letters)
            if form.endings is None:
                return Gloss(form.english, at, end)
            for ending in form.endings:
                if text.startswith(ending, end) and not _is_in_a_word(text, end + len(ending)):
                    return Gloss(form.english, at, end + len(ending))
    return None


@lru_cache(maxsize=64)
def glosses(text: str, language: str) -> tuple[Gloss, ...]:
    return tuple(_glosses(_folded(text), language))


def _glosses(text: str, language: str) -> Iterator[Gloss]:
    at = 0
    while at < len(text):
        if known := _known_at(text, at, language):
            yield known
            at = known.end
            continue
        if not _is_in_a_word(text, at) and _SHOWN.match(text, at):
            end = whole_word(text, at, at + 1)[1]
            if not any(_known_at(text, inside, language) for inside in range(at + 1, end)):
                yield Gloss(text[at:end], at, end, known=False)
        at += 1


def whole_word(text: str, start: int, end: int) -> tuple[int, int]:
    """German joins a thing to other words."""
    while _is_in_a_word(text, start):
        start -= 1
    while _is_in_a_word(text, end):
        end += 1
    return start, end


def in_english(text: str, language: str) -> str:
    """Good enough to tell what a request is about, whom it is for, and what it names."""
    # German has a "was" and an "in" of its own.
    kept = (gloss.english for gloss in glosses(text, language) if gloss.known or gloss.english not in STOP_WORDS)
    words = " ".join(word for word in kept if word != "the")
    return re.sub(r" (?=[,.?!])", "", words)


def is_a_member(english: str, group: Group) -> bool:
    return key_of(english) in _keys(group.members)


@lru_cache(maxsize=512)
def _keys(phrases: tuple[str, ...]) -> frozenset[tuple[str, ...]]:
    return frozenset(filter(None, map(key_of, phrases)))


def word_for(thing: str, language: str) -> str:
    entry = table("glossary")["things"].get(thing)
    return next(iter(_column(entry, language)), "").strip("*") if entry else ""


def words_for(group: Group, language: str) -> tuple[str, ...]:
    """None, if the glossary cannot find the class in that language."""
    entries = (entry for english, entry in table("glossary")["things"].items() if is_a_member(english, group))
    return tuple(form.strip("*") for entry in entries for form in _column(entry, language) or ("",))
