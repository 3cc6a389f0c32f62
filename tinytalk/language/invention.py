"""Whether what an answer tells came from what the model was given."""

import re

from tinytalk.language.intents.search_query import wants_a_figure
from tinytalk.language.negation import has_negation
from tinytalk.language.particulars import things
from tinytalk.language.sentences import sentences
from tinytalk.language.vocabulary import COUNTS, MONTHS, WEEKDAYS
from tinytalk.language.words import STOP_WORDS, stems, words

_A_NAME = re.compile(r"(?<=[\w,] )[*\"“]*([^\W\da-z_]\w+(?: (?:of )?[A-Z]\w+)*)")
_QUOTED = re.compile(r'["“]([A-Z][^"”\n]{1,30}?)[.,]?["”]')
_A_FIGURE = re.compile(r"\d+")
_NO_NAMES = STOP_WORDS | MONTHS | WEEKDAYS | {"tinytalk"}
_A_BARE_ANSWER = 2


def invented(answer: str, question: str, given: str, *, may_count: bool) -> list[str]:
    """Its own names and figures, if none of them was given. With none, its few own words, if none was given."""
    unquoted = sentences(_QUOTED.sub("it", answer))
    quoted, names = _QUOTED.findall(answer), [n for each in unquoted for n in _A_NAME.findall(each) if n[0].isupper()]
    figures = _A_FIGURE.findall(answer.replace(",", ""))
    asked, known = _particulars(question), _particulars(given)
    own = [each for each in (*quoted, *names, *figures) if _particulars(each) - asked]

    def is_founded(each: str) -> bool:
        """One word of a name may bring another: "Auris" its "Toyota"."""
        new, old = _particulars(each) - known, _particulars(each) & known - asked
        return not new or (may_count and each.isdigit()) or (each not in quoted and len(new) == 1 and bool(old))

    # That the names and figures beside it are right does not make a figure so.
    if wants_a_figure(question) and (unfounded := [each for each in own if each.isdigit() and not is_founded(each)]):
        return list(dict.fromkeys(unfounded))
    if own:
        return [] if any(map(is_founded, own)) else list(dict.fromkeys(own))
    told = [word for word in dict.fromkeys(words(answer)) if things(word) - asked]
    answers = not (may_count or has_negation(answer) or asked.isdisjoint(_particulars(answer)))
    bare = answers and len(told) <= _A_BARE_ANSWER
    return told if bare and _particulars(" ".join(told)).isdisjoint(known) else []


def _particulars(text: str) -> set[str]:
    said = words(text)
    figures = _A_FIGURE.findall(text.replace(",", "")) + _A_FIGURE.findall(text)
    named = [word for word in said if word.isalpha() and word not in _NO_NAMES]
    return {*stems(named), *figures, *(str(COUNTS[word]) for word in said if word in COUNTS)}
