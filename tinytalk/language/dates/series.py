"""A whole series: its days and times, with its start, its end and its exceptions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import filterfalse
from re import Match

from tinytalk.domain.repeat import WEEKDAY_CODES, Repeat
from tinytalk.domain.when import When
from tinytalk.language.dates import repeats, tense
from tinytalk.language.dates.clock import Clock
from tinytalk.language.dates.days import Meant, step
from tinytalk.language.dates.mentions import DayWords
from tinytalk.language.dates.names import COUNT, follows, month_number, number, pattern, word_before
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
    rf"|\bfor (?:\w+ ){{1,3}}(?!min|hour){UNIT}\b|(?<=[¤·]),? \(?(?:[x×] ?\d+|\d+ ?[x×])(?![\w×])"
    rf"|\bfor (?:the next|another) {COUNT}\b"
)


@dataclass
class _Bounds:
    """Where a series starts and ends."""

    lasts: Match[str] | None
    so_many: Match[str] | None
    start: date | None = None
    until: date | None = None
    vague: bool = False
    """The start names no one day, as "in May" does not."""
    first_hour: time | None = None
    """Of "every 4 hours". The hours before it begin on the next day."""

    def first_day(self, repeat: Repeat, start: date, clock: Clock | None, said: datetime | None) -> date | None:
        counted = self.lasts or self.so_many
        if said is None and (counted or repeat.part("INTERVAL")):
            return None
        # A course that is counted loses no dose to an hour that has already gone.
        if self.first_hour and clock:
            start += timedelta(clock.at < self.first_hour)
        elif counted and not self.start and said and clock and clock.at < said.time():
            start = max(start, said.date() + timedelta(1))
        return Repeat(repeat.rule).having(INTERVAL="").next_day(start, start)

    def ended(self, repeat: Repeat, first: date) -> Repeat:
        if self.so_many:
            return repeat.counted(first, number(self.so_many["count"]))
        length = step(number(self.lasts["count"] or "1"), self.lasts["unit"]) if self.lasts else None
        return replace(repeat, until=self.until if length is None else first + length - timedelta(1))


def is_recurring(timing: TimeWords) -> bool:
    return bool(timing.series or _implied(timing))


def read(timing: TimeWords, said: datetime | None, *, wanted: bool) -> list[When]:
    """A daily routine with no time and no end is no plan, unless it is `wanted` as one."""
    bounds = _Bounds(pattern(_LASTS).search(timing.text), pattern(_SO_MANY).search(timing.rest()))
    timing = replace(timing, days=_outside(timing.days, bounds.lasts))
    paces, (timing, left_out) = _implied(timing), _exceptions(timing.without(bounds.lasts, bounds.so_many))
    paces = [one for one in timing.series if one not in left_out] or paces
    if not paces or tense.has_ended(timing.rest(), paces[0].start, yearly=paces[0].repeat.part("FREQ") == "YEARLY"):
        return []
    timing, named = _take_bounds(bounds, timing, [m for m in timing.days if m not in left_out], said)
    if paces[0].hours and (wanted or timing.clocks):
        timing = _through_the_day(timing, paces[0], bounds, said)
    found: list[When] = []
    for repeat, start, clocks in _rules(timing, paces, named, bounds, said):
        if repeat.part("FREQ") == "DAILY" and not any((clocks, wanted, bounds.lasts, bounds.until)):
            continue
        for place in left_out:
            repeat = _without(repeat, place, timing, said)
        for clock in clocks or (None,):
            if (first := bounds.first_day(repeat, start, clock, said)) is None:
                raise timing.unread(paces[0].start, paces[0].end)
            found.append(timed(When(first=first, last=first, repeat=bounds.ended(repeat, first)), clock))
    if found:
        _count_the_times(timing, paces, found, bounds.so_many, wanted)
        timing.refuse_leftovers(_NARROWS if wanted else rf"{_NARROWS}|\b{NEGATION}\b[^,;]*?[¤·]+")
    return found


def _through_the_day(timing: TimeWords, pace: Series, bounds: _Bounds, said: datetime | None) -> TimeWords:
    """ "Every 4 hours" is a daily series for each hour, counted from the time that is given, or else from now."""
    ends_at_an_hour = any(follows(_ENDS, timing.text, one.start) for one in timing.clocks)
    if timing.clocks[1:] or ends_at_an_hour or pattern(r"\b(?:hour|hr|min)").search(timing.rest()) or not said:
        raise timing.unread(pace.start, pace.end)
    first = timing.clocks[0] if timing.clocks else Clock(pace.start, pace.end, time(said.hour, said.minute))
    start = datetime.combine(said.date(), first.at)
    length = (datetime.combine(said.date(), first.ends_at or first.at) - start).seconds or 24 * 3600 - 1
    if (24 % pace.hours and not first.ends_at) or (bounds.start and not timing.clocks):
        raise timing.unread(pace.start, pace.end)
    bounds.first_hour = first.at
    moments = (start + timedelta(seconds=after) for after in range(0, length + 1, pace.hours * 3600))
    return replace(timing, clocks=[replace(first, at=moment.time(), ends_at=None) for moment in moments])


def _outside(days: Sequence[DayWords], lasts: Match[str] | None) -> list[DayWords]:
    return [m for m in days if not (lasts and lasts.start() < m.start < lasts.end())]


def _implied(timing: TimeWords) -> list[Series]:
    """A birthday comes every year, what one usually does on a Tuesday every week, and a course every day."""
    text, reminds = timing.text, bool(pattern(tense.REMIND).search(timing.text))
    days = _outside(timing.days, lasts := pattern(_LASTS).search(text))
    course = [Series(0, 0, Repeat("FREQ=DAILY"))] if _is_a_course(timing, days, lasts, reminds=reminds) else []
    if not days or (course and not any(map(_is_any_week, days))):
        return course
    first = days[0]
    usual = word_before(text, first.start) == "every" or pattern(r"\b(?:usually|always)\b").search(text)
    yearly = pattern(_ANNIVERSARY).search(text) or (first.names_its_month and usual and not first.names_its_year)
    if yearly and not first.is_span and not reminds:
        return [Series(first.start, first.end, Repeat("FREQ=YEARLY"))]
    return [Series(first.start, first.end, Repeat("FREQ=WEEKLY"))] if _is_weekly(first, text, reminds) else course


def _is_a_course(timing: TimeWords, days: Sequence[DayWords], lasts: Match[str] | None, *, reminds: bool) -> bool:
    """It has times, and days only to say when it starts and ends."""
    only_bounds = all(m.is_span or follows(f"{_BEGINS}|{UNTIL}", timing.text, m.start) for m in days)
    ends = any(m.is_span or follows(UNTIL, timing.text, m.start) for m in days) or (lasts and lasts["unit"] != "night")
    return bool(timing.clocks and ends and only_bounds and (reminds or not days or timing.clocks[1:]))


def _is_weekly(day: DayWords, text: str, reminds: bool) -> bool:
    working_week = pattern(r"mon\w*\W+(?:\w+ )?fri\w*").fullmatch(text, day.start, day.end)
    just_once = word_before(text, day.start) == "until" or pattern(r"\b(?:this|next) week\b").search(text)
    habit = _is_any_week(day) and tense.is_a_habit(text) and not just_once
    return habit or bool(working_week and (reminds or not tense.shows_intent(text)))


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


def _take_bounds(
    bounds: _Bounds, timing: TimeWords, days: Sequence[DayWords], said: datetime | None
) -> tuple[TimeWords, list[DayWords]]:
    """Fills in the start and the end, and returns the days that are neither."""
    others = list[DayWords]()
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
    return timing, others


def _rules(
    timing: TimeWords, paces: Sequence[Series], named: Sequence[DayWords], bounds: _Bounds, said: datetime | None
) -> Iterator[tuple[Repeat, date, Sequence[Clock]]]:
    """Each rule, the day from which it counts, and its times. "Every 2 weeks" takes its days from those beside it."""
    since, exact = bounds.start or standpoint(said).today, list(filter(_is_exact, paces))
    pace = next(filterfalse(_is_exact, paces), paces[0])
    how_often, every = pace.repeat.part("FREQ"), pace.repeat.part("INTERVAL")
    if not (exact or named):
        yield from ((repeat, since, timing.clocks) for repeat in _by_itself(pace, bounds, since, timing))
    for places, clocks in timing.with_their_clocks([*exact, *named]):
        weekly = list[str]()
        for place in places:
            if isinstance(place, Series):
                yield _at_the_pace(place.repeat, pace, timing), since, clocks
            elif _is_any_week(place) and how_often in ("DAILY", "WEEKLY"):
                weekly.append(timing.text[place.start : place.end])
            elif place.form.name == "nth weekday":
                yield _every_year_on(place, pace, timing), since, clocks
            elif exact or how_often == "DAILY" or (_is_any_week(place) and how_often == "MONTHLY"):
                raise timing.unread(place.start, place.end)
            elif day := _one_day(place, said):
                yield _on(pace.repeat, day), bounds.start or (day if every or how_often != "YEARLY" else since), clocks
        if weekly:
            yield Repeat("FREQ=WEEKLY").having(BYDAY=repeats.weekdays(", ".join(weekly)), INTERVAL=every), since, clocks


def _every_year_on(day: DayWords, pace: Series, timing: TimeWords) -> Repeat:
    """ "The first Monday in May" falls on another date each year."""
    if pace.repeat.rule != "FREQ=YEARLY":
        raise timing.unread(day.start, day.end)
    nth = -1 if day.found["nth"] == "last" else number(day.found["nth"])
    return pace.repeat.having(BYMONTH=month_number(day.found["month"]), BYDAY=f"{nth}{repeats.weekdays(day.found[0])}")


def _is_exact(pace: Series) -> bool:
    return bool(pace.repeat.part("BYDAY") or pace.repeat.part("BYMONTHDAY"))


def _by_itself(pace: Series, bounds: _Bounds, since: date, timing: TimeWords) -> list[Repeat]:
    """With no days beside it, "every month" falls on the day on which it starts."""
    if not pace.repeat.names_its_days:
        if not bounds.start:
            return []
        if bounds.vague or (bounds.until and pace.repeat.part("FREQ") == "YEARLY"):
            raise timing.unread(pace.start, pace.end)
    return [_on(pace.repeat, since)]


def _at_the_pace(days: Repeat, pace: Series, timing: TimeWords) -> Repeat:
    how_often, every = pace.repeat.part("FREQ"), "" if _is_exact(pace) else pace.repeat.part("INTERVAL")
    if days.part("FREQ") != how_often and (every or how_often != "DAILY") and not _is_exact(pace):
        raise timing.unread(pace.start, pace.end)
    return days.having(INTERVAL=days.part("INTERVAL") or every)


def _one_day(mention: DayWords, said: datetime | None) -> date | None:
    meant = mention.meant(standpoint(said))
    return meant.first if meant and not meant.vague and (said or mention.part("day")) else None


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


def _count_the_times(
    timing: TimeWords, paces: Sequence[Series], found: Sequence[When], so_many: Match[str] | None, wanted: bool
) -> None:
    """ "Twice a day at 8am" has lost a dose, and so has a reminder that gives no hours."""
    if so_many and len(found) > 1:
        raise timing.unread(*so_many.span())
    for pace in paces:
        if pace.repeat.part("FREQ") == "DAILY":
            given = len({one.at for one in found}) if found[0].at or wanted else pace.times
        else:
            rules = {one.repeat for one in found if one.repeat}
            given = sum(len((rule.part("BYDAY") or rule.part("BYMONTHDAY")).split(",")) for rule in rules)
        if pace.times not in (None, given):
            raise timing.unread(pace.start, pace.end)
