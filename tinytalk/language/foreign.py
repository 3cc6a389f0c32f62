"""Telling text in another language from English, which is the only one that the embedders know."""

from tinytalk.language.lexicon import word_class
from tinytalk.language.words import STOP_WORDS, fold, words

FOREIGN_STOP_WORDS = word_class("foreign/stop words")
_LAST_LATIN = "\u024f"
_CHARACTERS_READ = 600


def is_foreign(text: str) -> bool:
    """By its script or, in Latin letters, by having more of another language's small words than of English ones."""
    text = text[:_CHARACTERS_READ]
    found = set(words(text))
    english, foreign = len(found & STOP_WORDS), len(found & FOREIGN_STOP_WORDS)
    if not text.isascii():
        letters = [letter for letter in fold(text) if letter.isalpha()]
        if 2 * sum(letter > _LAST_LATIN for letter in letters) > len(letters):
            return True
    accented = any(letter.isalpha() and not letter.isascii() for letter in text)
    return foreign > english and foreign + accented > 1
