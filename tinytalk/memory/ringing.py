"""Which reminders are due to ring. Each rings once, however many copies of TinyTalk are open."""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import filelock

from tinytalk.domain.memory import Memory, Snapshot
from tinytalk.domain.policy import Audience, shown_to
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.domain.when import Days
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.memory.receipts import named, receipt, subject_of
from tinytalk.vault.files.disk import write_atomically
from tinytalk.vault.vault import VaultFolder

_LOOKS_AHEAD = timedelta(hours=6)
_LONGEST_GAP_IN_A_SERIES = timedelta(400)


@dataclass(frozen=True)
class Ring:
    memory: Memory
    due: datetime


class Bell:
    """When each reminder last rang is in the cache. Without it, one that is still open rings once more."""

    def __init__(self, vault: VaultFolder) -> None:
        self._vault = vault
        self._rung: dict[str, float] = {}
        self._quiet: tuple[Snapshot, str, datetime] | None = None
        """For this vault and user, nothing is due until then."""

    def take(self, audience: Audience) -> list[Ring]:
        """Those that are due and have not rung, earliest first. They now count as rung."""
        snapshot, now = self._vault.scan(), audience.now
        setting = snapshot, audience.user
        if self._quiet and self._quiet[:2] == setting and now < self._quiet[2]:
            return []
        reminders = [memory for memory in snapshot.reminders if _is_for(memory, audience)]
        rings, next_due = list[Ring](), now + _LOOKS_AHEAD
        with self._record() if reminders else contextlib.nullcontext():
            for memory in reminders:
                # A reminder that was moved does not ring again for the days that it has been through.
                last = max(self._rung.get(_key(audience, name), 0) for name in (memory.id, *memory.supersedes))
                moments = [moment for moment in _moments(memory, last, now) if moment.timestamp() > last]
                next_due = min([next_due, *(moment for moment in moments if moment > now)])
                if due := [moment for moment in moments if moment <= now]:
                    rings.append(Ring(memory, max(due)))
                    self._rung[_key(audience, memory.id)] = now.timestamp()
        self._quiet = (*setting, next_due)
        return sorted(rings, key=lambda ring: ring.due)

    def snooze(self, audience: Audience, until: datetime) -> Receipt:
        """Put off what rang last, here or in another window."""
        asked = [memory for memory in self._vault.snapshot.memories.values() if memory.done is not None]
        with self._record():
            rang = [(self._rung.get(_key(audience, m.id), 0), m) for m in asked]
        latest = max((moment for moment, _ in rang), default=0)
        chosen = [m for moment, m in rang if moment == latest > 0 and _is_for(m, audience)]
        if not chosen:
            raise TinyTalkError(
                "No reminder has just rung, so there is none to put off. /todo lists those that are open."
            )
        edits = {memory.id: {"snoozed": until.replace(microsecond=0)} for memory in chosen}
        applied = self._vault.apply(subject_of("Put off", chosen), edit=edits)
        said = f"put off {named(chosen)} until {dates.full_day(until)} {until.astimezone():%H:%M}."
        return receipt(Outcome.SAVED, said, list(edits), applied=applied, private=any(m.private for m in chosen))

    @contextlib.contextmanager
    def _record(self) -> Iterator[None]:
        """Read what has rung, and write it back. Where that cannot be done, it is better to ring twice than never."""
        file = self._vault.cache and self._vault.cache / "rung.json"
        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
                if file:
                    held.enter_context(filelock.FileLock(file.with_suffix(".lock"), timeout=10))
                    written = json.loads(file.read_bytes())
                    self._rung |= {key: max(float(at), self._rung.get(key, 0)) for key, at in written.items()}
            before = dict(self._rung)
            yield
            with contextlib.suppress(OSError):
                if file and self._rung != before:
                    write_atomically(file, json.dumps(self._rung).encode())


def _is_for(memory: Memory, audience: Audience) -> bool:
    """A project's reminder rings whichever project is open."""
    return shown_to(memory, replace(audience, project=memory.scope.name), private=True)


def _key(audience: Audience, memory_id: str) -> str:
    """An id holds a memory's words, which a purge must not find here."""
    return hashlib.sha256(f"{audience.user}\n{memory_id}".encode()).hexdigest()[:20]


def _moments(memory: Memory, last_rang: float, now: datetime) -> Iterator[datetime]:
    """When it rings, from about when it last did until tomorrow. Never for a time before it was asked for."""
    if memory.snoozed:
        yield memory.snoozed
    asked = (memory.created or datetime.fromtimestamp(0, now.tzinfo)).replace(microsecond=0)
    since = max(asked, datetime.fromtimestamp(last_rang, now.tzinfo), now - _LONGEST_GAP_IN_A_SERIES)
    days = Days(since.date() - timedelta(1), now.date() + timedelta(1))
    for when in memory.when.each() if memory.when else ():
        yield from (
            moment for one in (when.occasions(days) if when.repeat else [when]) if (moment := one.rings()) >= asked
        )
