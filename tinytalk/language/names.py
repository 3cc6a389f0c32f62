"""Whether a text speaks of someone, by a name ("Carmen") or by what they are to the person ("my mum")."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from tinytalk.language.lexicon import word_class
from tinytalk.language.vocabulary import ANIMALS, MONTHS, PEOPLE, SPELLINGS, WEEKDAYS
from tinytalk.language.words import STOP_WORDS, UNSPACED, fold, is_uncommon, stems

OWN = word_class("grammar/own")
ANOTHERS = word_class("grammar/anothers") | {"'s"}
IS_CALLED = word_class("grammar/is called")
ROLES = PEOPLE | ANIMALS
_LETTER = rf"[^\W_{UNSPACED}]"
_TOKEN = re.compile(rf"[{UNSPACED}]|['’]s\b|{_LETTER}+(?:(?:-|['’](?!s\b)){_LETTER}+)*")
_ALSO_A_WORD = 5000
"""A name among so many of the commonest words, such as Mark or Grace, needs its capital."""


def tokens(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(text))


@lru_cache(maxsize=50_000)
def plain(word: str) -> str:
    """One spelling for "mum", "Mom" and "mother"."""
    return SPELLINGS.get(folded := fold(word), folded)


@lru_cache(maxsize=50_000)
def spelt(text: str) -> str:
    """Its plain words, each between spaces, so that a name can be looked for with `in`."""
    return f" {' '.join(map(plain, _TOKEN.findall(text)))} "


@lru_cache(maxsize=10_000)
def key_of(name: str) -> tuple[str, ...]:
    """The same for "my mum" and "Mother"."""
    first, *rest = spelt(name).split() or [""]
    return tuple(rest if rest and first in (*OWN, "the") else filter(None, [first, *rest]))


def is_relation(name: str) -> bool:
    words = spelt(name).split()
    return bool(words) and (words[0] in OWN or words[-1] in ROLES)


def is_also_a_word(name: str) -> bool:
    return name in STOP_WORDS or not is_uncommon(name, _ALSO_A_WORD)


def mentions(text: str, name: str, *, alone: bool = False) -> bool:
    """ "His mum" is not "my mum". With `alone`, nor is "my son Max" just "my son", who may be another."""
    key = key_of(name)
    if not key or f" {' '.join(key)} " not in spelt(text):
        return False
    said = tokens(text)
    if not is_relation(name):
        needs_its_capital = len(key) == 1 and is_also_a_word(key[0]) and not name.islower()
        return any(not (needs_its_capital and said[at][0].islower()) for at in _places(said, key))
    own = (at + len(key) for at in _places(said, key) if _is_their_own(said, at))
    return any(not (alone and _is_a_name(text, said[end - 1 : end + 1])) for end in own)


def has_a_surname(text: str, name: str) -> bool:
    """Whether the text has "Tom" only in a longer name, such as "Tom Baker"."""
    said, key = tokens(text), key_of(name)
    pairs = [said[at : at + 2] for at in _places(said, key)] if len(key) == 1 else []
    return bool(pairs) and all(_is_a_name(text, pair) and plain(pair[1][0]) not in WEEKDAYS | MONTHS for pair in pairs)


@lru_cache(maxsize=50_000)
def naming_terms(phrase: str) -> tuple[str, ...]:
    """Looser than a key, for things that have no page: "allergies" is "allergy"."""
    words = (plain(word.removesuffix("s")) if word[:-1] in SPELLINGS else word for word in spelt(phrase).split())
    return tuple(stems([word for word in words if word not in STOP_WORDS and word != "'s"]))


def speaks_of(text: str, thing: str) -> bool:
    """ "Tom's bike" is not "my bike"."""
    wanted = naming_terms(thing)
    if not set(wanted) <= set(naming_terms(text)):
        return False
    said = ["", *spelt(text).split()]
    return len(wanted) > 1 or any(naming_terms(b) == wanted and a not in ANOTHERS for a, b in pairwise(said))


def names_given(text: str, thing: str) -> Iterator[str]:
    """The word that stands where its name would: "my mum Carmen", "mum is called carmen", "Carmen is my mum"."""
    said = ["", "", "", *(word[0] for word in tokens(text))]
    for at, word in enumerate(said):
        if word and naming_terms(word) == naming_terms(thing) and plain(said[at - 1]) not in ANOTHERS:
            after = [word for word in said[at + 1 : at + 6] if plain(word) not in IS_CALLED][:1]
            yield from after if plain("".join(said[at + 1 : at + 2])) != "'s" or "name" in said[at : at + 3] else ()
            yield from filter(None, [said[at - 3]] if said[at - 2] == "is" and said[at - 1] in OWN else [])


def _places(said: list[re.Match[str]], key: tuple[str, ...]) -> Iterator[int]:
    words = tuple(plain(word[0]) for word in said)
    return (at for at in range(len(words)) if words[at : at + len(key)] == key)


def _is_their_own(said: list[re.Match[str]], at: int) -> bool:
    """ "Mum" needs no "my", and "dog food" is about no dog."""
    before, word = plain(said[at - 1][0]) if at else "my", said[at][0]
    familiar = word[0].isupper() or plain(word) != fold(word)
    return before in (*OWN, "the") or (familiar and before not in ANOTHERS)


def _is_a_name(text: str, pair: list[re.Match[str]]) -> bool:
    """Whether the second word is one, straight after the first."""
    adjacent = len(pair) == 2 and text[pair[0].end() : pair[1].start()] == " "
    return adjacent and pair[1][0].istitle() and fold(pair[1][0]).partition("'")[0] not in STOP_WORDS
