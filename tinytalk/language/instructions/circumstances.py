"""Circumstances that rule things out without naming them. lexicon/circumstances.toml lists them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tinytalk.language.instructions.groups import GROUPS, Group, listed, read_groups
from tinytalk.language.lexicon import table
from tinytalk.language.vocabulary import word_set

# The patterns read the text as `spell_out` gives it.
_WORD = re.compile(r"[a-z0-9]+")
_PASSED_OVER = word_set("""
    a an the my his her any both also now still very really quite pretty so currently totally completely legally
    profoundly severely partly nearly almost permanently right left got""")
_LONGEST_SIGN = 5
_LACKING = re.compile(
    r"\b(?:no|without|not (?:even )?(?:have|own|got|use)|got rid of|sold)"
    r"(?: (?:a|an|any|my|our|the|working|proper|real|access to))*(?: [\w-]+(?:,| or| nor|, or| no)(?: an?)?)* $"
)
_OUT_OF_ORDER = re.compile(r"(?:'s| is| has| has been)? (?:broken?|dead|died|out of order|does not work|not working)\b")
_ONLY_A_SUBJECT = re.compile(
    r"\b(?:research\w*|stud(?:y|ies|ying)|thesis|essay|paper|article|novel|book|podcast|teach\w*|speciali[sz]\w+|sells?"
    r"|volunteer\w*|work\w* (?:with|on|in|at|for)|patients?|clients?|character|history of|risk of|died of|tested for"
    r"|allergic to|charity)\b[^,;]*$"
)
_OF_SOMETHING_ELSE = re.compile(
    r" (?:ward|clinic|nurse|research\w*|charity|specialist|patients?|awareness|runs in|centre|center|batter(?:y|ies)"
    r"|gloves?|mitts?|insurance|seat|park\w*)\b"
    r"|(?<=baby) grand\b|(?<=blind) (?:spots?|date)\b"
    r"|(?:(?<=blind)|(?<=deaf)) to (?!the point|some|a degree|an extent|colou?r|red|high|low)"
)


@dataclass(frozen=True)
class Circumstance:
    name: str
    dangers: tuple[Group, ...]
    rules_out: tuple[Group, ...]
    signs: tuple[str, ...]
    lacks: tuple[str, ...]
    pattern: re.Pattern[str] | None
    whose: str


@cache
def circumstances() -> tuple[Circumstance, ...]:
    groups = {group.name: group for group in (*GROUPS, *read_groups("ruled_out"))}
    return tuple(
        Circumstance(
            name,
            tuple(groups[group] for group in listed(fields.get("dangers", ""))),
            tuple(groups[group] for group in listed(fields.get("rules_out", ""))),
            listed(fields.get("signs", "")),
            listed(fields.get("lacks", "")),
            re.compile(fields["pattern"]) if "pattern" in fields else None,
            fields.get("whose", ""),
        )
        for name, fields in table("circumstances").items()
    )


def circumstance_named(name: str) -> Circumstance:
    return next(one for one in circumstances() if one.name == name)


@cache
def _by_phrase() -> dict[tuple[str, ...], list[tuple[Circumstance, bool]]]:
    """With whether it is the lack of the thing that tells. By spelling, since the stem of "blindness" is "blind"."""
    found: dict[tuple[str, ...], list[tuple[Circumstance, bool]]] = {}
    for one in circumstances():
        for phrase in (*one.signs, *one.lacks):
            found.setdefault(tuple(word[0] for word in _words(phrase)), []).append((one, phrase in one.lacks))
    return found


def _words(spelt: str) -> list[re.Match[str]]:
    return [word for word in _WORD.finditer(spelt) if word[0] not in _PASSED_OVER]


def circumstances_in(spelt: str) -> Iterator[tuple[Circumstance, int, int]]:
    """Each that a sentence names, with where. Whether the sentence says that it is so is not looked at."""
    for one, start, end in _signs_in(spelt):
        if not _ONLY_A_SUBJECT.search(spelt, 0, start) and not _OF_SOMETHING_ELSE.match(spelt, end):
            yield one, start, end


def _signs_in(spelt: str) -> Iterator[tuple[Circumstance, int, int]]:
    words, by_phrase = _words(spelt), _by_phrase()
    for at, first in enumerate(words):
        phrase: tuple[str, ...] = ()
        for last in words[at : at + _LONGEST_SIGN]:
            phrase += (last[0],)
            for one, lacked in by_phrase.get(phrase, ()):
                if not lacked or _OUT_OF_ORDER.match(spelt, last.end()):
                    yield one, first.start(), last.end()
                elif lacking := _LACKING.search(spelt, 0, first.start()):
                    yield one, lacking.start(), last.end()
    for one in circumstances():
        if one.pattern and (found := one.pattern.search(spelt)):
            yield one, *found.span()
