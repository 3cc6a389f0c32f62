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
from tinytalk.chat.session import LONGEST_MESSAGE, Session
from tinytalk.chat.turn import AnsweredBy, Happening
from tinytalk.errors import TinyTalkError
from tinytalk.facts.memory import Memory, Scope, Status
from tinytalk.facts.outcome import Outcome, Receipt
from tinytalk.facts.questions import asks_about_past
from tinytalk.facts.verdict import STANDING, Verdict
from tinytalk.models.backend import Words
from tinytalk.remember import tending
from tinytalk.remember.plan import Wish
from tinytalk.retrieve import lookups, policy
from tinytalk.settings import Settings, load_settings
from tinytalk.text import quoted
from tinytalk.vault.timeline import Period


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
            text, session = self._ready(text), self._session
            try:
                reach = None if scope is None else Scope.parse(scope)
            except ValueError as error:
                raise TinyTalkError(f"Nothing was saved: {error}.") from None
            words = until.isoformat(timespec="seconds") if isinstance(until, datetime) else str(until or "")
            expires = saving.expiry(words, self._audience().now) if words else None
            wish = Wish(scope=reach, expires=expires, proposed=proposed, origin=origin)
            return _done(saving.save(session, [text], wish).memory)

    def forget(self, memory_id: str) -> Saved:
        """Delete a memory by its id. Git still has it, until `tinytalk purge`."""
        with self._lock:
            self._ready(memory_id)
            if found := [memory for memory in self._session.known() if memory.id == memory_id]:
                return _done(tending.forget(self._session.vault, found))
            raise TinyTalkError(f"There is no memory with the id {quoted(memory_id)}. memories() lists them.")

    def memories(self) -> Found:
        """All of the user's memories but superseded ones, private ones included."""
        with self._lock:
            self._catch_up()
            audience = self._audience()
            current = (memory for memory in self._session.known() if memory.status is not Status.SUPERSEDED)
            return self._found(
                (lookups.shown(memory, audience) for memory in current), map(str, self._session.faults())
            )

    def recall(self, text: str) -> Found:
        """The memories that a model should be handed with this request: the profile first, then the strongest."""
        with self._lock:
            return self._found(*self._select(self._ready(text), past=asks_about_past(text)))

    def search(self, text: str) -> Found:
        """The memories that are about these words, then the best messages from saved conversations."""
        with self._lock:
            text, session = self._ready(text), self._session
            (chosen, warnings), audience = self._select(text, past=False), self._audience()
            allowed = [m for m in session.known() if not m.private and not policy.barred_from_owner(m, audience)]
            named = [lookups.shown(memory, audience) for memory in lookups.find(text, allowed)]
            matches = {v.memory.id: v for v in (*named, *(v for v in chosen if v.reason not in STANDING))}
            vault, retriever = session.vault, session.engines.retriever
            said = session.archive.search(
                vault.transcripts, vault.snapshot, audience, text, retriever.static, encoder=retriever.encoder
            )
            return self._found((*matches.values(), *said.verdicts), (*warnings, *said.warnings))

    def history(self, text: str, *, private: bool = False) -> tuple[Value, ...]:
        """Each value of the facts with this id or these words, oldest first. Private ones only if asked for."""
        with self._lock:
            text, session = self._ready(text), self._session
            audience = self._audience()

            def allowed(memory: Memory) -> bool:
                ageless = memory if memory.status is Status.PROPOSED else replace(memory, status=Status.CURRENT)
                barred = policy.barred_from_owner(replace(ageless, expires=None), audience)
                return not barred and (private or not memory.private)

            periods: list[Period] = []
            told = set[str]()
            for memory in lookups.find(text, filter(allowed, session.known())):
                if memory.id not in told:
                    periods += session.timeline(memory.id)
                    told = {period.id for period in periods}
            known = session.vault.snapshot.memories
            return tuple(
                Value(id=p.id, text=p.text, status=p.status.value, start=p.start, end=p.end, commit=p.commit)
                for p in periods
                if allowed(p.memory) and allowed(known[p.id]) and (private or not p.private)
            )

    def chat(self, text: str, *, on_text: Callable[[str], object] | None = None) -> Reply:
        """Send a message or a slash command, as in `tinytalk chat`. `on_text` gets the model's reply piece by piece."""

        def listen(happening: Happening) -> None:
            if on_text and isinstance(happening, Words):
                on_text(happening.text)

        with self._lock:
            self._refuse_if_closed()
            turn = self._session.send(text, listen)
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
        self._session.vault.commit_hand_edits()
        self._session.sweep()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise TinyTalkError("The vault has been closed. Open it again with open_vault().")

    def _audience(self) -> policy.Audience:
        # What /use has granted is for the next turn of the chat alone.
        return replace(self._session.audience(), granted=frozenset())

    def _select(self, text: str, *, past: bool) -> tuple[list[Verdict], tuple[str, ...]]:
        session = self._session
        selection = session.engines.ready_retriever().select(session.vault.snapshot, self._audience(), text, past=past)
        # A fault's own words may quote a private memory, and these results are meant to be passed on.
        faults = ["Some of the vault's files have faults: tinytalk check names them."] if session.faults() else []
        return [verdict for verdict in selection.verdicts if verdict.sent], (*selection.warnings, *faults)

    def _found(self, verdicts: Iterable[Verdict], warnings: Iterable[str]) -> Found:
        return Found(tuple(map(_record, verdicts)), tuple(dict.fromkeys((*self._session.settings.warnings, *warnings))))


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
    )


def _saved(receipt: Receipt) -> Saved:
    return Saved(outcome=receipt.outcome.value, ids=receipt.ids, line=receipt.line, private=receipt.private)


def _done(receipt: Receipt | None) -> Saved:
    if receipt is None or receipt.outcome is Outcome.NOT_SAVED:
        raise TinyTalkError(receipt.line if receipt else "Memory: not saved.")
    return _saved(receipt)
