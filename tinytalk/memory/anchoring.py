"""A reminder whose day is counted from another plan's: "a week before Jo's birthday"."""

from datetime import datetime, time, timedelta

from tinytalk.domain.memory import Snapshot
from tinytalk.domain.policy import Audience
from tinytalk.language import dates
from tinytalk.language.dates import naming
from tinytalk.language.dates.amending import spelt
from tinytalk.language.dates.names import lowered, pattern
from tinytalk.language.dates.reading import OFFSET
from tinytalk.memory.agenda import coming_plans

_LEANS = rf"{OFFSET} (?P<name>[^,.;:(\n]{{1,80}}?)(?= to | at | about |\s*(?:[,.;:!\n]|\Z))"
_MOST_OCCASIONS_TRIED = 60


def with_its_anchor(text: str, snapshot: Snapshot, audience: Audience) -> str:
    """With that plan's day in brackets after its name, if it names exactly one. A private plan lends no day."""
    now, found = audience.now, pattern(_LEANS).search(lowered(text))
    if found is None or dates.read_when(text, now):
        return text
    about = frozenset(naming.telling_words(found["name"]))
    plans = [m.when for m in coming_plans(snapshot, audience) if m.done is None and naming.names(about, m.text)]
    if len(plans) != 1 or (plan := plans[0]) is None or plan.also or plan.vague:
        return text
    # Of a series, it is the first occasion for which the reminder is still to come.
    since, anchored = now, text
    for _ in range(_MOST_OCCASIONS_TRIED if plan.repeat else 1):
        if (one := plan.coming(since)) is None:
            break
        at = f" {one.at:%H:%M}" if found["hours"] and one.at else ""
        anchored = f"{text[: found.end()]} ({spelt(one)}{at}){text[found.end() :]}"
        if (when := dates.read_when(anchored, now)) is None or when.rings() > now:
            break
        since = datetime.combine(one.last + timedelta(1), time()).astimezone()
    return anchored
