"""The line that keeps a reply in the language of the message, on a page whose headings and memories are in another."""

from collections.abc import Sequence

from tinytalk.language.languages import ENGLISH, NAMES, is_english, spoken_in
from tinytalk.language.vocabulary import LANGUAGES
from tinytalk.language.words import words


def reply_language(message: str, earlier: Sequence[str], memories: Sequence[str], orders: str) -> str:
    """`orders` are the soul and the pinned wishes. One that names a language has settled the matter."""
    language = spoken_in(message, earlier)
    if language is None or (language == ENGLISH and all(map(is_english, memories))):
        return ""
    if not LANGUAGES.isdisjoint(words(orders)):
        return ""
    return f"Reply in {NAMES[language]}, unless I have asked for another language."
