"""Carrying out news about a series. One occasion is not the series, and what is not plain is asked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from tinytalk.domain.memory import PRIVATE, Draft, Memory, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.domain.when import Days, When
from tinytalk.language import dates
from tinytalk.language.dates import amending, naming, wording
from tinytalk.language.intents.plan_news import Changed, Ended, Moved, Off, read_news
from tinytalk.memory.agenda import coming_plans
from tinytalk.memory.receipts import named, not_saved, receipt, subject_of
from tinytalk.text import quoted
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.vault import VaultFolder


class _Occasion(NamedTuple):
    day: date
    """In the series' own zone."""
    here: When


def take_news(text: str, said: datetime, vault: VaultFolder, audience: Audience, *, private: bool) -> Receipt | None:
    """None unless the text is such news, and exactly names one plan, which is a series."""
    if (news := read_news(text, said)) is None:
        return None
    plans = [m for m in coming_plans(vault.snapshot, audience, private=True) if _is_named(news.about, m)]
    if len(plans) != 1 or (when := (old := plans[0]).when) is None or not _is_only_a_series(when):
        return None
    draft = Draft(text=text, owner=old.owner, scope=PRIVATE if private else old.scope, created=said, tags=old.tags)
    draft = draft if private else replace(draft, about=old.about, folder=old.id.rpartition("/")[0])
    match news:
        case Ended():
            # Giving up Mondays does not end "Mondays and Fridays".
            own = {day for one in when.each() if one.repeat for day in one.repeat.part("BYDAY").split(",")}
            if news.weekdays and own != set(news.weekdays.split(",")):
                return _ask(old, draft, "Name the days that are left, as in “… is now on Fridays”.")
            return _replace(old, draft, vault)
        case Changed():
            # Its words are still counted from when they were said, so it keeps its rhythm and its end.
            new = dates.moved(old.text, old.created, text, said, habit=True) or ""
            draft = replace(draft, text=new, created=old.created, skipped=old.skipped, expires=old.expires)
            return _replace(old, draft, vault) if dates.read_when(new, old.created) else None
        case Off():
            return _call_off(old, when, news, draft, vault)
        case Moved():
            return _move(old, when, news, draft, vault)


def _is_named(about: frozenset[str], plan: Memory) -> bool:
    """ "Tennis" names the habit "I play tennis"."""
    habit = plan.when is not None and plan.when.repeat is not None and plan.text.lower().startswith(("i ", "we "))
    return naming.names(about, plan.text, by_its_object=habit or plan.done is not None)


def _is_only_a_series(when: When) -> bool:
    """A birthday that "moves" was only wrong, and is mended as any plan is."""
    return not when.aside and all(one.repeat and one.repeat.part("FREQ") != "YEARLY" for one in when.each())


def _call_off(old: Memory, when: When, news: Off, draft: Draft, vault: VaultFolder) -> Receipt:
    found = _occasions(when, news.days)
    if not found or (news.clock and any(one.here.at != news.clock.at for one in found)):
        return _ask(old, draft, "Name a whole day that it is on, as in “… is cancelled on 3 May”. /forget ends it.")
    days = sorted({one.day for one in found})
    shown = " and ".join(dict.fromkeys(map(dates.full_day, (found[0].here.first, found[-1].here.first))))
    return _skip(old, days, f"is off on {shown}{', and between them' * (len(days) > 2)}", vault)


def _move(old: Memory, when: When, news: Moved, draft: Draft, vault: VaultFolder) -> Receipt:
    found = _occasions(when, news.days) if news.days or news.to is None else _near(when, news.to, news)
    if len(found) != 1 or len(_occasions(when, [Days(found[0].here.first, found[0].here.first)])) > 1:
        return _ask(old, draft, "Say “… on 3 May is moved to 4 May” for one, or “… is now on Fridays” for all.")
    was = found[0].here
    day, at = news.to or was.first, amending.nearest_hour(news.clock, was) if news.clock else was.at
    new = When(first=day, last=day + (was.last - was.first), at=at, zone=news.clock.zone if news.clock else None)
    if at and was.ends_at:
        end = datetime.combine(day, at) + (datetime.combine(was.last, was.ends_at) - was.begins().replace(tzinfo=None))
        new = replace(new, last=end.date(), ends_at=(news.clock and news.clock.ends_at) or end.time())
    moved = replace(draft, when=dates.write_field(new), task=old.done is not None)
    return _skip(old, [found[0].day], f"moves from {wording.occasion(was)} to {wording.occasion(new)}", vault, moved)


def _near(when: When, to: date, news: Moved) -> list[_Occasion]:
    """When only the new day is named: that day's own at another hour, else that week's, else the nearest."""
    if news.clock and (same_day := _occasions(when, [Days(to, to)])):
        return same_day
    monday = to - timedelta(to.weekday())
    near = sorted(_occasions(when, [Days(to - timedelta(15), to + timedelta(15))]), key=lambda one: abs(one.day - to))
    return (_occasions(when, [Days(monday, monday + timedelta(6))]) or near[:1]) if news.once else []


def _occasions(when: When, spans: Iterable[Days]) -> list[_Occasion]:
    """Those that are still to come."""
    found = list[_Occasion]()
    for first, last in spans:
        for one in when.each():
            for day in one.repeat.days(one.first, first - timedelta(1), last + timedelta(1)) if one.repeat else ():
                here = replace(one, first=day, last=day + (one.last - one.first), repeat=None, also=()).local()
                found += [_Occasion(day, here)] * (max(date.today(), first) <= here.first <= last)
    return sorted(found, key=lambda one: one.day)


def _ask(old: Memory, draft: Draft, how: str) -> Receipt:
    why = f"It is not plain which occasion of {named([old])} that is, so nothing changed. {how}"
    return not_saved(why, draft.text, private=draft.scope == PRIVATE)


def _skip(old: Memory, days: Sequence[date], told: str, vault: VaultFolder, moved: Draft | None = None) -> Receipt:
    skipped = [day.isoformat() for day in sorted({*old.skipped, *days})]
    subject = subject_of("Move one occasion", [moved]) if moved else subject_of("Skip an occasion", [old])
    applied = vault.apply(subject, add=[moved] if moved else [], edit={old.id: {"except": skipped}})
    said = f"saved: {named([old])} {told}. Its other days stay."
    return receipt(Outcome.SAVED, said, applied.ids, applied=applied, private=(moved or old).scope == PRIVATE)


def _replace(old: Memory, draft: Draft, vault: VaultFolder) -> Receipt:
    private, successor = draft.scope == PRIVATE, replace(draft, supersedes=(old.id,))
    retired: dict[str, FieldValue] = {"status": Status.SUPERSEDED.value, **({"scope": "private"} if private else {})}
    applied = vault.apply(subject_of("Replace", [draft]), add=[successor], edit={old.id: retired})
    when = vault.snapshot.memories[applied.ids[0]].when
    days = dates.describe(when, datetime.now().astimezone()) if when else "off the agenda"
    said = f"replaced: {quoted(draft.text)} ({days}) takes the place of {named([old])}."
    return receipt(Outcome.REPLACED, said, applied.ids, applied=applied, private=private)
