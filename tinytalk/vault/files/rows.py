"""A memory as a row of plain values, for the caches."""

import hashlib
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any

from tinytalk.domain.memory import Fact, Memory, Scope, Source, Status
from tinytalk.domain.when import When


@cache
def reader_version() -> str:
    """Changes whenever the code that reads a file does."""
    here = Path(__file__).parent
    sources = [
        *(here.parents[1] / "domain").glob("*.py"),
        *(here / f for f in ("front_matter.py", "memory_file.py", "rows.py", "scanner.py")),
    ]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources))).hexdigest()


def to_row(m: Memory) -> list[Any]:
    facts = [(f.subject, f.relation, f.value, f.key) for f in m.facts]
    times = [moment and moment.isoformat() for moment in (m.created, m.expires)]
    plain = [m.id, m.text, m.owner, m.origin, m.values, m.pinned]
    lists = [m.supersedes, m.conflicts, m.tags, m.avoid, m.when and m.when.to_row(), m.unplaced]
    of_a_plan = [[day.isoformat() for day in m.skipped], m.done, m.snoozed and m.snoozed.isoformat()]
    return [*plain, str(m.scope), m.written_status, m.source, facts, *times, *lists, *of_a_plan, m.about]


_scope = cache(Scope.parse)
_STATUSES = {status.value: status for status in Status}
_SOURCES = {source.value: source for source in Source}


def from_row(path: str, *row: Any) -> Memory:
    memory_id, text, owner, origin, values, pinned, scope, status, source, facts, created, expires, *lists = row
    # A conversation's traces from an earlier release have no `when`.
    supersedes, conflicts, tags, avoid = lists[:4]
    when, unplaced, skipped, done, snoozed, about = [*lists[4:], *[None] * 6][:6]
    return Memory(
        id=memory_id,
        path=path,
        text=text,
        owner=owner,
        scope=_scope(scope),
        status=Status.SUPERSEDED if done else _STATUSES[status or Status.CURRENT],
        written_status=status and _STATUSES[status],
        source=_SOURCES[source],
        origin=origin,
        about=tuple(about or ()),
        values=values,
        facts=tuple([Fact(*fact) for fact in facts]),
        pinned=pinned,
        created=created and datetime.fromisoformat(created),
        expires=expires and datetime.fromisoformat(expires),
        when=when and When.from_row(when),
        unplaced=bool(unplaced),
        skipped=tuple(map(date.fromisoformat, skipped or ())),
        done=done,
        snoozed=snoozed and datetime.fromisoformat(snoozed),
        supersedes=tuple(supersedes),
        conflicts=tuple(conflicts),
        tags=tuple(tags),
        avoid=None if avoid is None else tuple(avoid),
    )
