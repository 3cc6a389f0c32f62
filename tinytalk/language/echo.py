"""Whether a message repeats what a memory says, so that it has to go when the memory does."""

import re
from collections.abc import Callable

from tinytalk.domain.memory import Memory
from tinytalk.language.words import STOP_WORDS, terms, words

# A name or a code gives a value away by itself. "Dr." does not.
_TELLTALE = re.compile(r"(?<!\w)(?:[A-Z]\w{3,}|(?=\w*\d)\w{3,})")
_SHARE_OF_TERMS = 0.75


def echo_of(memory: Memory) -> Callable[[str], bool]:
    """A test for text that holds the memory's value or, if it sets none, most of its words or one of its codes."""
    values = [value for value in memory.values.values() if value != memory.text]
    if values:
        telltales = [found for value in values for found in _TELLTALE.findall(value)]
    else:
        telltales = [found for found in _TELLTALE.findall(memory.text) if any(map(str.isdigit, found))]
    phrases = [words(p) for p in (*values, *telltales, memory.text)]
    wanted = [f" {' '.join(phrase)} " for phrase in phrases if not STOP_WORDS.issuperset(phrase)]
    own = set() if values else set(terms(memory.text))

    def repeats(text: str) -> bool:
        spaced = f" {' '.join(words(text))} "
        if any(phrase in spaced for phrase in wanted):
            return True
        return len(own) > 1 and len(own.intersection(terms(text))) >= _SHARE_OF_TERMS * len(own)

    return repeats
