"""The `when` field of a memory's file."""

from dataclasses import replace
from datetime import UTC, date, datetime

from tinytalk.domain.when import Bearing, When
from tinytalk.language.dates.reading import read_when

NO_DATE = "none"


def read_field(written: str, created: datetime | None, body: str = "") -> When | None:
    """An ISO date, time or interval, or words as in a statement. None for `none`."""
    if written.casefold() in (NO_DATE, "never", "no", "false"):
        return None
    when = _iso(written) or read_when(written[:200], created, expected=True)
    if when is None:
        forms = "2027-03-14, 2027-03-14 10:00, 2027-03-12/2027-03-19, from 2027-02-01, every Tuesday, or none"
        raise ValueError(f"{written[:60]!r} is not a date that I can read: write it like {forms}")
    # Mending the day of something that starts later leaves it a start.
    derived = read_when(body, created)
    starts = derived is not None and derived.bearing is Bearing.START and when.first == when.last and not when.repeat
    return replace(when, words="", aside=False, bearing=Bearing.START if starts else when.bearing)


def _iso(written: str) -> When | None:
    parts = [part.strip().upper() for part in written.split("/", 1)]
    try:
        moments = [datetime.fromisoformat(part) for part in parts]
        zone = "UTC" if moments[0].tzinfo else None
        if zone:
            moments = [moment.replace(tzinfo=moment.tzinfo or moments[0].tzinfo).astimezone(UTC) for moment in moments]
    except (ValueError, OverflowError):
        return None
    first, last = moments[0], moments[-1]
    if not date(1900, 1, 1) <= first.date() <= last.date() <= date(2200, 1, 1):
        raise ValueError(f"{written[:60]!r} must run forwards, between the years 1900 and 2200")
    timed = [len(part) > len("2000-01-01") for part in parts]
    ends_at = last.time() if len(parts) == 2 and all(timed) else None
    return When(first=first.date(), last=last.date(), at=first.time() if timed[0] else None, ends_at=ends_at, zone=zone)
