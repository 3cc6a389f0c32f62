"""The one door to a person's memories. The chat, the command line, the Python API and MCP all come through it."""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from tinytalk.domain import policy
from tinytalk.domain.memory import Fault, Memory, Snapshot, Status, knows_of, plain_name
from tinytalk.domain.policy import Audience
from tinytalk.domain.receipt import Receipt
from tinytalk.domain.verdict import STANDING, Selection, Verdict
from tinytalk.language.intents.questions import Question, asks_about_past
from tinytalk.memory import edit, save, settle
from tinytalk.memory.dismissals import Dismissals
from tinytalk.memory.plan import SaveOptions
from tinytalk.progress import Report, ignore
from tinytalk.retrieve.memories import lookups
from tinytalk.retrieve.memories.retriever import Retriever
from tinytalk.settings import Settings
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.history import timeline
from tinytalk.vault.history.timeline import Period
from tinytalk.vault.vault import Vault

if TYPE_CHECKING:
    from tinytalk.retrieve.conversations.search import ConversationSearch


class MemoryService:
    """One person's view of a vault. What reads works on the last `catch_up` or `scan`."""

    def __init__(self, settings: Settings) -> None:
        self.vault = Vault.open(settings.vault, settings.user)
        self.project = (
            plain_name(settings.project or (settings.project_dir.name if settings.project_dir else "")) or None
        )
        self.dismissals = Dismissals(self.vault.cache)
        self.retriever = Retriever(
            self.vault.cache,
            second_step=settings.second_step,
            project_dir=settings.project_dir,
            notes_dir=settings.notes,
            threads=settings.threads,
        )
        self.scan_ms = 0.0
        self._embedders_loaded = False
        self._loading = threading.Lock()

    @property
    def audience(self) -> Audience:
        return Audience(self.vault.user, self.project)

    @property
    def snapshot(self) -> Snapshot:
        return self.vault.snapshot

    def ready_retriever(self, report: Report = ignore) -> Retriever:
        with self._loading:
            if not self._embedders_loaded:
                self.retriever.load(report)
                self._embedders_loaded = True
        return self.retriever

    def index(self, report: Report = ignore) -> None:
        self.ready_retriever(report).update(self.vault.scan(), report)

    def catch_up(self, *, commit: bool = True) -> list[str]:
        """Take up what was changed by hand. Returns warnings."""
        started = time.perf_counter()
        self.vault.scan()
        self.scan_ms = (time.perf_counter() - started) * 1000
        return self.vault.commit_hand_edits(rescan=False) if commit else []

    def close(self) -> None:
        self.retriever.close()
        self.vault.close()

    # What is there.

    def known(self) -> list[Memory]:
        """Every memory that this user may know of."""
        return [memory for memory in self.snapshot.memories.values() if knows_of(self.vault.user, memory.owner)]

    def scan(self) -> list[Memory]:
        self.vault.scan()
        return self.known()

    def get(self, memory_id: str) -> Memory | None:
        memory = self.snapshot.memories.get(memory_id)
        return memory if memory and knows_of(self.vault.user, memory.owner) else None

    def faults(self) -> list[Fault]:
        return [fault for fault in self.snapshot.faults if knows_of(self.vault.user, fault.owner)]

    def listing(self) -> list[Verdict]:
        """All but old values, private ones included, each with what would keep it out of a prompt."""
        audience = self.audience
        return [lookups.shown(memory, audience) for memory in self.known() if memory.status is not Status.SUPERSEDED]

    def links(self, memory_id: str) -> list[Memory]:
        return self.retriever.links(self.snapshot, self.audience, memory_id)

    # Changing it.

    def save(self, statements: Sequence[str], options: SaveOptions, report: Report = ignore) -> Receipt:
        return save.save(statements, options, self.vault, self.ready_retriever(report), self.audience)

    def forget(self, memories: Sequence[Memory], verb: str = "Forget") -> Receipt:
        return edit.forget(self.vault, memories, verb)

    def accept(self, proposals: Sequence[Memory]) -> Receipt:
        return edit.accept(self.vault, proposals)

    def amend(self, memory: Memory, fields: Mapping[str, FieldValue], told: str) -> Receipt:
        return edit.amend(self.vault, memory, fields, told)

    def settle(self, side: settle.Side, memory: Memory | None = None) -> Receipt:
        return settle.settle(self.vault, side, memory)

    def undo(self) -> Receipt:
        return edit.undo(self.vault)

    # Asking it.

    def recall(
        self, text: str, audience: Audience | None = None, earlier: Sequence[str] = (), report: Report = ignore
    ) -> Selection:
        """The memories for a request. `earlier` are the messages before it, for a follow-up."""
        return self.ready_retriever(report).select(
            self.snapshot, audience or self.audience, text, earlier=earlier, past=asks_about_past(text)
        )

    def look_up(self, question: Question, audience: Audience) -> lookups.Lookup | None:
        def earlier(memory: Memory) -> list[str]:
            return [period.text for period in reversed(self.timeline(memory.id)) if period.id == memory.id]

        return lookups.look_up(question, self.snapshot, audience, earlier)

    def search(self, text: str) -> Selection:
        """The memories that are about these words, then the best saved messages. Never private ones."""
        audience = self.audience
        selection = self.ready_retriever().select(self.snapshot, audience, text)
        allowed = [m for m in self.known() if not m.private and not policy.barred_from_owner(m, audience)]
        named = [lookups.shown(memory, audience) for memory in lookups.find(text, allowed)]
        chosen = (verdict for verdict in selection.verdicts if verdict.sent and verdict.reason not in STANDING)
        matches = {verdict.memory.id: verdict for verdict in (*named, *chosen)}
        said = self.search_conversations(text)
        return replace(
            selection, verdicts=(*matches.values(), *said.verdicts), warnings=(*selection.warnings, *said.warnings)
        )

    def search_conversations(self, text: str, report: Report = ignore) -> Selection:
        retriever = self.ready_retriever(report)
        return self._conversations.search(
            self.vault.transcripts,
            self.snapshot,
            self.audience,
            text,
            retriever.static,
            encoder=retriever.encoder,
            report=report,
        )

    def timeline(self, memory_id: str) -> list[Period]:
        return timeline.timeline(self.vault, self.snapshot, memory_id)

    def history(self, text: str, *, private: bool = False) -> list[Period]:
        """Each value of the facts with this id or these words, oldest first. Private ones only if asked for."""
        audience = self.audience

        def allowed(memory: Memory) -> bool:
            return (private or not memory.private) and not policy.barred_but_for_age(memory, audience)

        periods: list[Period] = []
        for memory in lookups.find(text, filter(allowed, self.known())):
            if all(period.id != memory.id for period in periods):
                periods += self.timeline(memory.id)
        known = self.snapshot.memories
        return [p for p in periods if allowed(p.memory) and allowed(known[p.id]) and (private or not p.private)]

    def drop_what_was_purged(self) -> None:
        """What is held in memory may hold the purged words, and would write them back."""
        self.vault.uncommitted.clear()
        self.__dict__.pop("_conversations", None)
        self.vault.scan()

    @cached_property
    def _conversations(self) -> "ConversationSearch":
        from tinytalk.retrieve.conversations.search import ConversationSearch

        return ConversationSearch(self.vault.cache)
