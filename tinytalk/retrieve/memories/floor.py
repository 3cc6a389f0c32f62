"""The score below which nothing is sent. It depends on how much the request sounds like the speaker's own business."""

import math
import re
from collections.abc import Iterable

from tinytalk.language.words import fold

_OWN_AFFAIRS = re.compile(
    r"""\b(?: my | mine | we | our | let's | should | shall | (?:would|can|could)\ i | for\ (?:me|us)
    | (?:give|find|get|book|make)\ (?:me|us) | recommend\w* | suggest\w* | advi[cs]e | ideas? | tips? | options? | best
    | good(?!\ (?:morning|afternoon|evening|night)) | pick | choose | plan | recipes? | tonight | tomorrow | weekend
    | is\ it\ (?:ok|okay|fine|safe|wise) | go(?:es)?\ (?:well\ )?with
    | (?:for|to)\ (?:dinner|lunch|breakfast|eat|wear|watch|read|buy) )\b""",
    re.VERBOSE,
)
_FAMILIAR = re.compile(r"\bi\b|^\W*(?:when|where|what time)(?:'s| is| are| do| does| will)\b")
_NAME = re.compile(r"(?<=\w )[^\W\da-z]\w+")

_FOR_OWN_AFFAIRS = 0.45
_FOR_THE_FAMILIAR = 0.58
_FOR_GENERAL_QUESTIONS = 0.85
_USUAL_SIZE = 200
_RISE = 0.13


def floor_for(request: str, nearest: Iterable[str], searched: int) -> float:
    """`nearest` are the texts that rank highest, and `searched` is how many there were in all."""
    plain = fold(request)
    if _OWN_AFFAIRS.search(plain):
        floor = _FOR_OWN_AFFAIRS
    elif _FAMILIAR.search(plain) or _shares_a_name(request, nearest):
        floor = _FOR_THE_FAMILIAR
    else:
        floor = _FOR_GENERAL_QUESTIONS
    # The best chance match grows with the number of tries.
    return floor * (1 + _RISE * math.log(min(max(searched, 10), 2 * _USUAL_SIZE) / _USUAL_SIZE))


def _shares_a_name(request: str, texts: Iterable[str]) -> bool:
    names = {name for name in _NAME.findall(request) if name[0].isupper()}
    return bool(names) and any(not names.isdisjoint(re.findall(r"\w+", text)) for text in texts)
