"""The dates of a statement, resolved from the moment at which it was said: all of them, or none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import chain
from re import Match
from zoneinfo import ZoneInfo

from tinytalk.domain.when import Bearing, When
from tinytalk.language.clauses import between_pauses
from tinytalk.language.dates import clock, mentions, series, tense
from tinytalk.language.dates.clock import DURATION, SOON, Clock
from tinytalk.language.dates.days import Meant, Standpoint, step
from tinytalk.language.dates.mentions import DayWords
from tinytalk.language.dates.names import COUNT, follows, lowered, number, pattern
from tinytalk.language.dates.timing import (
    LONGEST_DATED,
    NOT_THE_DAY,
    UNTIL,
    Place,
    TimeWords,
    UnreadError,
    find_timing,
    standpoint,
    timed,
)
from tinytalk.language.languages import is_english
from tinytalk.language.sentences import sentence_spans

OFFSET = (
    rf"\b(?:(?P<count>{COUNT}|the(?= day| night| evening)) (?P<unit>day|night|evening|week|fortnight|month)s?"
    rf"|(?P<hours>{DURATION})) (?P<way>before|ahead of|prior to|after)\b"
)
_MOST_IN_A_SENTENCE = 24
"""With more days and times than this, it is a table or a log."""
_LASTING = (
    r"\b(?:allergic|allergy|intolerant|vegan|vegetarian|diabetic|coeliac|my name|(?:is|are|'s) called|lives? in"
    r"|works? (?:at|as|for)|years old|i (?:have|own) (?:a|two|three) (?:dog|cat|son|daughter|kid|child))"
)
_BUT_FOR = r"\b(?:except|apart from|excluding|other than|but not)\b(?: [\w¤]+){1,3}"
_LASTS = rf"\bfor (?P<count>{COUNT}) (?P<unit>day|night|week|fortnight|month)s?\b"
_STILL_GOES_ON = (
    r" ?(?:[-–—]+|to|until|through) ?(?:(?:(?:the )?present(?: day)?|now|current(?:ly)?|date|ongoing)(?! [a-z])\b|\))"
)
_THE_TASK = r" (?:to|that|about)\b|:"
NO_DAY_YET = r"(?:some ?time|some point|some day|any ?time|soon|shortly|not long) after"
_QUOTED = r'(?m)(?<=\s)"[^"]*\s[^"]*"|^\s*>.*'
# The stop in "Dec. 4" ends no sentence, and nor does the one before "Except on Sundays" or "Remind me".
_NO_STOP = (
    r"(?<=\b[a-z]{3})\.(?= \d)|(?<=\bsept)\.|(?<=\d\s[ap]\.m)\."
    r"|\.(?= (?:except|apart from|but not|not on|until|starting|for \w+ (?:day|week|month)s)\b)"
    rf"|[.!](?= (?:\w+ ){{0,3}}{tense.ASKS_TO_BE_REMINDED})"
)


def read_when(text: str, said: datetime | None, *, expected: bool = False) -> When | None:
    """Without `said`, only what does not depend on it: a date with its year, or a recurrence.

    `expected` is for words that are known to be a date and nothing else.
    """
    try:
        return read_whole(text, said, expected=expected)
    except UnreadError:
        return None


def read_whole(text: str, said: datetime | None, *, expected: bool = False) -> When | None:
    """The same, but words about time that are left over raise `UnreadError`."""
    if len(text) > LONGEST_DATED or (said and not 1900 < said.year < 2190):
        return None
    low = lowered(text)
    if not (expected or mentions.cues(low)):
        return None
    # "April" is German too, and the words round it are not read.
    if not (expected or is_english(text) or pattern(rf"\d{{4}}-\d\d-\d\d|{tense.REMIND}").search(low)):
        return None
    # What is quoted, or pasted below a reminder, is not the person's plan.
    reminds = pattern(tense.REMIND).search(low.partition("\n")[0])
    low = pattern(_QUOTED).sub("~", low.partition("\n")[0] if reminds else low)
    spans, found = sentence_spans(pattern(_NO_STOP).sub("\0", low)), list[When]()
    for start, end in spans:
        found += [] if found and reminds else _of_sentence(low[start:end], said, expected)
    if not found:
        return None
    first, *rest = sorted(dict.fromkeys(found), key=lambda when: when.bearing is Bearing.RECORD)
    aside = first.aside or len(spans) > len(found) or _also_says_what_lasts(low)
    return replace(first, aside=aside, also=tuple(rest))


def _also_says_what_lasts(low: str) -> bool:
    clauses = between_pauses(low, also=r":|\bwho\b")
    return any(pattern(_LASTING).search(clause) and not mentions.find(clause) for clause in clauses)


def _of_sentence(text: str, said: datetime | None, expected: bool) -> list[When]:
    timing = find_timing(text, expected=expected)
    if len(timing.places()) > _MOST_IN_A_SENTENCE:
        return []
    # A series takes every day and hour near it as its own, so a plan that shares its sentence is read apart.
    if len(plans := timing.plans()) > 1 and series.is_recurring(timing):
        apart = [_of_plan(find_timing(text[a:b], expected=expected), said, expected) for a, b in plans]
        if all(apart):
            return list(chain.from_iterable(apart))
    return _of_plan(timing, said, expected)


def _of_plan(timing: TimeWords, said: datetime | None, expected: bool) -> list[When]:
    if reminds := pattern(tense.REMIND).search(timing.text):
        timing = _when_to_ring(_without_the_reason(timing, reminds), reminds.end())
    elif not expected and not timing.clocks and tense.is_a_taste(timing.text):
        timing = replace(timing, series=(), days=[m for m in timing.days if not _could_be_any(m)])
    wanted = expected or bool(reminds)
    if series.is_recurring(timing):
        return series.read(timing, said, wanted=wanted)
    days = [m for m in timing.days if not follows(f"{NOT_THE_DAY}|{NO_DAY_YET}", timing.text, m.start)]
    offset, lasts = _offset(timing.rest(), reminds=bool(reminds)), pattern(_LASTS).search(timing.rest())
    if days:
        found = list(_on_days(replace(timing, days=days), said, wanted, lasts=lasts, offset=offset))
    else:
        found = list(_within_a_day(timing, said, wanted)) if said else []
    if reminds or any(when.bearing is not Bearing.RECORD for when in found):
        several = found[1:] or any(when.first < when.last and not when.vague for when in found)
        timing.without(offset).refuse_leftovers(_BUT_FOR if several else "(?!)")
    return found


def _offset(rest: str, *, reminds: bool) -> Match[str] | None:
    """A reminder may name the thing first: "a week before my passport runs out on 3 May"."""
    found = pattern(OFFSET).search(rest)
    if found and _counts_from_the_reason(found):
        return found
    return found if found and pattern(r"(?:(?! to )[^¤])*¤" if reminds else " ¤").match(rest, found.end()) else None


def _counts_from_the_reason(offset: Match[str]) -> bool:
    """As in "the exam is on Friday, remind me the day before"."""
    rest = offset.string
    asks = follows(tense.ASKS_TO_BE_REMINDED, rest, offset.start())
    alone = pattern(r"(?: at ·+| please)*(?: to |\W*\Z)").match(rest, offset.end())
    return bool(asks and alone) and len(pattern("¤+").findall(rest, 0, offset.start())) == 1


def _without_the_reason(timing: TimeWords, asks: Match[str]) -> TimeWords:
    """In "the party is on Friday at 7, remind me tomorrow", Friday is only the reason."""
    reason = pattern(r"[,.;!-] | so ").search(timing.rest(), 0, asks.start())
    if timing.series or not reason:
        return timing
    task = pattern(_THE_TASK).search(timing.rest(), asks.end())
    asked_for = range(asks.end(), task.start() if task else len(timing.text))
    days = [one for one in timing.days if one.start in asked_for]
    clocks = [one for one in timing.clocks if one.start in asked_for]
    if days:
        return replace(timing, days=days, clocks=clocks)
    return replace(timing, clocks=clocks or timing.clocks)


def _when_to_ring(timing: TimeWords, asked: int) -> TimeWords:
    """In "remind me tomorrow to book a table for Friday", Friday is part of what is to be done."""
    text, task = timing.text, pattern(_THE_TASK).search(timing.rest(), asked)
    cut = task.start() if task else len(text)
    has_a_day, has_a_time = any(one.start < cut for one in timing.days), any(one.start < cut for one in timing.clocks)

    def rings(one: Place | Clock, already: bool) -> bool:
        if one.start < cut or follows(r"and(?: again| then)?(?: on| at)?", text, one.start):
            return True
        return not (already or (timing.places()[0][0] < cut and follows("for|about|the", text, one.start)))

    if _rings_soon(timing, cut, otherwise_timed=has_a_day or has_a_time):
        kept = replace(timing, series=[one for one in timing.series if one.start < cut], days=(), clocks=())
        return replace(kept, taken=((cut, len(text)),))
    just_once = has_a_day and not pattern(r"\b(?:from|starting|until)\b").search(text, 0, cut)
    repeats = [one for one in timing.series if rings(one, just_once)]
    days = [one for one in timing.days if rings(one, has_a_day and not repeats)]
    clocks = [one for one in timing.clocks if rings(one, has_a_time or len(days) < len(timing.days))]
    kept = TimeWords(text, days, repeats, clocks, ((cut, len(text)),) if has_a_day and not repeats else ())
    return kept if clocks else replace(kept, clocks=clock.parts_of_the_day(text, kept.rest()))


def _rings_soon(timing: TimeWords, task: int, *, otherwise_timed: bool) -> bool:
    """ "In an hour" is when to ring if it stands before the task, or if nothing else says when."""
    soon = pattern(SOON).search(timing.text)
    return soon is not None and (soon.start() < task or not (timing.series or otherwise_timed))


def _could_be_any(mention: DayWords) -> bool:
    """Whether the same words could mean such days in general."""
    general = mention.form.name in ("weekday", "month", "feast") and not mention.part("shift")
    weekend = mention.form.name == "period" and mention.part("shift") == "the"
    return (general or weekend or mention.form.name in ("distance", "near")) and not mention.part("year")


def _on_days(
    timing: TimeWords, said: datetime | None, wanted: bool, *, lasts: Match[str] | None, offset: Match[str] | None
) -> Iterator[When]:
    text, previous = timing.text, None
    clocks_of = {place.start: clocks for places, clocks in timing.with_their_clocks(timing.days) for place in places}
    for mention in timing.days:
        if said is None and not mention.names_its_year:
            continue
        seen = standpoint(said, back=tense.looks_back(text, mention.start, mention.end))
        meant, clocks = _meant_after(previous, mention, seen, timing), clocks_of[mention.start]
        if not (wanted or _is_one_occasion(mention, meant, seen, text)):
            continue
        meant = _today_if_still_to_come(meant, mention, clocks, said, seen.today)
        shift = offset if offset and (offset.end() < mention.start or _counts_from_the_reason(offset)) else None
        when = _occasion(mention, meant, seen, timing.without(shift).rest(), lasts, anchored=said is not None)
        words = "" if mention.names_its_month or shift else " ".join(text[mention.start : mention.end].split())
        when, previous = replace(when, words=words, aside=_may_be_lasting(mention, timing)), when.first
        for found in clocks or (None,):
            yield _shifted(timed(when, found), shift, timing) if shift else timed(when, found)


def _today_if_still_to_come(
    meant: Meant, mention: DayWords, clocks: Sequence[Clock], said: datetime | None, today: date
) -> Meant:
    """ "Friday at 7", said on a Friday morning."""
    later_today = said and clocks and clocks[0].at > said.time()
    if later_today and meant.other == today and mention.form.name == "weekday":
        return Meant(today, today, other=meant.first)
    return meant


def _meant_after(previous: date | None, mention: DayWords, seen: Standpoint, timing: TimeWords) -> Meant:
    meant = mention.meant(seen)
    if meant and previous and meant.first < previous and _goes_on_from_the_last(mention, timing.text):
        meant = mention.meant(replace(seen, today=previous, back=False))
    if meant is None:
        raise timing.unread(mention.start, mention.end)
    return meant


def _shifted(when: When, offset: Match[str], timing: TimeWords) -> When:
    """ "A week before" it, or "an hour after"."""
    if when.vague or (offset["hours"] and when.at is None):
        raise timing.unread(*offset.span())
    by = clock.duration(offset["hours"]) if offset["hours"] else step(number(offset["count"]), offset["unit"])
    if offset["way"] == "after":
        moment = datetime.combine(when.last, when.ends_at or when.at or time()) + by
    else:
        moment = datetime.combine(when.first, when.at or time()) - by
    return When(first=moment.date(), last=moment.date(), at=when.at and moment.time(), zone=when.zone)


def _may_be_lasting(mention: DayWords, timing: TimeWords) -> bool:
    """Whether a habit or a piece of news is as likely as a plan: "office tue and thu", "PE is Monday now".

    Such a memory is dated, and is not left out of prompts afterwards, since losing a true fact is the worse mistake.
    """
    text, name = timing.text, mention.form.name
    if name in ("month", "feast") and len(mention.found[0].split()) == 1:
        return True
    if tense.shows_intent(text):
        return False
    if name == "weekday" and not mention.part("shift"):
        changed = pattern(r"\b(?:now|these days|this (?:season|term|year)|only)\b").search(text)
        return bool(changed) or mention.is_span or len(timing.days) > 1
    return bool(mention.part("today")) and not timing.clocks


def _goes_on_from_the_last(mention: DayWords, text: str) -> bool:
    """As in "flying on the 28th, back on the 27th"."""
    floats = mention.form.name in ("rank", "weekday") and not mention.part("shift")
    return floats and bool(follows(r"(?:back|home|return(?:s|ing)?|and)(?: on)?", text, mention.start))


def _is_a_spell_of_life(mention: DayWords, meant: Meant, today: date, text: str) -> bool:
    """As "since March 2024" and "two years ago" are."""
    name = mention.form.name
    since = name == "month" and follows("since", text, mention.start)
    if (since or pattern(_STILL_GOES_ON).match(text, mention.end)) and mention.names_its_year and meant.first <= today:
        return True
    return (mention.part("unit") in ("year", "years") and meant.vague) or (name == "stretch" and meant.first < today)


def _is_one_occasion(mention: DayWords, meant: Meant, seen: Standpoint, text: str) -> bool:
    name, part = mention.form.name, mention.part("part")
    if _is_a_spell_of_life(mention, meant, seen.today, text):
        return False
    if name == "distance" and not mention.part("ago"):
        return not seen.back and not pattern(r"\b(?:can|could|takes?|usually|always)\b").search(text)
    any_month = name == "month" and _could_be_any(mention) and not part
    if any_month or (name == "feast" and len(mention.found["feast"].split()) == 1):
        return seen.back or tense.shows_intent(text) or bool(follows(f"{UNTIL}|from|by", text, mention.start))
    if name == "period" and mention.part("shift") == "the" and not part:
        return seen.back or tense.shows_intent(text) or bool(mention.part("after_next"))
    return not (_could_be_any(mention) and name != "near" and tense.is_a_habit(text))


def _occasion(
    mention: DayWords, meant: Meant, seen: Standpoint, rest: str, lasts: Match[str] | None, *, anchored: bool
) -> When:
    first, last, vague = meant.first, meant.last, meant.vague
    negated = pattern(r"\bnot\b|n't\b").search(rest, 0, mention.start)
    bearing = Bearing.PLAN
    if (last < seen.today or (seen.back and first <= seen.today)) if anchored else seen.back:
        bearing = Bearing.RECORD
    elif anchored and follows(UNTIL, rest, mention.start) and not negated and not mention.is_span:
        first, vague = seen.today, False
    elif follows(r"(?<!look\s)(?<!looking\s)(?<!or\s)after", rest, mention.start) and not seen.back:
        first, last, vague = last + timedelta(1), last + timedelta(7), True
    elif lasts and first == last:
        last = max(first, first + step(number(lasts["count"]), lasts["unit"]) - timedelta(lasts["unit"] == "day"))
    elif not mention.is_span and tense.starts_something(rest, mention.start):
        bearing = Bearing.START
    vague = vague and not follows(r"all|all of|for|throughout", rest, mention.start)
    return When(first=first, last=last, bearing=bearing, vague=vague, other=meant.other)


def _within_a_day(timing: TimeWords, said: datetime, wanted: bool) -> Iterator[When]:
    """ "In two hours", or a reminder that gives only times."""
    text = timing.text
    if (soon := pattern(SOON).search(text)) and not (wanted and timing.clocks):
        if wanted or (tense.shows_intent(text) and not tense.looks_back(text, *soon.span())):
            moment = said.astimezone(UTC).replace(microsecond=0) + clock.duration(soon[0])
            yield When(first=moment.date(), last=moment.date(), at=moment.time(), zone="UTC", words=soon[0])
        return
    for found in timing.clocks if wanted else ():
        there = said.astimezone(ZoneInfo(found.zone)) if found.zone else said
        if found.guessed and found.at.hour < 12 and found.at < there.time() < found.at.replace(hour=found.at.hour + 12):
            found = replace(found, at=found.at.replace(hour=found.at.hour + 12))
        day = there.date() + timedelta(found.at < there.time())
        yield timed(When(first=day, last=day), found)
