"""Common dates in other languages, put into English words for the rest of this package to resolve.

The names of days and months are dateparser's. Its own search is not used: it takes "mi" and "mit" for Wednesday.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from tinytalk.language.languages import language_of
from tinytalk.language.lexicon import in_order, table
from tinytalk.language.vocabulary import WEEKDAYS
from tinytalk.language.words import fold, is_unspaced

_LONGEST = 600
_MONTHS = in_order("calendar/months")
_RELATIVE = {
    "1 day ago": "yesterday", "0 day ago": "today", "in 1 day": "tomorrow", "in 2 day": "in 2 days",
    "1 week ago": "last week", "0 week ago": "this week", "in 1 week": "next week",
    "0 month ago": "this month", "in 1 month": "next month", "in 1 year": "next year",
}  # fmt: skip
_NUMERALS = "〇一二三四五六七八九"
_AN_ABBREVIATION = 3
_A_SMALL_FIGURE = re.compile(r"(?<![\da-z])\d{1,2}(?!\d)|(?<!\d)20\d\d(?!\d)")
_YEAR = r"(?:,? (?:de )?(?P<year>20\d\d)(?!\d))?"
_IN_FIGURES = (
    r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)",
    r"(?:(?P<year>20\d\d)年)?(?P<month>\d\d?)月(?P<day>\d\d?)[日号號]?",
    r"(?<![\d./])(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>20\d\d)?(?!\d)",
    r"(?<![\d./])(?P<day>\d\d?)/(?P<month>\d\d|\d(?=/))(?:/(?P<year>20\d\d))?(?![\d/])",
)


@dataclass(frozen=True)
class InEnglish:
    days: tuple[str, ...] = ()
    times: tuple[str, ...] = ()
    whole: bool = True
    """No figure or word of time is left over."""

    @property
    def occasion(self) -> str | None:
        """The one day that it names, with its time."""
        days = [day for day in self.days if day not in WEEKDAYS or not any(d[0].isdigit() for d in self.days)]
        if len(days) == 2 and days[0] in ("this week", "next week") and days[1] in WEEKDAYS:
            days = [f"{days[1]} {days[0]}"]
        return " ".join([*days, *self.times]) if self.whole and len(days) == 1 and len(self.times) < 2 else None


@dataclass(frozen=True)
class _Calendar:
    names: dict[str, str]
    months: dict[str, str]
    dates: list[re.Pattern[str]]
    clocks: list[re.Pattern[str]]
    named: re.Pattern[str]
    evening: re.Pattern[str]
    unread: re.Pattern[str]


def in_english(text: str, within: str = "") -> InEnglish:
    """`within` is the message that a few words come from, which shows their language better."""
    if len(text) > _LONGEST:
        return InEnglish(whole=False)
    calendar, days, times = _calendar(language_of(within or text)), list[str](), list[str]()
    rest = _with_chinese_spaced(fold(text))
    evening = bool(calendar.evening.search(rest))
    for date in calendar.dates:
        days += [_day(found, calendar) for found in date.finditer(rest)]
        rest = date.sub(" ", rest)
    for clock in calendar.clocks:
        times += [_time(found, evening) for found in clock.finditer(rest)]
        rest = clock.sub(" ", rest)
    days += sorted((calendar.names[name] for name in calendar.named.findall(rest)), key=WEEKDAYS.__contains__)
    rest = calendar.named.sub(" ", rest)
    whole = not (calendar.unread.search(rest) or _A_SMALL_FIGURE.search(rest))
    return InEnglish(tuple(dict.fromkeys(filter(None, days))), tuple(times), whole)


def _with_chinese_spaced(text: str) -> str:
    """In 下周三十点, "next week" and "Wednesday" share a character, and the hour follows in a numeral."""

    def figure(found: re.Match[str]) -> str:
        tens, ten, units = found[0].replace("两", "二").rpartition("十")
        return str(10 * _NUMERALS.find(tens or "一") * bool(ten) + _NUMERALS.find(units))

    text = re.sub("([下这本]周)(?=[一二三四五六日])", r"\1 周", text)
    text = re.sub("(?:周|星期|礼拜)[一二三四五六日]", r"\g<0> ", text)
    # 一点 is mostly "a little".
    numeral = "[二三]?十[一二三四五六七八九]?|[两二三四五六七八九]|(?<=午)一|一(?!点)"
    return re.sub(f"(?:{numeral})(?=[点點月号號日])", figure, text)


def _day(found: re.Match[str], calendar: _Calendar) -> str:
    month = found["month"]
    name = _MONTHS[int(month) - 1] if month.isdigit() and 0 < int(month) <= 12 else calendar.months.get(month, "")
    return f"{found['day']} {name} {found['year'] or ''}".strip()


def _time(found: re.Match[str], evening: bool) -> str:
    """A bare "at 5" is left for the English rules to place."""
    hour, minute = int(found["hour"]), found["minute"]
    if evening and hour < 12:
        return f"at {hour + 12}:{minute or '00'}"
    return f"at {found['hour']}:{minute or '00'}" if minute or hour > 12 else f"at {hour}"


@cache
def _calendar(language: str) -> _Calendar:
    known = import_module(f"dateparser.data.date_translation_data.{'nb' if language == 'no' else language}").info
    more = table("other_calendars").get(language, {})
    months = {fold(name): month for month in _MONTHS for name in known[month]}
    names = {fold(name): day for day in WEEKDAYS for name in known[day] if _is_in_full(name)}
    names |= {fold(name): words for key, words in _RELATIVE.items() for name in known["relative-type"].get(key, ())}
    names |= {fold(name): words for name, words in more.get("days", {}).items()}
    at, hours, joins = (_any(more.get(part, ())) for part in ("at", "hours", "joins"))
    hour, minute = r"(?<![\d:])(?P<hour>\d\d?)", r"(?P<minute>[0-5]\d)"
    clocks = (
        rf"(?:{at} )?{hour}(?:[:h点點]){minute}(?!\d)",
        rf"(?:{at} )?{hour}(?:\.{minute})? ?{hours}",
        rf"{at} {hour}(?:\.{minute})?(?!\w)",
    )
    by_name = rf"(?<!\d)(?P<day>\d\d?)\.?º? ?(?:{joins} ?)?(?P<month>{_any(months)}){_YEAR}"
    units = [name for name in (*known["week"], *known["month"], *months) if _is_in_full(name)]
    unread = [*more.get("unread", ()), *more.get("hours", ()), *units]
    return _Calendar(
        names,
        months,
        [re.compile(each) for each in (*_IN_FIGURES, by_name)],
        [re.compile(each) for each in clocks],
        *(re.compile(_any(words)) for words in (names, more.get("evening", ()), unread)),
    )


def _is_in_full(name: str) -> bool:
    return len(name) > (1 if is_unspaced(name[-1]) else _AN_ABBREVIATION)


def _any(names: Iterable[str]) -> str:
    """A pattern for one of them as a whole word, which may touch a figure."""
    ordered = sorted(map(fold, names), key=len, reverse=True)
    each = (re.escape(n) if is_unspaced(n[-1]) else rf"(?<![^\W\d]){re.escape(n)}(?![^\W\d])" for n in ordered)
    return f"(?:{'|'.join(each) or '(?!)'})"
