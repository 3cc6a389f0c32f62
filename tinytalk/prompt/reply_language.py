"""The line that keeps a reply in the language of the message, on a page whose headings and memories are in another."""

import re
from collections.abc import Sequence

from tinytalk.language.languages import ENGLISH, NAMES, is_english, is_plainly_english, language_of
from tinytalk.language.vocabulary import LANGUAGES
from tinytalk.language.words import words

_BEFORE_A_PASTE = re.compile(r"[^\n:：\"“«„「]{0,600}")
_FURTHEST_BACK = 4


def reply_language(message: str, earlier: Sequence[str], memories: Sequence[str], orders: str) -> str:
    """`orders` are the soul and the pinned wishes. One that names a language has settled the matter."""
    languages = filter(None, map(_written_in, [message, *reversed(earlier[-_FURTHEST_BACK:])]))
    language = next(languages, None)
    if language is None or (language == ENGLISH and all(map(is_english, memories))):
        return ""
    if not LANGUAGES.isdisjoint(words(orders)):
        return ""
    return f"Reply in {NAMES[language]}, unless I have asked for another language."


def _written_in(message: str) -> str | None:
    """By the person's own words, which stand before a paste or ask about it afterwards. None for "ok" or a figure."""
    lead = _BEFORE_A_PASTE.findall(message[:600].lstrip())[0]
    last = message.rstrip().rpartition("\n")[2]
    for text in (last if last.endswith(("?", "？")) and last != message.rstrip() else "", lead, message):
        if not is_english(text) or is_plainly_english(text):
            return language_of(text)
    return None
