"""A calendar's events as proposed memories. Importing it again brings them up to date.

A memory's `origin` names the file, with fingerprints of that edition of it, the event, the occasion and what it said:

    event in ~/term.ics [9f1c03aa7e 5b0e77c1d2c41a9e03b7 e02f6d18c5 77ab01c9d3]
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from tinytalk.domain.memory import GLOBAL, PRIVATE, Draft, Memory, Source, Status
from tinytalk.errors import TinyTalkError
from tinytalk.ingest.calendar_file import Contents, Event, read_calendar
from tinytalk.ingest.documents.journal import Journal
from tinytalk.ingest.documents.origins import name_of
from tinytalk.ingest.documents.sentences import fingerprint
from tinytalk.ingest.reports import listed
from tinytalk.language import dates
from tinytalk.language.secrets import holds_secret
from tinytalk.text import counted
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.vault import VaultFolder

_Standing = dict[str, tuple[Memory, re.Match[str]]]
_LARGEST = 50_000_000
_ORIGIN = re.compile(r"event in (?P<file>.*) \[(?P<edition>\w{10}) (?P<key>(?P<uid>\w{20}) \w{10}) (?P<says>\w{10})\]")
_OPENING = re.compile(rb"\W*BEGIN:VCALENDAR", re.I)


@dataclass
class CalendarReport:
    new: int = 0
    updated: int = 0
    cancelled: int = 0
    known: int = 0
    absent: int = 0
    private: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = [
            (self.new, "Proposed {}, which the agenda lists once you accept them: /accept all, or the review screen."),
            (self.updated, "Brought up to date: {}."),
            (self.cancelled, "Off the agenda, since the calendar has cancelled them: {}."),
            (self.private, "Private, as marked or for a secret: {}."),
            (self.known, "Already in the vault, or removed before: {}."),
            (self.absent, "Kept, though this file no longer has them: {}. /forget removes one."),
        ]
        lines = [] if self.new or self.updated or self.cancelled else ["Nothing new to import."]
        lines += [form.format(counted(number, "event")) for number, form in counts if number]
        if self.new or self.updated:
            lines.append("Titles, places and times are kept. Descriptions, guests and alarms stay in the calendar.")
        if self.skipped:
            lines += ["Skipped:", *listed([f"{number:,}: {why}" for why, number in self.skipped.most_common()])]
        return "\n".join([*lines, *self.warnings])


def is_calendar(path: Path) -> bool:
    if path.suffix.lower() in (".ics", ".ical") or not path.is_file():
        return path.suffix.lower() in (".ics", ".ical")
    with path.open("rb") as file:
        return bool(_OPENING.match(file.read(64)))


def import_calendar(path: Path, vault: VaultFolder, cache: Path) -> CalendarReport:
    """The whole file is read first, and then written in one commit."""
    result = CalendarReport()
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST:
            raise TinyTalkError(f"there is no such file, or it is over {_LARGEST // 10**6} MB.")
        contents = read_calendar(path.read_bytes(), result.skipped)
    except (TinyTalkError, OSError) as cause:
        raise TinyTalkError(f"{path}: {getattr(cause, 'strerror', None) or cause}") from None
    with vault.transaction() as transaction:
        _merge(contents, name_of(path), vault, Journal(cache, fingerprint(vault.user, "calendars")), result)
        result.warnings += transaction.warnings
    return result


def _merge(contents: Contents, file: str, vault: VaultFolder, journal: Journal, result: CalendarReport) -> None:
    own = vault.scan().owned_by(vault.user)
    standing, seen, accepted = _imported_before(own, journal)
    exported = {m.calendar_id(at) for m in own if m.when for at in range(len(m.when.each()))}
    events = {f"{_uid(event.uid)} {fingerprint(event.instance)}": event for event in contents.events}
    says = {key: fingerprint(one.text, dates.write_field(one.when), str(one.private)) for key, one in events.items()}
    edition = fingerprint(*says, *says.values())

    drafts, olds = list[Draft](), list[Memory]()
    for key, event in events.items():
        old, marks = standing.get(key, (None, None))
        unchanged = marks["says"] == says[key] if marks else f"{key} {says[key]}" in seen
        if unchanged or event.uid in exported:
            result.known += 1
            continue
        draft = _draft(event, f"event in {file} [{edition} {key} {says[key]}]", vault.user, old)
        # An occasion that was moved is part of the series that was accepted.
        drafts.append(replace(draft, status=Status.CURRENT) if _uid(event.uid) in accepted else draft)
        olds += [old] if old else []
        result.new += old is None and _uid(event.uid) not in accepted
    gone, result.absent = _missing(standing, events, set(map(_uid, contents.uids)), file)
    result.updated, result.cancelled = len(drafts) - result.new, len(gone)
    if drafts or gone:
        journal.record(edition, (f"{key} {mark}" for key, mark in says.items()))
        _write(drafts, olds, gone, vault, result)


def _imported_before(own: list[Memory], journal: Journal) -> tuple[_Standing, set[str], set[str]]:
    """The events that stand, those that the person removed, and the ids of the accepted ones."""
    marked = [(memory, marks) for memory in own if (marks := _ORIGIN.fullmatch(memory.origin or ""))]
    standing = {marks["key"]: (m, marks) for m, marks in marked if m.status is not Status.SUPERSEDED}
    # The cache knows the events that were rejected or forgotten, which left no file.
    seen = set[str]().union(*map(journal.sentences_of, {marks["edition"] for _, marks in marked}))
    # One that the calendar cancelled left a file, and comes back if the calendar has it again.
    seen -= {f"{marks['key']} {marks['says']}" for _, marks in marked}
    return standing, seen, {marks["uid"] for memory, marks in standing.values() if not _is_proposed(memory)}


def _missing(standing: _Standing, events: dict[str, Event], uids: set[str], file: str) -> tuple[list[Memory], int]:
    """Those that the calendar has cancelled, and how many coming ones it no longer mentions."""
    missing = [(m, marks) for key, (m, marks) in standing.items() if key not in events]
    absent = sum(marks["file"] == file for m, marks in missing if marks["uid"] not in uids and not _is_past(m))
    return [memory for memory, marks in missing if marks["uid"] in uids], absent


def _write(
    drafts: list[Draft], olds: list[Memory], gone: list[Memory], vault: VaultFolder, result: CalendarReport
) -> None:
    """What was accepted stays as history. What was only proposed makes way."""
    result.private = sum(draft.scope == PRIVATE for draft in drafts)
    retired: dict[str, dict[str, FieldValue]] = {
        memory.id: {"status": Status.SUPERSEDED.value} for memory in (*olds, *gone) if not _is_proposed(memory)
    }
    dropped = [memory.id for memory in (*olds, *gone) if _is_proposed(memory)]
    subject = f"Import {counted(len(drafts) + len(gone), 'event')} from a calendar"
    applied = vault.apply(subject, add=drafts, edit=retired, delete=dropped)
    result.warnings += [f"Imported, but not yet committed: {applied.uncommitted}"] if applied.uncommitted else []


def _draft(event: Event, origin: str, owner: str, old: Memory | None) -> Draft:
    """Anyone can send an invitation, so its words are quoted, and never the person's own."""
    return Draft(
        text=event.text,
        owner=owner,
        scope=PRIVATE if event.private or holds_secret(event.text) else old.scope if old else GLOBAL,
        status=Status.PROPOSED,
        source=Source.IMPORTED,
        origin=origin,
        when=dates.write_field(event.when),
        skipped=old.skipped if old else (),
        tags=old.tags if old else (),
        supersedes=(old.id,) if old and not _is_proposed(old) else (),
    )


def _uid(uid: str) -> str:
    return fingerprint(uid) + fingerprint(uid, "uid")


def _is_proposed(memory: Memory) -> bool:
    return memory.status is Status.PROPOSED


def _is_past(memory: Memory) -> bool:
    return memory.when is None or memory.when.ended(datetime.now().astimezone())
