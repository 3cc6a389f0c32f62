"""Finding listed words and phrases in running text, whatever their endings, case or accents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tinytalk.language.words import fold, stems

LETTER = r"[0-9A-Za-z\u00c0-\u024f\u0370-\u052f]"
_WORD = re.compile(rf"{LETTER}+(?:\+\+|#)?")
_JOINS = re.compile(r"['’]|(?<=\b[Ss]t)\. |[*_]{0,3}[ \u00a0\u2011-][*_]{0,3}")
_LETTERS_THAT_TELL = 3


class Word(NamedTuple):
    key: str
    start: int
    end: int
    joined: bool
    """Only a space or a hyphen parts it from the word before."""


@lru_cache(maxsize=8192)
def _key(word: str) -> str:
    plain = fold(word)
    # A stem would make "basically" of "basic".
    return plain if plain.endswith("ly") and len(plain) > 4 else stems([plain])[0]


def words_in(text: str, start: int = 0) -> list[Word]:
    found: list[Word] = []
    for word in _WORD.finditer(text, start):
        joined = bool(found and _JOINS.fullmatch(text, found[-1].end, word.start()))
        found.append(Word(_key(word[0]), word.start(), word.end(), joined))
    return found


def key_of(phrase: str) -> tuple[str, ...]:
    return tuple(word.key for word in words_in(phrase))


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._whole = frozenset(filter(None, map(key_of, phrases)))
        self._first = frozenset(key[0] for key in self._whole)
        self._openings = frozenset(first[: min(_LETTERS_THAT_TELL, max(1, len(first) - 2))] for first in self._first)
        self._begun = frozenset(key[:length] for key in self._whole for length in range(1, len(key)))

    def may_open_with(self, letters: str) -> bool:
        """Whether an unfinished word could become the first of a phrase. A stem's last letters may differ."""
        begun = fold(letters)[:_LETTERS_THAT_TELL]
        return any(begun.startswith(opening[: len(begun)]) for opening in self._openings)

    def length_at(self, words: Sequence[Word], at: int) -> int:
        """How many words the longest phrase that starts here has, or 0."""
        key: tuple[str, ...] = (words[at].key,)
        longest = int(key in self._whole)
        while key in self._begun and (after := at + len(key)) < len(words) and words[after].joined:
            key += (words[after].key,)
            longest = len(key) if key in self._whole else longest
        return longest

    def begun_at(self, words: Sequence[Word], at: int) -> bool:
        """Whether the words from here to the last are the start of a longer phrase."""
        if (words[at].key,) not in self._begun:
            return False
        return tuple(word.key for word in words[at:]) in self._begun and all(w.joined for w in words[at + 1 :])

    def spans(self, words: Sequence[Word]) -> Iterator[range]:
        if self._first.isdisjoint(word.key for word in words):
            return
        at = 0
        while at < len(words):
            if length := self.length_at(words, at):
                yield range(at, at + length)
            at += length or 1

    def occur_in(self, words: Sequence[Word]) -> bool:
        return any(self.spans(words))


@lru_cache(maxsize=512)
def phrases_of(listed: tuple[str, ...]) -> Phrases:
    return Phrases(listed)
