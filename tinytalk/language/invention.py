"""Whether an answer's names and figures came from what the model was given."""

import re

from tinytalk.language.sentences import sentences
from tinytalk.language.vocabulary import COUNTS, MONTHS, WEEKDAYS
from tinytalk.language.words import STOP_WORDS, stems, words

_A_NAME = re.compile(r"(?<=[\w,] )[*\"“]*([^\W\da-z_]\w+)")
_QUOTED = re.compile(r'["“]([A-Z][^"”\n]{1,30}?)[.,]?["”]')
_A_FIGURE = re.compile(r"\d+")
_NO_NAMES = STOP_WORDS | MONTHS | WEEKDAYS | {"tinytalk"}


def invented(answer: str, question: str, given: str, *, may_count: bool) -> list[str]:
    """Its own names and figures, if none of them was given. One that was may bring another: "Auris" its "Toyota"."""
    unquoted = sentences(_QUOTED.sub("it", answer))
    names = [*_QUOTED.findall(answer), *(n for each in unquoted for n in _A_NAME.findall(each) if n[0].isupper())]
    figures = _A_FIGURE.findall(answer.replace(",", ""))
    asked, known = _particulars(question), _particulars(given)
    own = [each for each in (*names, *figures) if each.lower() not in _NO_NAMES and not _particulars(each) <= asked]
    founded = any(_particulars(each) <= known or (may_count and each.isdigit()) for each in own)
    return [] if founded else list(dict.fromkeys(own))


def _particulars(text: str) -> set[str]:
    said = words(text)
    figures = _A_FIGURE.findall(text.replace(",", "")) + _A_FIGURE.findall(text)
    return {*stems([w for w in said if w.isalpha()]), *figures, *(str(COUNTS[w]) for w in said if w in COUNTS)}
