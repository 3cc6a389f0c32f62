"""A person at a vault: their memories, their model and the conversation that is open. `turn.take_turn` drives it.

Whatever changes the conversation takes turns. What only reads can run beside that.
"""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import TracebackType
from typing import Self

from tinytalk.chat import live, offers, warm_start
from tinytalk.chat.answering import Scene
from tinytalk.chat.conversation import Conversation
from tinytalk.chat.conversations import Conversations
from tinytalk.chat.loader import ModelLoader
from tinytalk.chat.read_ahead import Drafts, read_ahead
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.memory import Memory, Snapshot
from tinytalk.domain.policy import Audience
from tinytalk.errors import TinyTalkError
from tinytalk.memory.service import MemoryService
from tinytalk.models import embedders
from tinytalk.models.backend import ChatModel
from tinytalk.progress import Report, ignore
from tinytalk.settings import Settings
from tinytalk.text import counted
from tinytalk.vault import model_cache
from tinytalk.vault.files.transcripts import without_words
from tinytalk.vault.purge import apply as purges
from tinytalk.vault.vault import checked_user

_MOST_FAULTS_NAMED = 20
_PAUSE_BEFORE_READING_S = 0.3


class Session:
    def __init__(self, settings: Settings) -> None:
        for flag, folder in (("--notes", settings.notes), ("--project-dir", settings.project_dir)):
            if folder and not folder.is_dir():
                raise TinyTalkError(f"{flag} names {folder}, which is not a folder.")
        self.settings = settings
        self.memory = MemoryService(settings)
        self.vault = self.memory.vault
        self.models = ModelLoader(settings, lambda model: warm_start.start_warm(self.memory, model))
        self.conversations = Conversations(self.vault)
        self.conversation = Conversation(self.vault)
        """Another one takes its place on /new, /resume and /user."""
        self.conversations.drop_outdated_traces()
        self._notices = self.vault.take_notices()
        self._seen: tuple[Snapshot, Audience] | None = None
        self._withdrawn: list[Memory] = []
        self._purged = purges.stamp(self.vault)
        self._turn_lock = threading.RLock()
        self._reading_soon = threading.Timer(0, self._read_ahead_if_idle)
        self._drafts = Drafts(self._turn_lock, self._read_draft)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        self.close()

    @property
    def substitutions(self) -> tuple[str, ...]:
        """Which defaults have a stand-in, and why."""
        info = self.models.info
        found = (info and info.substitution, self.memory.retriever.static and embedders.substitution())
        return tuple(text for text in found if isinstance(text, str))

    def audience(self) -> Audience:
        return replace(self.memory.audience, granted=self.conversation.granted)

    def scene(self) -> Scene:
        return Scene(
            self.audience(),
            self.conversation.window.history,
            self.settings.max_reply,
            self.settings.enforce,
            attachments=self.conversation.attachments,
        )

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return [*notices, *self.conversation.attachments.take_notices()]

    def load_model(self, report: Report = ignore) -> None:
        """Saves, lookups and most commands work without it."""
        self.models.model(report)
        self._read_ahead_if_idle()

    def switch_model(self, spec: str | ChatModel | None, report: Report = ignore) -> None:
        self.models.switch(spec, report)
        self._read_ahead_if_idle()

    def index_conversations(self, report: Report = ignore) -> None:
        """Returns at once. Only a search waits for it to finish."""
        threading.Thread(target=self.memory.index_conversations, args=(report,), daemon=True).start()

    def draft(self, text: str) -> None:
        """What has been typed so far, for the model to read ahead. Returns at once, from any thread."""
        if self.settings.read_drafts:
            self._drafts.put(text)

    @contextlib.contextmanager
    def busy(self) -> Iterator[None]:
        self._drafts.clear()
        with self._turn_lock:
            self._reading_soon.cancel()
            yield

    def catch_up(self, *, commit: bool = True) -> list[str]:
        """Take up what was changed by hand since the last turn. Returns warnings."""
        warnings = self.memory.catch_up(commit=commit and not self.conversation.unsaved)
        if self.conversation.was_deleted():
            self.conversations.drop_outdated_traces()
            self.models.forget()
            self._notices.append("This conversation's file is gone, so the model no longer sees its earlier turns.")
        self.sweep()
        return warnings

    def sweep(self) -> None:
        """Take out of the live window, and the model's cache, whatever has come to fail policy."""
        if (purged := purges.stamp(self.vault)) != self._purged:
            self._purged = purged
            self._reread_after_purge()
        now = self.vault.snapshot, self.audience()
        deleted = live.deleted(self._seen[0], now[0]) if self._seen else []
        if self._seen and (gone := live.lapsed(*self._seen, *now)):
            self._put_out_of_view(gone)
            for memory in gone if self.vault.manual else ():
                if memory in deleted:
                    self.conversations.withhold(memory)
        if deleted:
            self.conversations.erase_from_traces(deleted)
        self._seen = now

    def forget_offers(self, texts: Sequence[str]) -> None:
        """The turns that told them leave the model's view for good, as those of a forgotten memory do."""
        if told := [Memory(id="", path="", text=text, owner=self.vault.user) for text in texts]:
            self._put_out_of_view(told)
            self._withdrawn += told
        for memory in told:
            self.conversations.withhold(memory)

    def _put_out_of_view(self, gone: Sequence[Memory]) -> None:
        model_cache.drop(self.vault.cache)
        self.models.forget()
        if left := self.conversation.window.evict(gone, self.vault.snapshot):
            self._notices.append(f"The model no longer sees {counted(left, 'earlier turn')} about that memory.")

    def record(self, turn: Turn, *, spoken: bool) -> Turn:
        """End a turn: add what else the person must be told, and keep it in the conversation."""
        if turn.answered_by is AnsweredBy.MODEL:
            self.conversation.granted = frozenset()
        with contextlib.suppress(TinyTalkError):
            self.sweep()
        faults = [str(fault) for fault in self.memory.faults()]
        if len(faults) > _MOST_FAULTS_NAMED:
            faults[_MOST_FAULTS_NAMED:] = [
                f"{len(faults) - _MOST_FAULTS_NAMED:,} more faults: tinytalk check lists them."
            ]
        faults += filter(None, [self.memory.reader_fault])
        turn = replace(turn, warnings=(*faults, *turn.warnings), notices=(*self.take_notices(), *turn.notices))
        turn = self.conversation.add(turn, self.vault.snapshot, self.audience(), spoken=spoken)
        if self._withdrawn:
            # Only now, since this turn's own trace names them.
            self.conversations.erase_from_traces(self._withdrawn)
            self._withdrawn = []
        if turn.off_record or turn.secrets:
            self.models.forget()
        if turn.answered_by is AnsweredBy.MODEL:
            read_ahead(self.scene(), self.memory, self.models)
        else:
            # Saves and commands often come in runs, and reading after each would only slow the next.
            self._reading_soon = threading.Timer(_PAUSE_BEFORE_READING_S, self._read_ahead_if_idle)
            self._reading_soon.daemon = True
            self._reading_soon.start()
        return turn

    def start(self, *, unsaved: bool = False, user: str | None = None) -> None:
        """Begin a new conversation, as another user if one is named."""
        with self._turn_lock:
            self.vault.user = checked_user(user or self.vault.user)
            self._open(Conversation(self.vault, unsaved=unsaved))

    def resume(self, conversation_id: str) -> None:
        with self._turn_lock:
            transcript = self.conversations.read(conversation_id)
            self._open(Conversation.resumed(self.vault, transcript, self.vault.scan(), self.memory.audience))
            self._read_ahead_if_idle()

    def take_back(self) -> str | None:
        """Drop the last turn, so that its message can be sent again. A memory that it saved stays."""
        with self._turn_lock:
            turn = self.conversation.take_back()
            model_cache.drop(self.vault.cache)
            return turn.message if turn else None

    def delete(self, conversation_id: str) -> None:
        with self._turn_lock:
            self.conversations.delete(conversation_id)
            if conversation_id == self.conversation.id:
                self.start()

    def idle(self) -> None:
        """Work that can wait until the person is reading."""
        self._commit_conversation()
        self.conversations.drop_outdated_traces()
        self.conversations.erase_from_traces()
        self.vault.tidy()

    def close(self) -> None:
        self._reading_soon.cancel()
        self._drafts.close()
        self._keep_warm()
        self.models.close()
        self._commit_conversation()
        self.conversations.drop_outdated_traces()
        with contextlib.suppress(TinyTalkError):
            self.conversations.erase_from_traces()
        self.memory.close()

    def _commit_conversation(self) -> None:
        if self.conversation.id:
            self.vault.commit_conversations()

    def _open(self, conversation: Conversation) -> None:
        self._commit_conversation()
        self.conversation = conversation
        self._seen = self.vault.snapshot, self.audience()
        self.models.forget()

    def _reread_after_purge(self) -> None:
        self.memory.drop_what_was_purged()
        self._notices.append("A memory was purged, so this conversation was read again from what is left on disk.")
        try:
            name = self.conversation.id or ""
            self.resume(name if name in self.vault.transcripts.stamps() else without_words(name))
        except TinyTalkError:
            self.start(unsaved=self.conversation.unsaved)

    def _keep_warm(self) -> None:
        if self.models.loaded and self.conversation.id and self._turn_lock.acquire(blocking=False):
            try:
                # Under the vault's lock, a forget in another process comes wholly before this or wholly after.
                with contextlib.suppress(TinyTalkError), self.vault.locked():
                    self.vault.scan()
                    self.sweep()
                    warm_start.keep_warm(self.conversation, self.scene(), self.memory, self.models.loaded)
            finally:
                self._turn_lock.release()

    def _read_draft(self, text: str) -> None:
        self._reading_soon.cancel()
        self.sweep()
        read_ahead(self.scene(), self.memory, self.models, text)
        # Its reading is kept, so the message does not wait for the reader when it is sent.
        offers.read(text, self.memory, self.conversation)

    def _read_ahead_if_idle(self) -> None:
        if self._turn_lock.acquire(blocking=False):
            try:
                with contextlib.suppress(TinyTalkError):
                    self.sweep()
                    read_ahead(self.scene(), self.memory, self.models)
            finally:
                self._turn_lock.release()
