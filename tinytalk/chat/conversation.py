"""One conversation: its turns, its live window, and its transcript on disk."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import overload

from tinytalk.chat import traces
from tinytalk.chat.attachments.attachments import Attachments
from tinytalk.chat.hearing import Hearing
from tinytalk.chat.live import LIVE_TURNS, Live, Window, may_be_live, still_holds
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.traces import Traces
from tinytalk.domain.memory import Memory, Snapshot, Source, Status
from tinytalk.domain.policy import Audience, knows_of
from tinytalk.domain.transcript import ACKNOWLEDGEMENT, ASSISTANT, Transcript, Utterance
from tinytalk.language.secrets import blanked, secrets_in
from tinytalk.prompt.page import Exchange
from tinytalk.text import excerpt
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.files.memory_file import random_ending
from tinytalk.vault.files.transcripts import FOLDER, without_words
from tinytalk.vault.history.departed import Departed
from tinytalk.vault.vault import VaultFolder

_TURNS_WITH_EVERY_VERDICT = 20
_NOT_MEMORIES = (Source.NOTES, Source.CONVERSATION)
_UNTITLED = "A conversation"


@dataclass(frozen=True)
class _Stored:
    """A turn of a resumed conversation, before anyone has looked at it."""

    said: Utterance | None
    reply: Utterance | None
    trace: bytes | None

    def turn(self) -> Turn:
        message, reply = (utterance.text if utterance else "" for utterance in (self.said, self.reply))
        traced = traces.decode(self.trace) if self.trace else None
        if traced and (traced.message.strip(), _spoken(traced).strip()) == (message.strip(), reply.strip()):
            return traced
        first = self.said or self.reply
        plain = Turn(message=message, reply=reply, answered_by=AnsweredBy.MODEL, private=bool(first and first.private))
        return replace(plain, time=first.time) if first and first.time else plain


class Turns(Sequence[Turn]):
    def __init__(self, stored: Sequence[_Stored] = ()) -> None:
        self._items: list[Turn | _Stored] = list(stored)

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, at: int) -> Turn: ...

    @overload
    def __getitem__(self, at: slice) -> list[Turn]: ...

    def __getitem__(self, at: int | slice) -> Turn | list[Turn]:
        if isinstance(at, slice):
            return [self[index] for index in range(len(self))[at]]
        item = self._items[at]
        if isinstance(item, _Stored):
            item = self._items[at] = item.turn()
        return item

    def append(self, turn: Turn) -> None:
        self._items.append(turn)
        if len(self) > _TURNS_WITH_EVERY_VERDICT:
            old = self._items[-_TURNS_WITH_EVERY_VERDICT - 1]
            if isinstance(old, Turn):
                self._items[-_TURNS_WITH_EVERY_VERDICT - 1] = replace(old, everything={})

    def pop(self) -> Turn:
        turn = self[-1]
        del self._items[-1]
        return turn


class Conversation:
    def __init__(self, vault: VaultFolder, *, unsaved: bool = False) -> None:
        self.unsaved = unsaved
        self.next_off_record = False
        self.last_spoken: int | None = None
        """The number of the recorded turn that "that" would mean, if it would mean one."""
        self.id: str | None = None
        self.turns = Turns()
        self.window = Window()
        self.hearing = Hearing()
        self.attachments = Attachments(vault.root)
        self.granted: frozenset[str] = frozenset()
        """The memories that /use has handed over for the next reply."""
        self.offers: dict[int, str] = {}
        """The latest offers that are still open, by the number that they were shown with."""
        self._vault, self._traces = vault, Traces(vault.cache)
        self._unwritten: list[Utterance] = []
        self._last_written: str | None = None
        self._promised_id: str | None = None
        self._message_ids: dict[int, tuple[str, ...]] = {}

    @classmethod
    def resumed(
        cls, vault: VaultFolder, transcript: Transcript, snapshot: Snapshot, audience: Audience
    ) -> "Conversation":
        conversation = cls(vault)
        traced = conversation._traces.read(transcript.id)
        stored = [
            _Stored(said, reply, traced.get(said.id) if said else None) for said, reply in _paired(transcript.messages)
        ]
        conversation.id, conversation.turns = transcript.id, Turns(stored)
        conversation.last_spoken = len(stored) - 1 if stored else None
        gone = {memory.id: memory for memory in Departed(vault).since(snapshot, transcript.started)}
        # An imported conversation, or one from an earlier release, has its secrets as they were typed.
        secrets: tuple[str, ...] = ()
        for number in range(len(stored))[-3 * LIVE_TURNS :]:
            turn, parts = conversation.turns[number], [u for u in (stored[number].said, stored[number].reply) if u]
            secrets += secrets_in(turn.message)
            turn = replace(turn, secrets=secrets, private=any(utterance.private for utterance in parts))
            conversation._message_ids[number] = tuple(utterance.id for utterance in parts)
            conversation._make_live(turn, number, parts[0].memories, snapshot, audience)
            carried = (v.memory for v in turn.records if v.sent and v.memory.source not in _NOT_MEMORIES)
            gone |= {m.id: m for m in carried if not still_holds(m, snapshot, audience)}
        conversation.window.evict([*gone.values(), *_barred(snapshot, audience)], snapshot)
        conversation.hearing = Hearing(exchange.message for exchange in conversation.window.history)
        answered = (turn for turn in reversed(conversation.turns[-LIVE_TURNS:]) if turn.answered_by is AnsweredBy.MODEL)
        conversation.attachments.restore(next((turn.attached for turn in answered), ()))
        return conversation

    def add(self, turn: Turn, snapshot: Snapshot, audience: Audience, *, spoken: bool) -> Turn:
        """Keep a turn. Only one that was `spoken`, and so no command, goes to the transcript and the live window."""
        number = len(self.turns)
        if turn.suggestions or spoken:
            self.offers = dict(enumerate(turn.suggestions, 1))
        if spoken or turn.memory or turn.off_record:
            self.last_spoken = number if spoken and not turn.off_record else None
        if spoken and not turn.off_record:
            memories = _memories_of(turn)
            self._make_live(turn, number, memories, snapshot, audience)
            if not turn.private:
                self.hearing.add(turn.message)
            was = self.id
            if not self.unsaved and (problem := self._write(turn, number, memories, audience)):
                turn = replace(turn, warnings=(*turn.warnings, f"The conversation is not saved yet. {problem}"))
            if was and self.id != was:
                moved = f"This conversation's file was changed or removed, so it goes on in a new one, {self.id}."
                turn = replace(turn, notices=(*turn.notices, moved))
        self.turns.append(turn)
        return turn

    def id_for(self, statement: str) -> str | None:
        """For a memory to link to. A conversation that has no file yet takes its name from that memory."""
        if self.unsaved:
            return None
        if not (self._going_on() or self._promised_id):
            self._promised_id = self._vault.transcripts.new_id(datetime.now().astimezone(), statement)
        return self._going_on() or self._promised_id

    def take_back(self) -> Turn | None:
        if not self.turns:
            return None
        self.strike(len(self.turns) - 1)
        return self.turns.pop()

    def strike(self, number: int) -> None:
        """Take the latest spoken turn out of the transcript, its title and name, the trace and the live window."""
        ids = self._message_ids.pop(number, ())
        self._unwritten = [utterance for utterance in self._unwritten if utterance.id not in ids]
        if self.id and ids and self._vault.transcripts.file(self.id).exists():
            saved = self._vault.transcripts.read(self.id)
            left = tuple(message for message in saved.messages if message.id not in ids)
            title = _UNTITLED if not left and saved.title == _title(saved.messages) else saved.title
            was, self.id = self.id, self.id if left else without_words(self.id)
            self._vault.transcripts.write(replace(saved, id=self.id, title=title, messages=left))
            self._traces.remove(was, ids[0])
            if self.id != was:
                self._vault.transcripts.remove(was)
                self._traces.delete(was)
        self._last_written = None
        self.last_spoken = None if self.last_spoken == number else self.last_spoken
        self.window.remove(number)

    def in_git(self, number: int) -> bool:
        name, ids = f"HEAD:{FOLDER}/{self.id}.md", self._message_ids.get(number)
        return bool(ids and json.dumps(ids[0]).encode() in self._vault.repository.blobs([name]).get(name, b""))

    def was_deleted(self) -> bool:
        """Whether its file has just been found gone. The live window, which the next trace would copy, goes with it."""
        if deleted := bool(self.id and self.window.history and not self._vault.transcripts.file(self.id).exists()):
            self.window = Window()
        return deleted

    def _make_live(
        self, turn: Turn, number: int, memories: tuple[str, ...], snapshot: Snapshot, audience: Audience
    ) -> None:
        allowed = all(may_be_live(snapshot.memories.get(memory_id), audience) for memory_id in memories)
        if allowed and not turn.private and turn.message and _spoken(turn).strip():
            self.window.add(Live(_recorded(turn), memories, number))

    def _write(self, turn: Turn, number: int, memories: tuple[str, ...], audience: Audience) -> str | None:
        """What could not be written is kept, and goes with the next turn."""
        transcripts, name = self._vault.transcripts, f"{number + 1}-{random_ending()}"
        self._message_ids[number] = (name, f"{name}r")
        said = _recorded(turn)
        user = audience.user
        message = Utterance(id=name, speaker=user, time=turn.time, text=said.message, private=turn.private)
        message = replace(message, memories=memories, project=audience.project)
        self._unwritten += [message, replace(message, id=f"{name}r", speaker=ASSISTANT, text=said.reply)]
        going_on, first = self._going_on(), self._unwritten[0]
        conversation_id = (
            going_on or self._promised_id or transcripts.new_id(turn.time, first.text * (not first.private))
        )
        try:
            if going_on:
                transcripts.append(going_on, self._unwritten)
            else:
                messages = tuple(self._unwritten)
                header = Transcript(id=conversation_id, owner=user, title=_title(messages), started=messages[0].time)
                transcripts.write(replace(header, messages=messages))
        except VaultError as error:
            return str(error)
        self.id, self._unwritten, self._last_written = conversation_id, [], name
        self._promised_id = None
        self._traces.add(conversation_id, name, turn)
        return None

    def _going_on(self) -> str | None:
        return self.id if self.id and self._vault.transcripts.continues(self.id, self._last_written) else None


def _title(messages: Sequence[Utterance]) -> str:
    if not messages:
        return _UNTITLED
    return "A private conversation" if messages[0].private else excerpt(messages[0].text, 60)


def _recorded(turn: Turn) -> Exchange:
    return Exchange(blanked(turn.message, turn.secrets), blanked(_spoken(turn), turn.secrets))


def _spoken(turn: Turn) -> str:
    """The reply as the transcript has it. The `Memory:` line of a replacement holds the old value, so it stays out."""
    return ACKNOWLEDGEMENT if turn.memory and turn.answered_by is AnsweredBy.COMMAND else turn.reply


def _memories_of(turn: Turn) -> tuple[str, ...]:
    """Those that the turn saved or read out, and old values that it asked for."""
    records = (verdict for verdict in turn.records if verdict.memory.source not in _NOT_MEMORIES)
    told = (v.memory.id for v in records if v.listed or (v.sent and v.memory.status is Status.SUPERSEDED))
    return tuple(dict.fromkeys((*(turn.memory.ids if turn.memory else ()), *told)))


def _barred(snapshot: Snapshot, audience: Audience) -> list[Memory]:
    own = (m for m in snapshot.memories.values() if knows_of(audience.user, m.owner))
    return [m for m in own if m.source is not Source.IMPORTED and not may_be_live(m, audience)]


def _paired(messages: Sequence[Utterance]) -> Iterator[tuple[Utterance | None, Utterance | None]]:
    said = None
    for utterance in messages:
        if utterance.speaker.casefold() == ASSISTANT:
            yield said, utterance
            said = None
        else:
            if said:
                yield said, None
            said = utterance
    if said:
        yield said, None
