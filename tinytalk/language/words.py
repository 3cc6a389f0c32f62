"""Text as the terms that it is searched by."""

import re
import threading
import unicodedata
from functools import cache

import Stemmer

from tinytalk.language.lexicon import in_order, word_class

STOP_WORDS = word_class("grammar/stop words")

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_RUN = re.compile(rf"([{UNSPACED}]+)|[^\W_{UNSPACED}]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ACCENT = re.compile("[\u0300-\u036f]")
_thread = threading.local()


def fold(text: str) -> str:
    """Without accents, letter case or curly apostrophes."""
    bare = text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text)).replace("’", "'")
    return bare.casefold()


def is_unspaced(letter: str) -> bool:
    """Whether it is of a script that puts no spaces between words."""
    return bool((run := _RUN.match(letter)) and run[1])


def words(text: str) -> list[str]:
    """Folded words, with identifiers split into their parts and unspaced scripts into pairs of characters."""
    found = []
    for run in _RUN.finditer(fold(_HUMP.sub(" ", text))):
        if unspaced := run[1]:
            found += [unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))]
        else:
            found.append(run[0])
    return found


def word_count(text: str) -> int:
    """Where no spaces are used, a word is about two characters."""
    return sum(max(sum(map(is_unspaced, piece)) // 2, 1) if not piece.isascii() else 1 for piece in text.split())


def stems(plain_words: list[str]) -> list[str]:
    # A Stemmer is not safe to share between threads.
    if not hasattr(_thread, "stemmer"):
        _thread.stemmer = Stemmer.Stemmer("english")
    stemmed: list[str] = _thread.stemmer.stemWords(plain_words)
    return stemmed


@cache
def ranks() -> dict[str, int]:
    """The stems of common English words, from the commonest down."""
    return {stem: rank for rank, stem in enumerate(in_order("common_words/stems"))}


def is_uncommon(stem: str, among: int) -> bool:
    """Whether it is outside so many of the commonest words."""
    return ranks().get(stem, among) >= among


def terms(text: str) -> list[str]:
    return stems([word for word in words(text) if word not in STOP_WORDS])


def content_words(text: str) -> list[str]:
    """Each word once, unstemmed, without the stop words."""
    return [word for word in dict.fromkeys(words(text)) if word not in STOP_WORDS]
