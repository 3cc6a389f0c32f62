"""The `when` field of a memory's file."""

from dataclasses import replace
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from tinytalk.domain.repeat import FIRST_DAY, LAST_DAY, Repeat
from tinytalk.domain.when import Bearing, When
from tinytalk.language.dates.names import pattern
from tinytalk.language.dates.reading import read_when

_EXACT = r"(?P<days>.+?)(?: (?P<zone>UTC|[A-Z][\w+-]*(?:/[\w+-]+)+))?(?: RRULE:(?P<rule>\S+)(?: EXDATE:(?P<but>\S+))?)?"


def read_field(written: str, created: datetime | None, body: str = "") -> When | None:
    """What `write_field` gives, or words as in a statement. None for `none`."""
    if written.casefold() in ("none", "never", "no", "false"):
        return None
    when = _exact(written) or read_when(written[:200], created, expected=True)
    if when is None:
        forms = "2027-03-14, 2027-03-14 10:00, 2027-03-12/2027-03-19, from 2027-02-01, every Tuesday, or none"
        raise ValueError(f"{written[:60]!r} is not a date that I can read: write it like {forms}")
    # Mending the day of something that starts later leaves it a start.
    derived = read_when(body, created)
    starts = derived is not None and derived.bearing is Bearing.START and when.first == when.last and not when.repeat
    return replace(when, words="", aside=False, bearing=Bearing.START if starts else when.bearing)


def write_field(when: When) -> str:
    """An ISO date, time or interval, then its zone, its RRULE and its EXDATE."""
    ends = ((when.first, when.at), (when.last, when.ends_at))
    first, last = (f"{day} {at.isoformat().removesuffix(':00')}" if at else str(day) for day, at in ends)
    parts = [f"{first}/{last}" if when.ends_at or when.last > when.first else first, when.zone]
    if repeat := when.repeat:
        parts.append(f"RRULE:{repeat.rule}" + (f";UNTIL={repeat.until:%Y%m%d}" if repeat.until else ""))
        parts.append("EXDATE:" + ",".join(f"{day:%Y%m%d}" for day in repeat.skipped) if repeat.skipped else None)
    return " ".join(filter(None, parts))


def _in_one_zone(parts: list[str], named: str | None) -> tuple[list[datetime], str | None]:
    """Moments that give an offset of their own are kept in UTC."""
    moments = [datetime.fromisoformat(part) for part in parts]
    if offset := moments[0].tzinfo:
        return [moment.replace(tzinfo=moment.tzinfo or offset).astimezone(UTC) for moment in moments], "UTC"
    return moments, named and ZoneInfo(named).key


def _exact(written: str) -> When | None:
    if not (found := pattern(_EXACT).fullmatch(written)):
        return None
    parts = [part.strip().upper() for part in found["days"].split("/", 1)]
    try:
        moments, zone = _in_one_zone(parts, found["zone"])
    except (ValueError, OverflowError):
        return None
    except (KeyError, OSError):
        raise ValueError(f"{found['zone'][:60]!r} is no time zone: write it like Europe/Lisbon") from None
    first, last = moments[0], moments[-1]
    if not FIRST_DAY <= first.date() <= last.date() <= LAST_DAY:
        raise ValueError(f"{written[:60]!r} must run forwards, between the years 1900 and 2200")
    timed = [len(part) > len("2000-01-01") for part in parts]
    at, ends_at = first.time() if timed[0] else None, last.time() if len(parts) == 2 and all(timed) else None
    skipped = tuple(date.fromisoformat(day) for day in (found["but"] or "").split(",") if day)
    repeat = replace(Repeat.parse(found["rule"], first.date()), skipped=skipped) if found["rule"] else None
    return When(first=first.date(), last=last.date(), at=at, ends_at=ends_at, zone=zone if at else None, repeat=repeat)
