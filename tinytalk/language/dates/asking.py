"""What people ask of a calendar: what is on, and the days that a request or a search names."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from tinytalk.domain.when import Days
from tinytalk.language.dates import mentions, naming, tense
from tinytalk.language.dates.days import Meant, Standpoint
from tinytalk.language.dates.mentions import DayWords
from tinytalk.language.dates.names import WEEK, WEEKEND, follows, lowered, pattern
from tinytalk.language.dates.other_languages import in_english
from tinytalk.language.dates.timing import find_timing, standpoint
from tinytalk.language.languages import is_english
from tinytalk.language.lexicon import word_class
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import COURTESY, word_set
from tinytalk.language.words import STOP_WORDS, stems, words

_LONGEST_QUESTION = 200
_LONGEST_REQUEST = 600
_MOST_DAYS_FOR_A_PROMPT = 14

_OF_A_CALENDAR = word_class("calendar/of a calendar")
_OF_BEING_BUSY = word_class("calendar/of being busy")
_FILLING = word_class("requests/for the agenda")
_KNOWN = STOP_WORDS | _OF_A_CALENDAR | _OF_BEING_BUSY | _FILLING
_OF_A_HEADING = _OF_A_CALENDAR | word_set("my for s please")
_ONLY_A_DAY = word_set("and what how about on in the then ok okay for morning afternoon evening night")
_ASKS = (
    r"\?|^(?:\w+,? ){0,3}?(?:wh?[ao]ts?|which|who|whos|wh?en|hows?|any\w*|owt|much|tell|show|list|read|give me|run me"
    rf"|walk me|check|remind me)\b|^(?:{COURTESY},? )*(?:am|is|are|do|did|have|has|got any\w*|will"
    r"|can|could|would)\b|\b(?:am i|do i|have i|got anything|or not)\b"
)
_PLAINLY_THE_CALENDAR = (
    r"\b(?:(?:on|in|is|does) (?:my|our) (?:calendar|diary|agenda|schedule|planner)|(?:on|in) the (?:calendar|diary)"
    r"|(?:am i|are we) (?:free|busy|booked|available|doing anything|having anything)|how (?:packed|busy|full) (?:is|am)"
    r"|(?:i|we|anything|something|owt) (?:have |got |have got )?(?:lined up|planned|scheduled|booked|coming up)"
    r"|(?:do|have) (?:i|we) (?:have|got) (?:anything|something|plans|much) (?:on|planned|booked|¤)"
    r"|(?:do|have) (?:i|we) (?:have|got) (?:an?|any) \w+ (?:on )?¤|(?:what|which) (?:\w+ )?(?:appointments|meetings))"
)
_WANTS_MORE = (
    r"\b(?:should(?! know| remember)|shall|suggest|recommend|write|draft|make|create|help|add|put|cancel|delete"
    r"|forget|move|why|weather"
    r"|how (?:do|to|can)|what (?:can|could|to)|(?:what|which) (?:day|date|time|month|year) (?:is|was|will)|on about"
    r"|to do (?:about|with)|have to(?! do ¤)|free to|can (?:i|we)|did (?:i|we) (?!have)"
    r"|you (?:doing|have|got|free|busy|up to|like)|your|(?:is|was) it ¤)\b"
)
_MY_STRETCH = (
    rf"\b(?:my|our|the) (?:(?P<weekend>{WEEKEND})|(?P<week>{WEEK})|(?P<month>month)|(?P<day>day))\b(?! of| after)"
)
_AN_AFTERTHOUGHT = r",? (?:or (?:can|am|do|shall|should) (?:i|we)|so (?:that )?(?:i|we)|because|cos) .*"


@dataclass(frozen=True)
class AgendaQuestion:
    days: tuple[Days, ...] = ()
    """Empty for whatever is coming."""


def read_agenda_question(text: str, now: datetime, *, following: bool = False) -> AgendaQuestion | None:
    """A question that names nothing but a time and being busy, or that plainly names the calendar.

    When it is `following` another, a day by itself is one too: "and Friday?".
    """
    if len(text) > _LONGEST_QUESTION:
        return None
    low = pattern(r"\bbetween now and\b").sub("until", pattern(_AN_AFTERTHOUGHT).sub("", lowered(text).strip()))
    timing = find_timing(low, expected=True)
    rest = low
    for start, end in reversed(timing.places()):
        rest = f"{rest[:start]} ¤ {rest[end:]}"
    stretch = pattern(_MY_STRETCH).search(rest)
    rest = spell_out(pattern(_MY_STRETCH).sub(" ¤ ", rest))
    said = [word for word in words(rest) if not word.isdigit()]
    if following and timing.days and _ONLY_A_DAY.issuperset(said):
        return AgendaQuestion(days) if (days := _days_asked(low, list(timing.days), now)) else None
    if timing.series or not (_asks_only_to_see(said, rest) and _is_of_the_calendar(said, rest, stretch)):
        return None
    days = _days_asked(low, list(timing.days), now) or (_stretch(stretch, now.date()) if stretch else ())
    if "¤" in rest and not days:
        # A time with no day is today's, and a day that does not exist is not answered for.
        return None if timing.days else AgendaQuestion((Days(now.date(), now.date()),))
    return AgendaQuestion(days)


def _asks_only_to_see(said: list[str], rest: str) -> bool:
    only_a_heading = said not in ([], ["booked"], ["due"]) and _OF_A_HEADING.issuperset(said)
    return bool(only_a_heading or pattern(_ASKS).search(rest)) and not pattern(_WANTS_MORE).search(rest)


def _is_of_the_calendar(said: list[str], rest: str, stretch: re.Match[str] | None) -> bool:
    if unknown := [word for word in said if word not in _KNOWN]:
        return len(unknown) <= 3 and "¤" in rest and bool(pattern(_PLAINLY_THE_CALENDAR).search(rest))
    if "¤" not in rest:
        return _asks_what_is_coming(said, rest) and not {"week", "weekend", "month"} & set(said)
    busy = (_OF_A_CALENDAR | _OF_BEING_BUSY).intersection(said) or pattern(r"\bis there\b|\bto do ¤").search(rest)
    my_week = stretch and rest.startswith(("how is", "tell me about")) and not stretch[0].startswith("the")
    return bool(busy or my_week) and not pattern(r"\b(?:it|that|this|he|she|they|them)\b(?! like| ¤)").search(rest)


def _asks_what_is_coming(said: list[str], rest: str) -> bool:
    if pattern(r"\b(?:it|that|this|an?|he|she|they|when|where|who|mean)\b").search(rest):
        return bool(pattern(r"\bnext (?:busy|thing)\b").search(rest))
    mine = any(word in said for word in ("my", "i", "we", "our", "any", "anything", "upcoming")) or len(said) == 1
    named = mine and any(word in _OF_A_CALENDAR - {"appointment", "appt", "engagement"} for word in said)
    return named or bool(
        pattern(r"\bcoming? up\b|\b(?:got|have) (?:going )?on\W*\Z|horizon|\bwhat is (?:due|on)\W*\Z").search(rest)
    )


def _stretch(found: re.Match[str], today: date) -> tuple[Days, ...]:
    if found["weekend"]:
        sunday = today + timedelta(6 - today.weekday())
        return (Days(max(today, sunday - timedelta(1)), sunday),)
    return (Days(today, today + timedelta(6 if found["week"] else 30 if found["month"] else 0)),)


def _days_asked(text: str, named: list[DayWords], now: datetime) -> tuple[Days, ...]:
    """Where two readings are likely, both: an answer can afford that, as a save cannot."""
    today, found = now.date(), list[Days]()
    for mention in named:
        back = tense.looks_back(text, mention.start, mention.end)
        if (meant := mention.meant(standpoint(now, back=back))) is None:
            continue
        first, last = meant.first, meant.last
        if follows(r"week (?:of|beginning|commencing|starting)", text, mention.start):
            last = first + timedelta(6)
        elif not back and follows(r"until|till|til|before|by|up to|(?<!me\s)through", text, mention.start):
            first = min(today, first)
        elif back and follows("since", text, mention.start):
            last = today
        elif first <= today <= last and not back and not mention.is_span:
            # Late in the week, "this week" looks past Sunday.
            this_week = mention.part("unit") in ("week", "wk") and not mention.part("part") and today.weekday() > 3
            first, last = today, today + timedelta(6) if this_week else last
        found.append(Days(first, last))
        if meant.other and (back or meant.other >= today):
            found.append(Days(meant.other, meant.other + (meant.last - meant.first)))
    return tuple(sorted(set(found)))


def read_span(text: str, now: datetime) -> tuple[Days, ...]:
    """The argument of /agenda: any way of naming days, or a length such as "3 weeks"."""
    low = " ".join(lowered(text[:_LONGEST_QUESTION]).split())
    low = f"{low} days" if low.isdigit() and len(low) < 4 else low
    if pattern(r"(?:\w+ )?(?:day|week|month|year)s").fullmatch(low) and not low.startswith(("next", "last", "coming")):
        low = f"next {low}"
    if stretch := pattern(_MY_STRETCH).fullmatch(f"my {low}"):
        return _stretch(stretch, now.date())
    if low.isdigit() and 1900 < int(low) < 2200:
        return (Days(date(int(low), 1, 1), date(int(low), 12, 31)),)
    low = "next 12 months" if low == "year" else low
    if days := _days_asked(low, mentions.find(low, expected=True), now):
        return days
    raise ValueError(f"{text[:60]!r} is not a day or a span that I can read: try tomorrow, next week, March or all")


def days_named(text: str, now: datetime, longest: int | None = _MOST_DAYS_FOR_A_PROMPT) -> list[Days]:
    """The days whose plans bear on a request. A long text that is pasted in names none."""
    low = lowered(text) if len(text) <= _LONGEST_REQUEST else ""
    if low and not is_english(text):
        said = in_english(text)
        low = said.occasion or ", ".join(said.days)
    named = [mention for mention in mentions.find(low) if mention.form.name != "distance" or not mention.part("ago")]
    days = _days_asked(low, named, now)
    if not days and (stretch := pattern(_MY_STRETCH).search(low)) and not stretch[0].startswith("the"):
        days = _stretch(stretch, now.date())
    return [span for span in days if longest is None or span.length <= longest]


def names_the_plan(request: str, plan: str) -> bool:
    """Whether they share a word that is not of time. Today's "tomorrow" does not ask for last spring's."""
    shared = set(naming.telling_words(request)) & set(naming.telling_words(plan))
    return not shared <= set(stems([*STOP_WORDS, "need"]))


def days_searched(text: str, covered: tuple[date, date], today: date) -> tuple[tuple[Days, ...], set[str]]:
    """The days that a search of an archive names, and the words that name them.

    A date with no year is looked for in every year that is `covered`. One outside it is something spoken of.
    """
    low = lowered(text[:_LONGEST_REQUEST])
    years = [int(year) for year in pattern(r"\b(?:19|20)\d\d\b").findall(low)]
    found, written = list[Days](), list[str]()
    for mention in mentions.find(low, expected=True):
        if _is_a_name(mention, low) or not (mention.names_its_month or _counts_from_today(mention)):
            continue
        readings = _readings(mention, years, covered, today)
        years = years if any(readings) or not mention.names_its_year else []
        for meant in filter(None, readings):
            found += [Days(meant.first, meant.last), *([Days(meant.other, meant.other)] if meant.other else [])]
            written.append(low[mention.start : mention.end])
    found = found or [Days(date(year, 1, 1), date(year, 12, 31)) for year in years]
    within = (days for days in found if days.first <= covered[1] and (covered[0] - days.last).days < 31)
    kept = tuple(dict.fromkeys(within))
    return kept, set(words(" ".join([*written, *map(str, years)]))) if kept else set()


def _readings(mention: DayWords, years: list[int], covered: tuple[date, date], today: date) -> list[Meant | None]:
    if mention.names_its_month:
        ends = [date(year, 12, 31) for year in years[-1:] or range(covered[0].year, covered[1].year + 1)]
        return [mention.meant(Standpoint(end, back=True)) for end in ends]
    return [_loosely(mention, today)] if not years and mention.part("shift") != "the" else []


def _counts_from_today(mention: DayWords) -> bool:
    return bool(mention.form.name in ("near", "period", "stretch") or mention.part("ago") or mention.part("shift"))


def _is_a_name(mention: DayWords, text: str) -> bool:
    """ "What did June say?" names a person."""
    could_be = mention.form.name == "month" and mention.found[0] in ("may", "march", "april", "june", "august")
    return could_be and not follows("in|of|during|since|from|and|between|before|after", text, mention.start)


def _loosely(mention: DayWords, today: date) -> Meant | None:
    """Looking back, people are rough about where a week or a month began."""
    meant = mention.meant(Standpoint(today, back=True))
    unit, shift = mention.part("unit"), mention.part("shift")
    ago = {("this", "week"): (7, 0), ("last", "week"): (14, 1), ("this", "month"): (31, 0), ("last", "month"): (62, 7)}
    if rough := ago.get((shift or "", unit or "")):
        return Meant(today - timedelta(rough[0]), today - timedelta(rough[1]))
    if meant and mention.part("ago") and (unit or "").startswith("w"):
        return Meant(meant.first - timedelta(4), meant.last + timedelta(4))
    return meant
