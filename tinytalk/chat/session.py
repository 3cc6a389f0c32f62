"""A person at a vault: the one door through which every interface sends messages.

`send` and the methods that change the conversation take turns. Those that only read can run beside them.
"""

import contextlib
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from tinytalk.chat import answering, commands, library, live, messages, why
from tinytalk.chat.dialogue import Dialogue
from tinytalk.chat.engines import Engines, remote_warning
from tinytalk.chat.turn import AnsweredBy, Listener, Turn
from tinytalk.errors import TinyTalkError
from tinytalk.facts.conversation import Conversation
from tinytalk.facts.memory import Fault, Memory, Snapshot, plain_name
from tinytalk.models.backend import ChatModel, ModelInfo
from tinytalk.progress import Report, ignore
from tinytalk.remember.dismissals import Dismissals
from tinytalk.retrieve.policy import Audience, knows_of
from tinytalk.settings import Settings
from tinytalk.text import counted
from tinytalk.vault import erasure, timeline
from tinytalk.vault.review import Review
from tinytalk.vault.vault import Vault, checked_user

if TYPE_CHECKING:
    from tinytalk.retrieve.search import Archive

LONGEST_MESSAGE = 2_000_000

_MOST_FAULTS_NAMED = 20
_PAUSE_BEFORE_READING_S = 0.3


class Session:
    def __init__(self, settings: Settings) -> None:
        for flag, folder in (("--notes", settings.notes), ("--project-dir", settings.project_dir)):
            if folder and not folder.is_dir():
                raise TinyTalkError(f"{flag} names {folder}, which is not a folder.")
        self.settings = settings
        self.vault = Vault.open(settings.vault, settings.user)
        self.engines = Engines(settings, self.vault)
        self.dismissals = Dismissals(self.vault.cache)
        self.dialogue = Dialogue(self.vault)
        self.project = (
            plain_name(settings.project or (settings.project_dir.name if settings.project_dir else "")) or None
        )
        self.epoch = 0
        """Goes up whenever another conversation takes this one's place."""
        self.granted: frozenset[str] = frozenset()
        self.offers: dict[int, str] = {}
        """The latest suggestions that are still open, by the number that they were shown with."""
        self.scan_ms = 0.0
        self._notices = self.vault.take_notices()
        self._seen: tuple[Snapshot, Audience] | None = None
        self._told_of: set[str] = set()
        self._purged = erasure.stamp(self.vault)
        self._turn_lock = threading.RLock()
        self._reading_soon = threading.Timer(0, self._read_ahead_if_idle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        self.close()

    @property
    def user(self) -> str:
        return self.vault.user

    @property
    def turns(self) -> Sequence[Turn]:
        return self.dialogue.turns

    @property
    def conversation_id(self) -> str | None:
        return self.dialogue.id

    @property
    def unsaved(self) -> bool:
        return self.dialogue.unsaved

    @property
    def model_info(self) -> ModelInfo | None:
        return self.engines.loaded.info if self.engines.loaded else None

    @property
    def substitutions(self) -> tuple[str, ...]:
        return self.engines.substitutions

    @property
    def review(self) -> Review:
        return Review(self.vault)

    @cached_property
    def archive(self) -> "Archive":
        from tinytalk.retrieve.search import Archive

        return Archive(self.vault.cache)

    def audience(self) -> Audience:
        return Audience(self.user, self.project, granted=self.granted)

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def load(self, report: Report = ignore) -> None:
        """Load the embedders and the chat model. Saves, lookups and most commands work without the model."""
        self.engines.ready_retriever(report)
        self.load_model(report)

    def load_model(self, report: Report = ignore) -> None:
        self.engines.model(report)
        self._read_ahead_if_idle()

    def index(self, report: Report = ignore) -> None:
        self.engines.ready_retriever(report).update(self.vault.scan(), report)

    def switch_model(self, spec: str | ChatModel | None, report: Report = ignore) -> None:
        self.engines.switch(spec, report)
        self._read_ahead_if_idle()

    def send(
        self, text: str, listen: Listener = ignore, stop: threading.Event | None = None, *, material: str | None = None
    ) -> Turn:
        """Take one message or slash command. What cannot be done comes back as a refused turn, with the reason.

        `material` goes to the model after the message, and is never read as a command or a request to remember.
        """
        with self._turn_lock:
            text = (f"{text}\n\n{material}" if material else text).encode(errors="replace").decode()
            self._reading_soon.cancel()
            spoken, warnings = False, []
            try:
                _refuse_the_unreadable(text)
                warnings = self._catch_up(commit=not commands.is_preview(text))
                if material:
                    turn, spoken = messages.ask_model(self, text, text, listen, stop), True
                elif command := text if commands.is_command(text) else messages.as_command(self, text):
                    turn, spoken = commands.run(self, command, listen, stop)
                else:
                    turn, spoken = messages.take(self, text, listen, stop), True
            except TinyTalkError as error:
                turn = Turn(reply=str(error), answered_by=AnsweredBy.REFUSED)
            return self._conclude(replace(turn, message=text, warnings=(*warnings, *turn.warnings)), spoken=spoken)

    def speak(self, ready: answering.Ready, listen: Listener, stop: threading.Event | None) -> Turn:
        """Have the model answer a prepared page."""
        if (host := ready.model.info.remote_host) and host not in self._told_of:
            self._told_of.add(host)
            ready = replace(ready, turn=replace(ready.turn, warnings=(remote_warning(host), *ready.turn.warnings)))
        try:
            turn = answering.generate(ready, listen, stop)
        finally:
            if ready.turn.private:
                self.engines.forget()
        self.granted = frozenset()
        return turn

    def sweep(self) -> None:
        """Take out of the live window, and the model's cache, whatever has come to fail policy."""
        if (purged := erasure.stamp(self.vault)) != self._purged:
            self._purged = purged
            self._reread_after_purge()
        now = self.vault.snapshot, self.audience()
        if self._seen and (gone := live.lapsed(*self._seen, *now)):
            self.engines.forget()
            if left := self.dialogue.window.evict(gone, now[0]):
                self._notices.append(f"The model no longer sees {counted(left, 'earlier turn')} about that memory.")
        self._seen = now

    def may_show(self, ids: Iterable[str]) -> bool:
        return all(live.may_be_live(self.vault.snapshot.memories.get(i), self.audience()) for i in ids)

    def start(self, *, unsaved: bool = False, user: str | None = None) -> None:
        """Begin a new conversation, as another user if one is named."""
        with self._turn_lock:
            self.vault.user = checked_user(user or self.user)
            self._replace_dialogue(Dialogue(self.vault, unsaved=unsaved))

    def resume(self, conversation_id: str) -> None:
        with self._turn_lock:
            conversation = self.vault.transcripts.read(library.own(self.vault, conversation_id))
            self._replace_dialogue(Dialogue.resumed(self.vault, conversation, self.vault.scan(), self.audience()))
            self._read_ahead_if_idle()

    def take_back(self) -> str | None:
        """Drop the last turn, so that its message can be sent again. A memory that it saved stays."""
        with self._turn_lock:
            turn = self.dialogue.take_back()
            return turn.message if turn else None

    def conversations(self, words: str = "") -> list[Conversation]:
        return library.listing(self.vault, words)

    def rename(self, conversation_id: str, title: str) -> None:
        with self._turn_lock:
            library.rename(self.vault, conversation_id, title)

    def export(self, conversation_id: str, path: Path | str) -> Path:
        return library.export(self.vault, conversation_id, Path(path))

    def delete(self, conversation_id: str) -> None:
        with self._turn_lock:
            library.delete(self.vault, conversation_id)
            if conversation_id == self.conversation_id:
                self.start()

    def known(self) -> list[Memory]:
        """Every memory that this user may know of, as of the last scan."""
        return [memory for memory in self.vault.snapshot.memories.values() if knows_of(self.user, memory.owner)]

    def memories(self) -> list[Memory]:
        self.vault.scan()
        return self.known()

    def faults(self) -> list[Fault]:
        return [fault for fault in self.vault.snapshot.faults if knows_of(self.user, fault.owner)]

    def links(self, memory_id: str) -> list[Memory]:
        return self.engines.retriever.links(self.vault.snapshot, self.audience(), memory_id)

    def timeline(self, memory_id: str) -> list[timeline.Period]:
        return timeline.timeline(self.vault, self.vault.snapshot, memory_id)

    def explain(self, turn: Turn, memory_id: str) -> tuple[why.Check, ...]:
        memory = self.vault.snapshot.memories.get(memory_id)
        return why.explain(turn, memory_id, memory if memory and knows_of(self.user, memory.owner) else None)

    def idle(self) -> None:
        """Work that can wait until the person is reading."""
        if self.conversation_id:
            self.vault.commit_conversations()
        self.vault.tidy()

    def close(self) -> None:
        self._reading_soon.cancel()
        self.engines.close()
        if self.conversation_id:
            self.vault.commit_conversations()
        self.vault.close()

    def _catch_up(self, *, commit: bool) -> list[str]:
        """Take up what was changed by hand since the last turn. Returns warnings."""
        started = time.perf_counter()
        self.vault.scan()
        self.scan_ms = (time.perf_counter() - started) * 1000
        warnings = self.vault.commit_hand_edits(rescan=False) if commit and not self.unsaved else []
        self.sweep()
        return warnings

    def _conclude(self, turn: Turn, *, spoken: bool) -> Turn:
        with contextlib.suppress(TinyTalkError):
            self.sweep()
        faults = [str(fault) for fault in self.faults()]
        if len(faults) > _MOST_FAULTS_NAMED:
            faults[_MOST_FAULTS_NAMED:] = [
                f"{len(faults) - _MOST_FAULTS_NAMED:,} more faults: tinytalk check lists them."
            ]
        turn = replace(turn, warnings=(*faults, *turn.warnings), notices=(*self.take_notices(), *turn.notices))
        if turn.suggestions or spoken:
            self.offers = dict(enumerate(turn.suggestions, 1))
        turn = self.dialogue.add(turn, self.vault.snapshot, self.audience(), spoken=spoken)
        if turn.answered_by is AnsweredBy.MODEL:
            answering.read_ahead(self, self.vault.snapshot)
        else:
            # Saves and commands often come in runs, and reading after each would only slow the next.
            self._reading_soon = threading.Timer(_PAUSE_BEFORE_READING_S, self._read_ahead_if_idle)
            self._reading_soon.daemon = True
            self._reading_soon.start()
        return turn

    def _replace_dialogue(self, dialogue: Dialogue) -> None:
        if self.conversation_id:
            self.vault.commit_conversations()
        self.dialogue, self.granted, self.offers = dialogue, frozenset(), {}
        self._seen = self.vault.snapshot, self.audience()
        self.engines.forget()
        self.epoch += 1

    def _reread_after_purge(self) -> None:
        """Turns held in memory may hold the purged words, and would write them back."""
        self.vault.uncommitted.clear()
        self.__dict__.pop("archive", None)
        self._notices.append("A memory was purged, so this conversation was read again from what is left on disk.")
        self.vault.scan()
        try:
            self.resume(self.conversation_id or "")
        except TinyTalkError:
            self.start(unsaved=self.unsaved)

    def _read_ahead_if_idle(self) -> None:
        if self._turn_lock.acquire(blocking=False):
            try:
                with contextlib.suppress(TinyTalkError):
                    self.sweep()
                    answering.read_ahead(self, self.vault.snapshot)
            finally:
                self._turn_lock.release()


def _refuse_the_unreadable(text: str) -> None:
    if not text.strip():
        raise TinyTalkError("The message is empty.")
    if len(text) > LONGEST_MESSAGE:
        raise TinyTalkError(
            f"The message has {len(text):,} characters, far more tokens than a window holds, and the limit is "
            f"{LONGEST_MESSAGE:,}. Nothing was sent or saved. /ingest takes a whole document."
        )
