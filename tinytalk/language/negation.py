"""The words that deny, and how far a denial reaches."""

import re
from collections.abc import Iterable, Iterator

from tinytalk.language.vocabulary import any_of, word_set
from tinytalk.language.words import fold

_DENIALS = word_set("no not never none nothing nobody nowhere neither nor cannot")
_WITHOUT_APOSTROPHE = word_set("""
    dont doesnt didnt isnt arent wasnt werent cant wont aint havent hasnt hadnt wouldnt couldnt shouldnt mustnt""")
_EXCLUSIONS = word_set("without except avoid")

NEGATION = rf"(?:{any_of(_DENIALS | _WITHOUT_APOSTROPHE)}|[a-z]+n't)"
"""A pattern for one word that denies, in text that `fold` or `spell_out` gave. It needs a \\b on each side."""
TURNS = word_set("; but however whereas while although though")
"""A denial reaches no further than one of these."""

_NEGATION = re.compile(rf"\b{NEGATION}\b")


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(fold(text)))


def denies(word: str) -> bool:
    """Whether a folded word puts what follows it out of the picture: "not" and "isn't", but also "without"."""
    return word in _DENIALS or word in _EXCLUSIONS or word in _WITHOUT_APOSTROPHE or word.endswith("n't")


def under_denial(words: Iterable[str]) -> Iterator[bool]:
    """For each folded word of one sentence, whether a denial before it covers it. A second denial undoes the first."""
    denied = False
    for word in words:
        denied = denied and word not in TURNS
        yield denied
        denied = denied != (denies(word) and word != "nor")
