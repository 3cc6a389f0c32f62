"""What a statement says about a series: that it has ended, that an occasion is off, or that something has moved."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from tinytalk.domain.when import Days
from tinytalk.language.dates import amending, repeats, tense
from tinytalk.language.dates.clock import Clock
from tinytalk.language.dates.mentions import DayWords
from tinytalk.language.dates.names import follows, lowered, pattern
from tinytalk.language.dates.timing import TimeWords, find_timing, standpoint

_LONGEST = 200
_OFF = (
    r"\b(?:cancel(?:l?ed)?|call(?:ed)? off|skip(?:ping)?|(?:is|are|'s) off|(?:is|are) ?n'?o?t (?:on|happening)"
    r"|(?:there(?: is|'s) |\A)no(?! wait|,| more| longer))\b"
)
_ONCE = r"\b(?:only|just|for once|this (?:once|time))\b"
_FOR_GOOD = r"\b(?:from now on|for good|permanently)\b"
_CORRECTS = r"\b(?:now|actually|sorry|meant)\b"
_OPEN_ENDED = r"\b(?:until|starting|after|before|from (?:next|this))\b"


@dataclass(frozen=True)
class Ended:
    about: frozenset[str]
    weekdays: str
    """As BYDAY spells them, if it names any."""


@dataclass(frozen=True)
class Changed:
    """The whole series has another day or time."""

    about: frozenset[str]


@dataclass(frozen=True)
class Off:
    about: frozenset[str]
    days: tuple[Days, ...]
    clock: Clock | None


@dataclass(frozen=True)
class Moved:
    about: frozenset[str]
    days: tuple[Days, ...]
    """Where the occasion was, if it says."""
    to: date | None
    clock: Clock | None
    once: bool
    """It is plainly about one occasion, as "moved to Friday" is not."""


News = Ended | Changed | Off | Moved


def read_news(text: str, now: datetime) -> News | None:
    """`about` is every other word, so a denial or a doubt makes it name no plan."""
    said = lowered(text) if len(text) <= _LONGEST and "?" not in text and "\n" not in text.strip() else ""
    off = pattern(_OFF).search(said)
    marked = off or pattern(tense.ENDED).search(said)
    if not (marked or pattern(amending.MOVES).search(said)):
        return None
    rest = pattern(f"{_ONCE}|{_FOR_GOOD}").sub(" ", said.replace(marked[0], " ", 1) if marked else said)
    timing, about = find_timing(rest, expected=True), amending.subject(rest)
    days, clocks = [_days(mention, now) for mention in timing.days], amending.new_clocks(timing)
    if not about or None in days or clocks[1:] or pattern(_OPEN_ENDED).search(rest):
        return None
    known, clock = tuple(filter(None, days)), next(iter(clocks), None)
    if off and not timing.series and not pattern(_FOR_GOOD).search(said):
        return Off(about, known, clock)
    if marked:
        return None if days else Ended(about, repeats.weekdays(" ".join(rest[a:b] for a, b in timing.places())))
    return _move(about, said, timing, known, clock)


def _move(about: frozenset[str], said: str, timing: TimeWords, days: tuple[Days, ...], clock: Clock | None) -> News:
    # A week is where the occasion was. So is, of two days, the one that is not led to.
    led = [one for one, span in zip(timing.days, days, strict=True) if span.length == 1]
    led = [one for one in led if not led[1:] or follows("to|is(?: on)?", timing.text, one.start)]
    new = days[timing.days.index(led[-1])] if led else None
    old, once = tuple(span for span in days if span is not new), bool(pattern(_ONCE).search(said))
    lasting = timing.series or not days or pattern(_FOR_GOOD).search(said) or pattern(_CORRECTS).search(said)
    if lasting and not (once or any(span.length > 1 for span in old)):
        return Changed(about)
    once = once or any(one.found[0] != one.part("weekday") for one in timing.days) or "'s" in said
    return Moved(about, old, new and new.first, clock, once)


def _days(mention: DayWords, now: datetime) -> Days | None:
    """Said of a series, "Friday" on a Friday is today, and "Monday this week" on a Sunday is tomorrow."""
    if (meant := mention.meant(standpoint(now))) is None:
        return None
    if mention.form.name == "weekday" and not mention.is_span:
        late = meant.first < now.date() and mention.part("week")
        day = now.date() if meant.other == now.date() else meant.first + timedelta(7 * bool(late))
        return Days(day, day)
    return Days(meant.first, meant.last)
