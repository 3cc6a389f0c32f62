"""What a search asks for: its words, whose messages, and from when."""

import calendar
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

from tinytalk.domain.transcript import ASSISTANT
from tinytalk.language.words import STOP_WORDS, fold, stems, terms, words

Period = tuple[date, date]
"""The first day and the last."""

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join([*_MONTHS, "sept", *(month[:3] for month in _MONTHS)])
_DATE = re.compile(
    rf"\b(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?(?P<month>{_MONTH})\b\.?"
    r"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:(?:,| of)? ?(?P<year>\d{4})\b)?"
)
_IN_FIGURES = re.compile(r"\b(?:(\d{4})-(\d\d?)-(\d\d?)|(\d\d?)[./-](\d\d?)[./-](\d{4}))\b")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_BEFORE_A_MONTH = ("in ", "of ", "during ", "last ", "this ", "early ", "late ", "since ", "from ", "mid-", "and ")
_DAYS_AGO = {
    "today": (0, 0),
    "yesterday": (1, 1),
    "last night": (1, 1),
    "this week": (7, 0),
    "last week": (14, 1),
    "this month": (31, 0),
    "last month": (62, 7),
}
_TELLING = r"(?:say|said|tell|told|mention(?:ed)?|suggest(?:ed)?|recommend(?:ed)?|ask(?:ed)?|wr[io]te)"
_MINE, _YOURS = re.compile(rf"\bi {_TELLING}\b"), re.compile(rf"\byou {_TELLING}\b")
_NAME = re.compile(r"(\w+)('s\b)?")
_ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date|time)\b")
_FRAMING = frozenset(
    """say said tell told mention mentioned talk talked talking discuss discussed chat conversation kind kinds type
    types sort thing things something anything ever likely""".split()  # noqa: SIM905
)
_LONGEST_PASSAGE = 700
_PIECE = re.compile(r"\S.{0,230}(?:[.!?。](?=\s)|\n|\Z)|\S.{0,230}(?=\s)|\S.{0,230}", re.S)
_PIECES_A_PASSAGE = 3

TELLS_WHEN = re.compile(
    r"\b(?:yesterday|tonight|tomorrow|ago|recently|since|(?:to|mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d|"
    r"(?:year|month|week|weekend)s?|(?:last|this|next) (?:night|morning|evening|spring|summer|autumn|fall|winter))\b"
)


@dataclass(frozen=True)
class Query:
    words: dict[str, str]
    """Each term, and a word of the request that has it."""
    speakers: tuple[str, ...]
    periods: tuple[Period, ...]
    asks_when: bool
    sentence: str
    """The request, with each speaker that it names turned into the "I" of their own messages."""


def read_query(text: str, speakers: Collection[str], user: str, span: Period, today: date) -> Query:
    """`span` is the time that the archive covers. A date outside it is something spoken of, so it stays a word."""
    folded = " ".join(fold(text).split())
    periods, date_words = _periods(folded, span, today)
    asked = words(text)
    by_name = {parts[0]: name for name in speakers if name != ASSISTANT and (parts := words(name))}
    by_name = {word: name for word, name in by_name.items() if word not in STOP_WORDS}
    named = [by_name[word] for word in dict.fromkeys(asked) if word in by_name]
    set_aside = date_words | {word for name in named for word in words(name)}
    named += [who for who, cue in ((user, _MINE), (ASSISTANT, _YOURS)) if cue.search(folded)]

    telling = [word for word in asked if word not in STOP_WORDS]
    subject = [word for word in telling if word not in set_aside and word not in _FRAMING]
    if not subject and not periods:
        subject = [word for word in telling if word not in _FRAMING] or telling
    sentence = _NAME.sub(lambda word: ("my" if word[2] else "I") if word[1] in by_name else word[0], folded)
    key_words = dict(zip(stems(subject), subject, strict=True))
    return Query(key_words, tuple(named), periods, bool(_ASKS_WHEN.search(folded)), sentence)


def _periods(text: str, span: Period, today: date) -> tuple[tuple[Period, ...], set[str]]:
    found: list[Period] = []
    written: list[str] = []
    for figures in _IN_FIGURES.finditer(text):
        a, b, c = (int(part) for part in figures.groups() if part)
        # Day and month may come in either order, and a search can look under both.
        readings = [(a, b, c)] if figures[1] else [(c, b, a), (c, a, b)]
        found += [period for reading in readings for period in _days(*reading)]
        written.append(figures[0])

    years = [int(year) for year in _YEAR.findall(text)]
    named: list[list[Period]] = []
    for said in _DATE.finditer(text):
        day = int(said["before"] or said["after"] or 0)
        unmistakable = said["month"] in _MONTHS and said["month"] not in ("may", "march", "april", "june", "august")
        if day or said["year"] or unmistakable or text.endswith(_BEFORE_A_MONTH, 0, said.start()):
            month = [name[:3] for name in _MONTHS].index(said["month"][:3]) + 1
            candidates = [int(said["year"])] if said["year"] else years[-1:] or range(span[0].year, span[1].year + 1)
            named.append([period for year in candidates for period in _days(year, month, day)])
            written += [said[0], *map(str, years)]
    if len(named) == 2 and re.search(r"\b(?:between|from)\b", text):
        named = [[(first[0], last[1]) for first, last in zip(*named, strict=False) if first[0] <= last[1]]]
    found += [period for periods in named for period in periods]

    if not written:
        found, written = [(date(year, 1, 1), date(year, 12, 31)) for year in years], list(map(str, years))
    if not written:
        written = [wording for wording in _DAYS_AGO if re.search(rf"\b{wording}\b", text)]
        found = [(today - timedelta(_DAYS_AGO[w][0]), today - timedelta(_DAYS_AGO[w][1])) for w in written]
    within = tuple(period for period in found if (period[0] - span[1]).days <= 0 and (span[0] - period[1]).days < 31)
    return within, set(words(" ".join(written))) if within else set()


def _days(year: int, month: int, day: int) -> list[Period]:
    """Day 0 is the whole month. A date that does not exist gives nothing."""
    try:
        return [(date(year, month, day or 1), date(year, month, day or calendar.monthrange(year, month)[1]))]
    except ValueError:
        return []


def passage(text: str, query: Query) -> str | None:
    """Of a long message, the stretch with most of the request's words."""
    if len(text) <= _LONGEST_PASSAGE:
        return None
    pieces = list(_PIECE.finditer(text))
    hits = [query.words.keys() & terms(piece[0]) for piece in pieces]
    first = max(
        range(len(pieces)), key=lambda at: (len(set().union(*hits[at : at + _PIECES_A_PASSAGE])), len(hits[at]))
    )
    start, end = pieces[first].start(), pieces[first : first + _PIECES_A_PASSAGE][-1].end()
    return f"{'…' * (first > 0)}{text[start:end].strip()}{'…' * bool(text[end:].strip())}"
