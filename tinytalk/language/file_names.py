"""The words for a file's name, in whatever script they were said."""

import unicodedata
from itertools import groupby

from tinytalk.language.lexicon import word_class
from tinytalk.language.names import is_relation
from tinytalk.language.words import STOP_WORDS, fold, is_unspaced

_FILLERS = word_class("grammar/fillers")
_MAY_END = frozenset({"only", "out", "off", "up", "down", "over", "again"})
_MOST_WORDS, _MOST_BYTES, _READ = 7, 60, 300
_AN_OPENING = 2
"""So many words before a subject only introduce it, as in "my son Leo"."""


def file_words(text: str, subject: str = "") -> str:
    """The subject first, then the text's opening words: "leo-allergic-to-peanuts"."""
    unspaced = subject and is_unspaced(subject[0])
    named, said = _words(subject), _words(text[:_READ].replace(subject, " ") if unspaced else text[:_READ])
    said = [word for word in said if word not in _FILLERS] or said
    own = {form for word in named for form in (fold(word), f"{fold(word)}s")}
    rest: list[str] = []
    for at, word in enumerate(said):
        if fold(word) not in own:
            rest.append(word)
        elif at <= _AN_OPENING and len(said) > at + 2 and is_relation(" ".join(rest)):
            rest.clear()
        elif rest and rest[-1] in STOP_WORDS - {"no", "not"}:
            rest.pop()
    words = [*named, *rest][:_MOST_WORDS]
    while words[1:] and (len("-".join(words).encode()) > _MOST_BYTES or words[-1] in STOP_WORDS - _MAY_END):
        words.pop()
    return "-".join(words).encode()[:_MOST_BYTES].decode(errors="ignore")


def _words(text: str) -> list[str]:
    """Marks count as letters, since many scripts write their vowels with them."""
    bare = unicodedata.normalize("NFC", text.lower()).replace("'", "").replace("’", "")
    runs = groupby(bare, lambda letter: unicodedata.category(letter)[0] in "LMN" and letter not in "\ufe0f\u20e3")
    return ["".join(letters) for is_word, letters in runs if is_word]
