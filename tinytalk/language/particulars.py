"""The things and the figures that a statement names, and the pieces that it falls into."""

import re
from collections.abc import Iterable

from tinytalk.language.vocabulary import MONTHS, NUMBERS, VERBS, WEEKDAYS
from tinytalk.language.words import is_uncommon, stems, terms

COMMON_VERBS = frozenset(stems(sorted(VERBS)))
FIGURE = re.compile(r"(?<![\d.])(?<![^\W\d_]{2})\d+(?:[.,:]\d+)*")
"""It may follow a currency's letter, as in "R120"."""
_TALK = 2500
"""Any two chatty statements may share a phrase of words as common as this: "really", "my tastes have shifted"."""
_NO_THING = COMMON_VERBS | frozenset(stems(sorted(WEEKDAYS | MONTHS | NUMBERS)))
_JOINT = re.compile(r"[,;!?] |\. (?!\d)|[\n，；。]| (?:and|but|with|plus|&) ", re.I)


def things(text: str) -> set[str]:
    """Its terms, without those that any two statements may share, and without the days and figures that change."""
    return {term for term in terms(text) if term not in _NO_THING and not term[0].isdigit()}


def has_a_telling_one(found: Iterable[str]) -> bool:
    return any(is_uncommon(term, _TALK) for term in found)


def figures(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in FIGURE.findall(text)}


def pieces(text: str) -> list[str]:
    return _JOINT.split(text)


def piece_at(text: str, at: int) -> str:
    return pieces(text[:at])[-1] + pieces(text[at:])[0]
