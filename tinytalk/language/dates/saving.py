"""What a save needs to know about time."""

from datetime import UTC, datetime

from tinytalk.domain.when import Bearing, When
from tinytalk.language.dates import tense, wording
from tinytalk.language.dates.field import write_field
from tinytalk.language.dates.names import lowered, pattern
from tinytalk.language.dates.other_languages import in_english
from tinytalk.language.dates.reading import NO_DAY_YET, read_when, read_whole
from tinytalk.language.dates.timing import LONGEST_DATED, UnreadError
from tinytalk.language.languages import is_english

_NONE = "none"
_NO_DAY = (
    r"\b(?:(?:on|after|before|at|over|during|until|by|next|this) (?:the )?(?:bank holiday|half[-\s]term|holidays|term"
    r"|semester|pay ?day|thanksgiving|eid|diwali|ramadan|passover|hanukkah)|(?:next|this) (?:spring|summer|autumn|fall"
    r"|winter)|in a few (?:days|weeks|months)|some ?time (?:soon|next|in)|one of these days"
    rf"|the \w+day (?:before|after)|{NO_DAY_YET})\b"
)


def field_for_a_plan(text: str, now: datetime) -> str | None:
    """The `when` field of a plan in another language. Its date is read once, so opening a vault needs no library."""
    if is_english(text) or read_when(text, now):
        return None
    when = _in_another_language(text, now)
    return write_field(when) if when else _NONE


def _in_another_language(text: str, now: datetime) -> When | None:
    occasion = None if is_english(text) else in_english(text).occasion
    when = read_when(occasion, now, expected=True) if occasion else None
    return when if when and when.bearing is Bearing.PLAN and not when.vague else None


def understood(text: str, now: datetime, field: str | None = None) -> str | None:
    """For the `Memory:` line: the day that was understood, and which reading was taken. None if none was meant."""
    try:
        when = _in_another_language(text, now) if field and not is_english(text) else read_whole(text, now)
    except UnreadError as words:
        return f"no date, since “{words}” was not understood, so it is not on the agenda"
    if when:
        doubt = next((one.other for one in when.each() if one.other), None)
        other = f", not {wording.full_day(doubt)}: say so if you meant that" if doubt else ""
        return wording.describe(when, now) + other
    low = lowered(text) if len(text) <= LONGEST_DATED else ""
    unknown = field == _NONE or (pattern(_NO_DAY).search(low) and not tense.looks_back(low, len(low), len(low)))
    return "no date understood, so it is not on the agenda" if unknown else None


def needs_its_day(text: str) -> bool:
    """Whether it holds a plan that cannot be placed without knowing when it was said."""
    when = read_when(text, datetime(2000, 6, 1, tzinfo=UTC))
    return when is not None and when.bearing is not Bearing.RECORD and not when.aside


def is_reminder(text: str) -> bool:
    return bool(pattern(tense.REMIND).search(lowered(text[:LONGEST_DATED])))


def same_occasion(old: When | None, text: str, now: datetime) -> bool:
    """Whether a text that is said now means the dates that a saved memory has. Two texts with no date do."""
    new = read_when(text, now) or (old and _in_another_language(text, now))
    if old is None or new is None:
        return new is None
    if old.repeat and new.repeat and old.repeat.part("INTERVAL"):
        same_series = (old.repeat.rule, old.at) == (new.repeat.rule, new.at)
        return same_series and old.repeat.next_day(old.first, new.first) == new.first
    # "Until Friday" is the same on Monday and on Tuesday, and a thing that happened is told again without its year.
    under_way = old.first < new.first == now.date() <= old.last == new.last
    retold = old.bearing is new.bearing is Bearing.RECORD and not new.words
    return under_way or retold or old.occasion() == new.occasion()


def starts_later(text: str, now: datetime) -> bool:
    when = read_when(text, now)
    return when is not None and when.bearing is Bearing.START and now < when.begins()
