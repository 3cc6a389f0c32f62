"""A whole series: its days and times, with its start, its end and its exceptions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from tinytalk.domain.repeat import WEEKDAY_CODES, Repeat
from tinytalk.domain.when import When
from tinytalk.language.dates import repeats, tense
from tinytalk.language.dates.clock import Clock
from tinytalk.language.dates.days import Meant, step
from tinytalk.language.dates.mentions import DayWords
from tinytalk.language.dates.names import COUNT, follows, number, pattern, word_before
from tinytalk.language.dates.repeats import Series
from tinytalk.language.dates.timing import UNIT, UNTIL, Place, TimeWords, are_listed, standpoint, timed
from tinytalk.language.negation import NEGATION

_ANNIVERSARY = (
    r"(?<!\d(?:st|nd|rd|th)\s)(?<!for\sher\s)(?<!for\shis\s)(?<!for\smy\s)"
    r"\b(?:birthday|bday|b-day|anniversary|name day)"
    r"(?:'?s\b|\s*+(?:[:,.!(-]|\Z|\d)| (?:is|falls|on|was|today|tomorrow|the|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct"
    r"|nov|dec))"
)
_EXCEPT = r"(?:except(?: for)?|apart from|excluding|other than|(?:but )?not|but|skip(?:ping)?)(?: on| in| from| over)?"
_BEGINS = r"(?:from|as of|since|(?:start|begin)\w*(?: on| in| from)?|(?:first|next)(?: \w+)?(?: is)?(?: on)?)"
_ENDS = rf"(?:{UNTIL}|(?:end|finish)\w*(?: on| in)?|(?:last|final) \w+(?: is)?(?: on)?)"
_LASTS = (
    rf"\bfor (?:the next |(?:the next |another )?(?P<count>{COUNT}) )(?P<unit>day|night|week|fortnight|month|year)s?\b"
)
_SO_MANY = rf"\b(?:for )?(?P<count>(?!an? ){COUNT}) (?:times|sessions|lessons|classes|doses)\b(?! (?:a|per)\b)"
_NARROWS = (
    r"\b(?:except|apart from|excluding|other than|but not|unless|skipping|until(?! further)|till|starting(?! (?:at )?·)"
    r"|during|when(?:ever)?|if)\b(?: [\w¤']+){1,3}|\bterm[-\s]?time\b"
    r"|\b(?:in|over|outside|through) (?:the )?(?:school )?(?:term|spring|summer|autumn|fall|winter|holidays)\b"
    rf"|\b(?!an? )(?:{COUNT}|few|other|alternat\w+|odd|even|most|some) (?:day|week|month|year)s?\b(?![-\s]old)"
    rf"|\bfor (?:\w+ ){{1,3}}(?!min|hour){UNIT}\b"
)


@dataclass
class _Bounds:
    """The days beside a series, by what each does to it."""

    start: date | None = None
    until: date | None = None
    vague: bool = False
    """The start names no one day, as "in May" does not."""


def is_recurring(timing: TimeWords) -> bool:
    return bool(timing.series or _implied(timing))


def read(timing: TimeWords, said: datetime | None, *, wanted: bool) -> list[When]:
    """A daily routine with no time and no end is no plan, unless it is `wanted` as one."""
    text = timing.text
    lasts, so_many = pattern(_LASTS).search(text), pattern(_SO_MANY).search(timing.rest())
    timing = replace(timing, days=[m for m in timing.days if not (lasts and lasts.start() < m.start < lasts.end())])
    paces, (timing, left_out) = _implied(timing), _exceptions(timing.without(lasts, so_many))
    paces = [one for one in timing.series if one not in left_out] or paces
    if not paces or tense.has_ended(timing.rest(), paces[0].start, yearly=paces[0].repeat.part("FREQ") == "YEARLY"):
        return []
    timing, bounds, named = _bounds(timing, [m for m in timing.days if m not in left_out], said)
    found: list[When] = []
    for repeat, start, clocks in _rules(timing, paces, named, bounds, said):
        if repeat.part("FREQ") == "DAILY" and not (clocks or wanted or lasts or bounds.until):
            continue
        for place in left_out:
            repeat = _without(repeat, place, timing, said)
        for clock in clocks or (None,):
            # A course that is counted loses no dose to an hour that has already gone.
            late = (lasts or so_many) and not bounds.start and said and clock and clock.at < said.time()
            since = max(start, said.date() + timedelta(1)) if said and late else start
            first = Repeat(repeat.rule).having(INTERVAL="").next_day(since, since)
            if first is None or (said is None and (repeat.part("INTERVAL") or lasts or so_many)):
                raise timing.unread(paces[0].start, paces[0].end)
            until = first + step(number(lasts["count"] or "1"), lasts["unit"]) - timedelta(1) if lasts else bounds.until
            ended = repeat.counted(first, number(so_many["count"])) if so_many else replace(repeat, until=until)
            found.append(timed(When(first=first, last=first, repeat=ended), clock))
    if so_many and len(found) > 1:
        raise timing.unread(*so_many.span())
    if found:
        _count_the_times(timing, paces, found)
        timing.refuse_leftovers(_NARROWS if wanted else rf"{_NARROWS}|\b{NEGATION}\b[^,;]*?[¤·]+")
    return found


def _implied(timing: TimeWords) -> list[Series]:
    """A birthday comes every year, what one usually does on a Tuesday every week, and a course every day."""
    text, reminds = timing.text, pattern(tense.REMIND).search(timing.text)
    lasts = pattern(_LASTS).search(timing.text)
    days = [m for m in timing.days if not (lasts and lasts.start() < m.start < lasts.end())]
    bounding = [m for m in days if m.is_span or follows(f"{_BEGINS}|{UNTIL}", text, m.start)]
    limited = (lasts and lasts["unit"] != "night") or any(m.is_span or follows(UNTIL, text, m.start) for m in days)
    daily = timing.clocks and limited and days == bounding and (reminds or not days or timing.clocks[1:])
    if not days or (daily and not any(map(_is_any_week, days))):
        return [Series(0, 0, Repeat("FREQ=DAILY"))] if daily else []
    first = days[0]
    usual = word_before(text, first.start) == "every" or pattern(r"\b(?:usually|always)\b").search(text)
    yearly = pattern(_ANNIVERSARY).search(text) or (first.names_its_month and usual and not first.names_its_year)
    if yearly and not first.is_span and not reminds:
        return [Series(first.start, first.end, Repeat("FREQ=YEARLY"))]
    working_week = pattern(r"mon\w*\W+(?:\w+ )?fri\w*").fullmatch(text, first.start, first.end)
    just_once = word_before(text, first.start) == "until" or pattern(r"\b(?:this|next) week\b").search(text)
    habit = _is_any_week(first) and tense.is_a_habit(text) and not just_once
    if habit or (working_week and (reminds or not tense.shows_intent(text))):
        return [Series(first.start, first.end, Repeat("FREQ=WEEKLY"))]
    return [Series(0, 0, Repeat("FREQ=DAILY"))] if daily else []


def _is_any_week(mention: DayWords) -> bool:
    ends = [mention, *([mention.through] if isinstance(mention.through, DayWords) else [])]
    return all(end.form.name == "weekday" and end.found[0] == end.found["weekday"] for end in ends)


def _exceptions(timing: TimeWords) -> tuple[TimeWords, list[Place]]:
    left_out: list[Place] = []
    for place in timing.dated():
        lead = follows(_EXCEPT, timing.text, place.start)
        if lead or (left_out and are_listed(timing.text, left_out[-1].end, place.start)):
            left_out.append(place)
            timing = timing.without(lead)
    return timing, left_out


def _meant(mention: DayWords, timing: TimeWords, said: datetime | None, since: date | None = None) -> Meant:
    seen = standpoint(said, back=tense.looks_back(timing.text, mention.start, mention.end))
    meant = mention.meant(replace(seen, today=max(since, seen.today)) if since and mention.names_its_month else seen)
    if meant is None or not (said or mention.names_its_year):
        raise timing.unread(mention.start, mention.end)
    return meant


def _bounds(
    timing: TimeWords, days: Sequence[DayWords], said: datetime | None
) -> tuple[TimeWords, _Bounds, list[DayWords]]:
    """The start and the end, and the days that are neither."""
    bounds, others = _Bounds(), list[DayWords]()
    for day in days:
        ends, begins = follows(_ENDS, timing.text, day.start), follows(_BEGINS, timing.text, day.start)
        throughout = day.is_span or follows("in|during|throughout|all", timing.text, day.start)
        if ends:
            bounds.until = _meant(day, timing, said, bounds.start).last
        elif (begins or throughout) and not (day.is_span and _is_any_week(day)):
            meant = _meant(day, timing, said)
            bounds.vague = meant.vague
            bounds.start, bounds.until = meant.first, meant.last if day.is_span or not begins else bounds.until
        else:
            others.append(day)
        timing = timing.without(ends or begins or follows("in|during", timing.text, day.start))
    return timing, bounds, others


def _rules(
    timing: TimeWords, paces: Sequence[Series], named: Sequence[DayWords], bounds: _Bounds, said: datetime | None
) -> Iterator[tuple[Repeat, date, Sequence[Clock]]]:
    """Each rule, the day from which it counts, and its times. "Every 2 weeks" takes its days from those beside it."""
    seen, start = standpoint(said), bounds.start
    exact = [one for one in paces if one.repeat.part("BYDAY") or one.repeat.part("BYMONTHDAY")]
    pace = next((one for one in paces if one not in exact), paces[0])
    how_often, every = pace.repeat.part("FREQ"), pace.repeat.part("INTERVAL")
    if not exact and not named and (start or pace.repeat.names_its_days):
        if not pace.repeat.names_its_days and (bounds.vague or (bounds.until and how_often == "YEARLY")):
            raise timing.unread(pace.start, pace.end)
        yield _on(pace.repeat, start or seen.today), start or seen.today, timing.clocks
    for places, clocks in timing.with_their_clocks([*exact, *named]):
        weekly = list[str]()
        for place in places:
            if isinstance(place, Series):
                if place.repeat.part("FREQ") != how_often and (every or how_often != "DAILY") and pace not in exact:
                    raise timing.unread(pace.start, pace.end)
                own = place.repeat.part("INTERVAL") or (every if pace not in exact else "")
                yield place.repeat.having(INTERVAL=own), start or seen.today, clocks
            elif _is_any_week(place) and how_often in ("DAILY", "WEEKLY"):
                weekly.append(timing.text[place.start : place.end])
            elif exact or how_often == "DAILY" or (_is_any_week(place) and how_often == "MONTHLY"):
                raise timing.unread(place.start, place.end)
            elif (meant := place.meant(seen)) and not meant.vague and (said or place.part("day")):
                since = meant.first if every or how_often != "YEARLY" else seen.today
                yield _on(pace.repeat, meant.first), start or since, clocks
        if weekly:
            days = repeats.weekdays(", ".join(weekly))
            yield Repeat("FREQ=WEEKLY").having(BYDAY=days, INTERVAL=every), start or seen.today, clocks


def _on(pace: Repeat, day: date) -> Repeat:
    repeat = pace.on(day)
    return repeats.on_days_of_the_month(repeat, [day.day]) if repeat.part("BYMONTHDAY") else repeat


def _without(repeat: Repeat, place: Place, timing: TimeWords, said: datetime | None) -> Repeat:
    """Less a weekday, a month, or some dates."""
    words, how_often = timing.text[place.start : place.end], repeat.part("FREQ")
    if isinstance(place, Series) or _is_any_week(place):
        days = (repeat.part("BYDAY") or ",".join(WEEKDAY_CODES)).split(",")
        kept = [day for day in days if day not in repeats.weekdays(words)]
        weekly = isinstance(place, DayWords) or place.repeat.having(BYDAY="").rule == "FREQ=WEEKLY"
        if not (kept and weekly and how_often in ("DAILY", "WEEKLY")):
            raise timing.unread(place.start, place.end)
        return repeat.having(BYDAY=",".join(kept))
    meant = _meant(place, timing, said)
    if place.form.name == "month" and words == place.part("month") and how_often != "YEARLY":
        months = repeat.part("BYMONTH").split(",") if repeat.part("BYMONTH") else map(str, range(1, 13))
        return repeat.having(BYMONTH=",".join(month for month in months if int(month) != meant.first.month))
    if (meant.last - meant.first).days > 366:
        raise timing.unread(place.start, place.end)
    skipped = (meant.first + timedelta(day) for day in range((meant.last - meant.first).days + 1))
    return replace(repeat, skipped=tuple(sorted({*repeat.skipped, *skipped})))


def _count_the_times(timing: TimeWords, paces: Sequence[Series], found: Sequence[When]) -> None:
    """ "Twice a day at 8am" has lost a dose."""
    for pace in paces:
        if pace.repeat.part("FREQ") == "DAILY":
            given = len({one.at for one in found}) if found[0].at else pace.times
        else:
            rules = {one.repeat for one in found if one.repeat}
            given = sum(len((rule.part("BYDAY") or rule.part("BYMONTHDAY")).split(",")) for rule in rules)
        if pace.times not in (None, given):
            raise timing.unread(pace.start, pace.end)
