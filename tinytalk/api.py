"""TinyTalk from Python. Import these names from `tinytalk`.

The results hold only plain values, so that the types behind them are free to change.
"""

import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Self

from tinytalk.chat import saving
from tinytalk.chat.conversations import Conversations
from tinytalk.chat.result import AnsweredBy, Happening
from tinytalk.chat.session import Session
from tinytalk.chat.turn import LONGEST_MESSAGE, take_turn
from tinytalk.domain.memory import Scope
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.memory import tasks
from tinytalk.memory.agenda import Occasion
from tinytalk.memory.plan import SaveOptions
from tinytalk.models.backend import Words
from tinytalk.settings import Settings, load_settings
from tinytalk.text import quoted


@dataclass(frozen=True, kw_only=True)
class Record:
    """A memory, a passage of a note, or a message from a saved conversation."""

    id: str
    path: str
    text: str
    owner: str
    scope: str
    status: str
    source: str
    """explicit, inferred, imported, notes or conversation."""
    origin: str | None
    """Where it came from; for a message, who said it."""
    created: datetime | None
    expires: datetime | None
    reason: str
    """Why it is here: profile, pinned, unfinished, match, linked or requested; in a listing, what bars it."""
    when: str | None = None
    """What a reader must know of its time, in words: the day that was meant, whether it is past, an age's date."""
    start: date | None = None
    """In an agenda, this occasion's start: a `datetime` in the local zone if it has a time, else a `date`."""
    end: date | None = None
    """The same for its end. A `date` is included."""


@dataclass(frozen=True)
class Found:
    records: tuple[Record, ...]
    warnings: tuple[str, ...]
    """What may have made the result poorer, such as an embedder that did not load."""


@dataclass(frozen=True, kw_only=True)
class Saved:
    """What happened on disk."""

    outcome: str
    """saved, replaced, unchanged, conflict, pending or forgotten; in a `Reply`, also not_saved."""
    ids: tuple[str, ...]
    line: str
    """The `Memory:` line, for the vault's owner. It may quote other memories."""
    private: bool
    """It touched a private memory."""
    warnings: tuple[str, ...] = ()
    """What else happened to the vault, such as edits by hand that could not be committed."""


@dataclass(frozen=True, kw_only=True)
class Value:
    """One value that a fact has had."""

    id: str
    text: str
    status: str
    """superseded for every value that no longer holds."""
    start: datetime
    end: datetime | None
    commit: str | None


@dataclass(frozen=True, kw_only=True)
class Reply:
    text: str
    answered_by: str
    """model, lookup or command."""
    memory: Saved | None
    records: tuple[Record, ...]
    """What the model was handed, or what a lookup or a command read out."""
    prompt: str | None
    """The exact text that the model received."""
    warnings: tuple[str, ...]


def open_vault(
    path: str | os.PathLike[str] | None = None,
    *,
    user: str | None = None,
    project: str | None = None,
    model: str | None = None,
    window: int | None = None,
    max_reply: int | None = None,
) -> "Vault":
    """Open a vault or start one, loading no model. What is left as None comes from the usual settings."""
    folder = None if path is None else os.fspath(path)
    options = {"user": user, "project": project, "model": model, "window": window, "max_reply": max_reply}
    return Vault(load_settings(vault=folder, **options))


class Vault:
    """One person at one vault, as `open_vault` gives it. Threads take turns, and a failure is a `TinyTalkError`."""

    def __init__(self, settings: Settings) -> None:
        self._session, self._lock, self._closed = Session(settings), threading.RLock(), False
        self._memory = self._session.memory
        self._warnings: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def remember(
        self,
        text: str,
        *,
        scope: str | None = None,
        until: str | date | None = None,
        proposed: bool = False,
        origin: str | None = None,
    ) -> Saved:
        """Save a statement, replacing what it makes untrue. A `proposed` one reaches no prompt until it is accepted."""
        with self._lock:
            text = self._ready(text)
            try:
                reach = None if scope is None else Scope.parse(scope)
            except ValueError as error:
                raise TinyTalkError(f"Nothing was saved: {error}.") from None
            words = until.isoformat(timespec="seconds") if isinstance(until, datetime) else str(until or "")
            expires = saving.expiry(words, self._memory.audience.now) if words else None
            options = SaveOptions(scope=reach, expires=expires, proposed=proposed, origin=origin)
            return self._done(self._memory.save(text, options))

    def forget(self, memory_id: str) -> Saved:
        """Delete a memory by its id. Git still has it, until `tinytalk purge`."""
        with self._lock:
            self._ready(memory_id)
            if found := self._memory.get(memory_id):
                receipt = self._memory.forget([found])
                Conversations(self._memory.vault).erase_from_traces([found])
                return self._done(receipt)
            raise TinyTalkError(f"There is no memory with the id {quoted(memory_id)}. memories() lists them.")

    def memories(self) -> Found:
        """All of the user's memories but superseded ones, private ones included."""
        with self._lock:
            self._catch_up()
            return self._found(self._memory.listing(), map(str, self._memory.faults()))

    def recall(self, text: str) -> Found:
        """The memories that a model should be handed with this request: the profile first, then the strongest."""
        with self._lock:
            selection = self._memory.recall(self._ready(text))
            return self._passed_on((verdict for verdict in selection.verdicts if verdict.sent), selection.warnings)

    def search(self, text: str) -> Found:
        """The memories that are about these words, then the best messages from saved conversations."""
        with self._lock:
            found = self._memory.search(self._ready(text))
            return self._passed_on(found.verdicts, found.warnings)

    def history(self, text: str, *, private: bool = False) -> tuple[Value, ...]:
        """Each value of the facts with this id or these words, oldest first. Private ones only if asked for."""
        with self._lock:
            return tuple(
                Value(id=p.id, text=p.text, status=p.status.value, start=p.start, end=p.end, commit=p.commit)
                for p in self._memory.history(self._ready(text), private=private)
            )

    def agenda(self, span: str = "", *, private: bool = False) -> Found:
        """A record for each occasion in a span such as "tomorrow", earliest first. By default, the next 30 days."""
        with self._lock:
            self._catch_up()
            found = self._memory.agenda(span, private=private)
            notes = self._passed_on((), found.notes())
            return replace(notes, records=tuple(_planned(one, found.now) for one in found.occasions))

    def todo(self, *, private: bool = False) -> Found:
        """The open tasks, earliest first, then those with no day. `remember("remind me to …")` adds one."""
        with self._lock:
            self._catch_up()
            found = tasks.open_tasks(self._memory.snapshot, self._memory.audience, private=private)
            return self._passed_on((Verdict(task, Reason.REQUESTED) for task in found), ())

    def finish(self, text: str, *, private: bool = False) -> Saved:
        """Tick off the open task with this id, or that these words name exactly. A private one only if asked for."""
        with self._lock:
            text, audience = self._ready(text), self._memory.audience
            found, exact = tasks.meant_by(text, tasks.open_tasks(self._memory.snapshot, audience, private=private))
            if exact:
                return self._done(tasks.set_done(self._memory.vault, found[0], True))
            raise TinyTalkError(tasks.which(found, audience.now) if found else f"No open task matches {quoted(text)}.")

    def reopen(self, memory_id: str) -> Saved:
        """Put a finished task back on the list."""
        with self._lock:
            self._ready(memory_id)
            if (task := self._memory.get(memory_id)) and task.done:
                return self._done(tasks.set_done(self._memory.vault, task, False))
            raise TinyTalkError(f"There is no finished task with the id {quoted(memory_id)}.")

    def chat(self, text: str, *, on_text: Callable[[str], object] | None = None) -> Reply:
        """Send a message or a slash command, as in `tinytalk chat`. `on_text` gets the model's reply piece by piece."""

        def listen(happening: Happening) -> None:
            if on_text and isinstance(happening, Words):
                on_text(happening.text)

        with self._lock:
            self._refuse_if_closed()
            turn = take_turn(self._session, text, listen)
        if turn.answered_by is AnsweredBy.REFUSED:
            raise TinyTalkError(turn.reply)
        return Reply(
            text=turn.reply or (turn.memory.line if turn.memory else ""),
            answered_by=turn.answered_by.value,
            memory=_saved(turn.memory) if turn.memory else None,
            records=tuple(_record(verdict) for verdict in turn.records if verdict.sent or verdict.listed),
            prompt=turn.prompt,
            warnings=(*turn.warnings, *turn.notices),
        )

    def close(self) -> None:
        """Commit the conversation and stop the model."""
        with self._lock:
            if not self._closed:
                self._closed = True
                self._session.close()

    def _ready(self, text: str) -> str:
        if not text.strip() or len(text) > LONGEST_MESSAGE:
            raise TinyTalkError(f"The text has {len(text.strip()):,} characters. Give 1 to {LONGEST_MESSAGE:,}.")
        self._catch_up()
        return text.encode(errors="replace").decode()

    def _catch_up(self) -> None:
        self._refuse_if_closed()
        self._warnings = self._session.catch_up()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise TinyTalkError("The vault has been closed. Open it again with open_vault().")

    def _done(self, receipt: Receipt) -> Saved:
        if receipt.outcome is Outcome.NOT_SAVED:
            raise TinyTalkError(receipt.line)
        return _saved(replace(receipt, warnings=tuple(dict.fromkeys((*self._warnings, *receipt.warnings)))))

    def _passed_on(self, verdicts: Iterable[Verdict], warnings: Iterable[str]) -> Found:
        # A fault's own words may quote a private memory, and these results are meant to be passed on.
        faults = ["Some of the vault's files have faults: tinytalk check names them."] if self._memory.faults() else []
        return self._found(verdicts, (*warnings, *faults))

    def _found(self, verdicts: Iterable[Verdict], warnings: Iterable[str]) -> Found:
        return Found(
            tuple(map(_record, verdicts)),
            tuple(dict.fromkeys((*self._session.settings.warnings, *self._warnings, *warnings))),
        )


def _record(verdict: Verdict) -> Record:
    memory = verdict.memory
    return Record(
        id=memory.id,
        path=memory.path,
        text=verdict.text,
        owner=memory.owner,
        scope=str(memory.scope),
        status=memory.status.value,
        source=memory.source.value,
        origin=memory.origin,
        created=memory.created,
        expires=memory.expires,
        reason=verdict.reason.value,
        when="; ".join(dates.time_labels(memory, datetime.now().astimezone())) or None,
    )


def _planned(occasion: Occasion, now: datetime) -> Record:
    record, when = _record(Verdict(occasion.memory, Reason.REQUESTED)), occasion.when
    return replace(record, when=occasion.told(now), start=when.start(), end=when.end())


def _saved(receipt: Receipt) -> Saved:
    return Saved(
        outcome=receipt.outcome.value,
        ids=receipt.ids,
        line=receipt.line,
        private=receipt.private,
        warnings=receipt.warnings,
    )
