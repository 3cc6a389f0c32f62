"""The terms of a text in its own language: without that language's small words, and in the stems of its stemmer."""

import re
import unicodedata
from functools import cache

import Stemmer

from tinytalk.language.languages import ENGLISH, NAMES, language_of, stop_words
from tinytalk.language.words import content_words, fold, is_unspaced, stems, terms

_WORD = re.compile(r"[^\W_]+")


def search_terms(text: str) -> list[str]:
    """Its English terms stay, so that a name is found whichever language asks for it."""
    found = terms(text)
    return found + [term for term in own_stems(text, language_of(text)) if term not in found]


def telling_terms(text: str) -> dict[str, str]:
    """Those of a request that are worth searching for, each with its word."""
    plain = telling_words(text)
    return own_stems(text, language_of(text)) | dict(zip(stems(plain), plain, strict=True))


def telling_words(text: str) -> list[str]:
    """Each word once, without the small words of English and of its own language."""
    small = _small_words(language_of(text))
    return [word for word in content_words(text) if word not in small and not _is_a_small_pair(word, small)]


def own_stems(text: str, language: str) -> dict[str, str]:
    """A stemmer needs the accents. Where no spaces are used, one character can be a word."""
    if language == ENGLISH:
        return {}
    runs = _WORD.findall(unicodedata.normalize("NFC", text).lower())
    each = (word for run in runs for word in (filter(is_unspaced, run) if any(map(is_unspaced, run)) else [run]))
    plain = [word for word in dict.fromkeys(each) if fold(word) not in _small_words(language)]
    name = NAMES[language].lower()
    stemmed = Stemmer.Stemmer(name, 0).stemWords(plain) if name in Stemmer.algorithms() else plain
    return {fold(stem): fold(word) for stem, word in zip(stemmed, plain, strict=True)}


@cache
def _small_words(language: str) -> frozenset[str]:
    return frozenset(() if language == ENGLISH else map(fold, stop_words(language)))


def _is_a_small_pair(word: str, small: frozenset[str]) -> bool:
    return is_unspaced(word[0]) and not small.isdisjoint(word)
