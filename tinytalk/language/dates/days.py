"""Each way of naming a day or a stretch of days, and the days that it means."""

from calendar import Calendar
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from re import Match
from typing import NamedTuple

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from tinytalk.language.dates.names import (
    COUNT,
    COUNT_WORD,
    MONTH,
    RANK,
    TOMORROW,
    WEEK,
    WEEKDAY,
    WEEKEND,
    month_number,
    number,
    weekday_number,
)


@dataclass(frozen=True)
class Standpoint:
    """Where a date is seen from."""

    today: date
    back: bool = False
    """A date that could be on either side of today is behind it."""
    month_first: bool = False


class Meant(NamedTuple):
    first: date
    last: date
    vague: bool = False
    other: date | None = None


Resolver = Callable[[Match[str], Standpoint], Meant]
"""Raises ValueError for a day that does not exist."""

_SHIFTS = {"next": 1, "following": 1, "last": -1, "previous": -1, "past": -1}
_FEASTS = {
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "boxing": (12, 26),
    "new year eve": (12, 31),
    "nye": (12, 31),
    "new year": (1, 1),
    "valentine": (2, 14),
    "halloween": (10, 31),
}
_FROM_EASTER = {"good friday": -2, "easter saturday": -1, "easter monday": 1}


def _one(day: date, other: date | None = None) -> Meant:
    return Meant(day, day, other=other)


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())


def _nearest(candidate: Callable[[int], date], seen: Standpoint) -> date:
    """The first, counting years or months away from today, that exists and is on the right side of it."""
    for away in range(9):
        try:
            day = candidate(-away if seen.back else away)
        except ValueError:
            continue
        if day <= seen.today if seen.back else day >= seen.today:
            return day
    raise ValueError("no such day")


def _dated(day: int, month: int, year: str | None, seen: Standpoint) -> date:
    if year and year.isdigit():
        full = int(year) if len(year) == 4 else 2000 + int(year)
        return date(full - 100 if len(year) == 2 and full > seen.today.year + 30 else full, month, day)
    if year:
        return date(seen.today.year + _SHIFTS.get(year.split()[0], 0), month, day)
    return _nearest(lambda away: date(seen.today.year + away, month, day), seen)


def day_of_month(day: int, seen: Standpoint) -> date:
    return _nearest(lambda away: (seen.today + relativedelta(months=away)).replace(day=day), seen)


def _checked(day: date, weekday: str | None) -> Meant:
    """The figures are trusted over a weekday that disagrees with them, which becomes the other reading."""
    apart = (weekday_number(weekday) - day.weekday() + 3) % 7 - 3 if weekday else 0
    return _one(day, day + timedelta(apart) if apart else None)


def _iso(found: Match[str], _: Standpoint) -> Meant:
    return _one(date(int(found["year"]), int(found["month"]), int(found["day"])))


def _figures(found: Match[str], seen: Standpoint) -> Meant:
    a, b = int(found["a"]), int(found["b"])
    orders = [(b, a), (a, b)] if seen.month_first else [(a, b), (b, a)]
    days = [_dated(day, month, found["year"], seen) for day, month in dict.fromkeys(orders) if month <= 12]
    if found["weekday"]:
        days = [day for day in days if day.weekday() == weekday_number(found["weekday"])] or days
    if not days:
        raise ValueError("no such month")
    return _one(*days)


def _with_month(found: Match[str], seen: Standpoint) -> Meant:
    day = _dated(number(found["day"]), month_number(found["month"]), found["year"], seen)
    just_gone = day - relativedelta(years=1)
    if not (found["year"] or seen.back) and (seen.today - just_gone).days <= 14 and just_gone < seen.today:
        fits = found["weekday"] and weekday_number(found["weekday"]) == just_gone.weekday()
        return _one(just_gone) if fits else _one(day, just_gone)
    return _checked(day, found["weekday"])


def _rank(found: Match[str], seen: Standpoint) -> Meant:
    wanted = number(found["day"])
    if found["shift"]:
        return _one((seen.today + relativedelta(months=_SHIFTS.get(found["shift"], 0))).replace(day=wanted))
    day = day_of_month(wanted, seen)
    if found["weekday"] and not seen.back:
        later = day_of_month(wanted, Standpoint(day + timedelta(1)))
        day = later if day.weekday() != weekday_number(found["weekday"]) == later.weekday() else day
    return _checked(day, found["weekday"])


def _weekday(found: Match[str], seen: Standpoint) -> Meant:
    today, wanted, shift = seen.today, weekday_number(found["weekday"]), found["shift"]
    coming, week = today + relativedelta(weekday=wanted), timedelta(7)
    if in_week := found["week"] or found["week_first"]:
        return _one(_monday(today) + _SHIFTS.get(in_week, 0) * week + timedelta(wanted))
    if found["weeks"] or found["later"]:
        weeks = 2 if "fortnight" in found[0] else number(found["weeks"] or "a")
        return _one((coming + week if coming == today else coming) + weeks * week)
    if shift in ("last", "past") or (seen.back and shift not in ("next", "coming")):
        return _one(today if coming == today and shift == "this" else coming - week)
    if shift == "next":
        # Nobody calls tomorrow "next Sunday".
        near = (coming - today).days
        if near <= 1:
            return _one(coming + week, coming if near else None)
        return _one(coming, coming + week)
    if coming == today and shift != "this":
        return _one(today + week, today)
    return _one(coming)


def _near(found: Match[str], seen: Standpoint) -> Meant:
    distances = {"after": 2, "tomorrow": 1, "today": 0, "yesterday": -1, "before": -2}
    ahead = next(days for name, days in distances.items() if found[name])
    return _one(seen.today + timedelta(ahead + 7 * bool(found["week"] or found["week_first"])))


def step(count: int, unit: str) -> relativedelta:
    months = {"m": 1, "y": 12}.get(unit[0], 0)
    return relativedelta(months=count * months, days=count * {"d": 1, "n": 1, "e": 1, "w": 7, "f": 14}.get(unit[0], 0))


def _distance(found: Match[str], seen: Standpoint) -> Meant:
    length = step(number(found["count"]), found["unit"])
    if found["ago"]:
        day = seen.today - length
        rough = found["unit"][0] in "my"
        return _period(day, "month" if found["unit"][0] == "m" else "year") if rough else _one(day)
    return _one(seen.today + timedelta(bool(found["tomorrow"])) + length)


def _period(day: date, unit: str) -> Meant:
    if unit == "year":
        return Meant(day.replace(month=1, day=1), day.replace(month=12, day=31), True)
    if unit == "month":
        return Meant(day.replace(day=1), day + relativedelta(day=31), True)
    monday = _monday(day)
    return Meant(monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6), unit != "weekend")


def _part(whole: Meant, part: str | None, today: date) -> Meant:
    """ "The end of" is a deadline, and so one day. "Early" and "late" are a third."""
    first, last, third = whole.first, whole.last, (whole.last - whole.first) // 3
    word = (part or "").split("-")[0].split()
    match word:
        case ["end", *_]:
            return _one(last)
        case ["start" | "beginning", *_]:
            return _one(first)
        case ["rest" | "later", *_]:
            return Meant(min(max(first, today), last), last, True)
        case ["early"]:
            return Meant(first, first + third, True)
        case ["late"]:
            return Meant(last - third, last, True)
        case ["mid" | "middle", *_]:
            return Meant(first + third, last - third, True)
        case ["last", "week", *_]:
            return Meant(last - timedelta(6), last, True)
        case [rank, "week", *_]:
            start = first + timedelta(7 * (number(rank) - 1))
            return Meant(start, start + timedelta(6), True)
    return whole


def _named_period(found: Match[str], seen: Standpoint) -> Meant:
    unit = "weekend" if found["weekend"] else found["unit"].replace("wk", "week")
    shift = 2 if found["after_next"] else _SHIFTS.get("".join(found["shift"].split()[-1:]), 0)
    if unit == "weekend" and not shift and seen.back and seen.today.weekday() < 5:
        shift = -1
    if unit == "week" and "coming" in found["shift"]:
        return Meant(seen.today, seen.today + timedelta(7), True)
    whole = _period(seen.today + step(shift, unit), unit)
    if unit == "weekend" and found["shift"].endswith("next") and seen.today.weekday() < 4:
        return whole._replace(other=whole.first - timedelta(7))
    return _part(whole, found["part"], seen.today)


def _stretch(found: Match[str], seen: Standpoint) -> Meant:
    count = found["count"] or ("a" if found["unit"] == "fortnight" else "few")
    few = 5 if found["unit"].startswith("d") else 4
    length = step(few if "few" in count or "several" in count else number(count), found["unit"])
    if found["shift"] in ("last", "past"):
        return Meant(seen.today - length, seen.today, True)
    return Meant(seen.today, seen.today + length, True)


def _month(found: Match[str], seen: Standpoint) -> Meant:
    month, today, shift = month_number(found["month"]), seen.today, found["shift"]
    start = today.replace(day=1) + relativedelta(months=_SHIFTS.get(shift, 0))
    back = shift == "last" or (seen.back and shift != "next")
    first = _dated(1, month, found["year"], Standpoint(start, back))
    return _part(_period(first, "month"), found["part"], today)


def _nth_weekday(found: Match[str], seen: Standpoint) -> Meant:
    month, wanted = month_number(found["month"]), weekday_number(found["weekday"])

    def of_year(year: int) -> date:
        days = [date(year, month, week[wanted]) for week in Calendar().monthdayscalendar(year, month) if week[wanted]]
        return days[-1 if found["nth"] == "last" else number(found["nth"]) - 1]

    if found["year"]:
        return _one(of_year(_dated(1, month, found["year"], seen).year))
    return _one(_nearest(lambda away: of_year(seen.today.year + away), seen))


def _feast(found: Match[str], seen: Standpoint) -> Meant:
    words = [word for word in found["feast"].replace("'", "").replace("xmas", "christmas").split() if word != "day"]
    name = " ".join(word.removesuffix("s") if word in ("years", "valentines") else word for word in words)
    if name in _FEASTS:
        month, day = _FEASTS[name]
        return _one(_dated(day, month, found["year"], seen))
    shift = timedelta(_FROM_EASTER.get(name, 0))
    if (found["year"] or "").isdigit():
        return _one(easter(int(found["year"])) + shift)
    return _one(_nearest(lambda away: easter(seen.today.year + away) + shift, seen))


_ON = rf"(?:(?:(?:this|next) )?(?P<weekday>{WEEKDAY})\.?,? )?"
_YEAR = r"(?:(?:,| of)? (?P<year>(?:19|20)\d\d|(?:next|this|last) year)\b(?![:.]\d))?"
_NO_CLOCK = r"(?![:.]\d|\s*[ap]\.?m\b|%|,\d{3})"
_PART = (
    r"(?:(?:the )?(?P<part>(?:end|start|beginning|rest|middle)(?: of)?|early|later?|mid"
    r"|(?:first|second|third|last|1st|2nd|3rd) week (?:of|in))[-\s]++)?"
)
_UNIT = rf"(?P<unit>days?|{WEEK}s?|fortnight|months?|years?)"


class Form(NamedTuple):
    name: str
    cue: str
    """Which kind of word a text must have for the pattern to be worth trying."""
    source: str
    resolve: Resolver


FORMS = (
    Form(
        "iso", "figure", r"(?<![\w/.-])(?P<year>\d{4})([-/])(?P<month>\d\d?)\2(?P<day>\d\d?)(?=t\d|\b)(?![/-]\w)", _iso
    ),
    Form(
        "figures",
        "figure",
        rf"\b{_ON}(?<![/.:$£€#-])(?P<a>\d\d?)(?:/|[.-](?=\d\d?[.-](?:19|20)\d\d\b))(?P<b>\d\d?)"
        r"(?:[/.-](?P<year>(?:19|20)\d\d|\d\d))?\b(?![/.]\d)",
        _figures,
    ),
    Form(
        "day month",
        "month",
        rf"\b{_ON}(?:the )?(?<![:.$£€#])(?P<day>{RANK}|\d\d?|{COUNT_WORD})(?: of |\.?[-\s]*+)(?P<month>{MONTH})\b(?!')"
        + _YEAR,
        _with_month,
    ),
    Form(
        "month day",
        "month",
        rf"\b{_ON}(?P<month>{MONTH})\.? ?(?:the )?(?P<day>{RANK}|\d\d?)\b{_NO_CLOCK}{_YEAR}",
        _with_month,
    ),
    Form(
        "nth weekday",
        "weekday",
        rf"\b(?:the )?(?P<nth>first|second|third|fourth|1st|2nd|3rd|4th|last) (?P<weekday>{WEEKDAY}) (?:in|of) "
        rf"(?P<month>{MONTH})\b(?!'){_YEAR}",
        _nth_weekday,
    ),
    Form("rank", "rank", rf"\b{_ON}(?:the )?(?P<day>{RANK})\b(?: (?:of )?(?P<shift>next|this|last) month\b)?", _rank),
    Form(
        "weekday",
        "weekday",
        rf"\b(?:(?P<weeks>{COUNT}) (?:weeks?|fortnight) (?:on|from) |(?P<week_first>next|this|last) {WEEK},? (?:on )?)?"
        rf"(?:(?:this |the )?(?P<shift>this|next|last|coming|past) )?(?P<weekday>{WEEKDAY})\b"
        rf"(?:,? (?:of )?(?P<week>next|this|last) {WEEK}\b| (?P<later>week|fortnight|after next)\b)?",
        _weekday,
    ),
    Form(
        "near",
        "near",
        rf"\b(?P<week_first>a week )?(?:(?P<after>(?:the )?day after {TOMORROW})|(?P<tomorrow>{TOMORROW})"
        r"|(?P<before>(?:the )?day before yesterday)|(?P<yesterday>yesterday|last night)"
        r"|(?P<today>today|2day|toni(?:ght|te)|this (?:morning|afternoon|arvo|evening|lunchtime)))\b(?P<week> week\b)?",
        _near,
    ),
    Form(
        "distance",
        "unit",
        rf"\b(?P<in>in (?:about |exactly )?)?(?P<count>{COUNT}) {_UNIT}\b"
        rf"(?: (?P<ago>ago)\b| from (?:now|today|(?P<tomorrow>{TOMORROW}))\b|(?(in)(?:'?s?'? time\b)?|(?!)))",
        _distance,
    ),
    Form(
        "period",
        "unit",
        rf"\b{_PART}(?P<shift>(?:(?:this|the) )?(?:coming|next|last)|this|the|(?<=of\s))\s*+(?:long )?"
        rf"(?:(?P<weekend>{WEEKEND})|(?P<unit>{WEEK}|month|year))\b(?P<after_next> after next)?",
        _named_period,
    ),
    Form(
        "stretch",
        "unit",
        rf"\b(?:the )?(?P<shift>next|coming|last|past) (?:(?P<count>{COUNT}|couple(?: of)?|few|several) )?"
        rf"(?P<unit>(?:day|{WEEK}|month)s|fortnight)\b",
        _stretch,
    ),
    Form("month", "month", rf"\b{_PART}(?:(?P<shift>this|next|last) )?(?P<month>{MONTH})\b(?!'){_YEAR}", _month),
    Form(
        "feast",
        "feast",
        r"\b(?P<feast>(?:christmas|xmas)(?: eve| day)?|boxing day|new year'?s (?:eve|day)|nye|halloween"
        rf"|valentine'?s day|good friday|easter(?: (?:sun|mon|satur)day)?)\b{_YEAR}",
        _feast,
    ),
)
