"""The one door to a person's memories. The chat, the command line, the Python API and MCP all come through it."""

import threading
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from tinytalk.domain import policy
from tinytalk.domain.memory import Fault, Memory, Snapshot, Source, Status, knows_of, plain_name
from tinytalk.domain.policy import Audience
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.domain.verdict import STANDING, Selection, Verdict
from tinytalk.language.intents.looking_back import LookingBack
from tinytalk.language.intents.questions import Question, asks_about_past
from tinytalk.language.reading import Context, Reader, Reading, load_reader
from tinytalk.language.statements import Statement, split, worth_keeping
from tinytalk.memory import edit, receipts, save, settle, tidying
from tinytalk.memory.agenda import Agenda, agenda, due, read_days
from tinytalk.memory.change import is_news
from tinytalk.memory.inbox import Inbox
from tinytalk.memory.judge import LONGEST_COMPARED, Judge
from tinytalk.memory.opening import open_vault
from tinytalk.memory.plan import SaveOptions, copies_of
from tinytalk.memory.revisions import new_figures, updating_figures
from tinytalk.memory.ringing import Bell
from tinytalk.memory.settle import OpenQuestion, Side
from tinytalk.memory.tidying import LikelyPair
from tinytalk.progress import Report, ignore
from tinytalk.retrieve.memories import lookups
from tinytalk.retrieve.memories.directory import Directory, directory
from tinytalk.retrieve.memories.retriever import Retriever
from tinytalk.settings import Settings
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.history import timeline
from tinytalk.vault.history.departed import Departed
from tinytalk.vault.history.timeline import Period

if TYPE_CHECKING:
    from tinytalk.retrieve.conversations.evidence import Evidence
    from tinytalk.retrieve.conversations.search import ConversationSearch

_MOST_COMPARED = 3
_NEAR = 0.45


class MemoryService:
    """One person's view of a vault. What reads works on the last `catch_up` or `scan`."""

    def __init__(self, settings: Settings) -> None:
        self.vault = open_vault(settings.vault, settings.user)
        self.project = (
            plain_name(settings.project or (settings.project_dir.name if settings.project_dir else "")) or None
        )
        self.inbox = Inbox(self.vault)
        self.bell = Bell(self.vault)
        self.retriever = Retriever(
            self.vault.cache,
            second_step=settings.second_step,
            project_dir=settings.project_dir,
            notes_dir=settings.notes,
            threads=settings.threads,
            is_news=lambda earlier, later: is_news(earlier, later, self.reader()),
            read=lambda text: self.reader().read(text),
        )
        self.scan_ms = 0.0
        self._embedders_loaded = False
        self._reader: Reader | None = None
        self._threads, self._loading_reader = settings.threads, threading.Lock()
        self._loading = threading.Lock()

    @property
    def audience(self) -> Audience:
        return Audience(self.vault.user, self.project)

    @property
    def snapshot(self) -> Snapshot:
        return self.vault.snapshot

    @property
    def pages(self) -> Directory:
        return directory(self.snapshot.pages, self.vault.user)

    def ready_retriever(self, report: Report = ignore) -> Retriever:
        with self._loading:
            if not self._embedders_loaded:
                self.retriever.load(report)
                self._embedders_loaded = True
        return self.retriever

    def reader(self, report: Report = ignore) -> Reader:
        with self._loading_reader:
            self._reader = self._reader or load_reader(report, self._threads)
        return self._reader

    @property
    def reader_fault(self) -> str:
        return self._reader.fault if self._reader else ""

    def index(self, report: Report = ignore) -> None:
        self.reader(report)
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

    def nearest(self, text: str) -> Memory | None:
        """The memory that some words most likely mean, if any is near."""
        current = [memory for memory in self.known() if memory.status is not Status.SUPERSEDED]
        found = self.ready_retriever().nearest(self.snapshot, text, current, 1)
        return found[0][0] if found and found[0][1] >= _NEAR else None

    def likely_pairs(self) -> list[LikelyPair]:
        """Likely duplicates and outdated pairs, but for those that the person has said are both true."""
        own = [
            memory
            for memory in self.known()
            if memory.status is Status.CURRENT
            and memory.source is not Source.IMPORTED
            and len(memory.text) <= LONGEST_COMPARED
            and not memory.gives_way_to
        ]
        own.sort(key=lambda memory: memory.created_at)
        if not own or not self.ready_retriever().static:
            return []
        found = tidying.likely_pairs(own, self.retriever.vectors_of(self.snapshot, own), self.reader())
        return [pair for pair in found if not self.inbox.is_dismissed(pair.words)]

    def links(self, memory_id: str) -> list[Memory]:
        return self.retriever.links(self.snapshot, self.audience, memory_id)

    # Changing it.

    def save(self, text: str, options: SaveOptions, report: Report = ignore) -> Receipt:
        return save.save_text(text, options, self.vault, self._judge(report), self.audience)

    def save_statements(self, statements: Sequence[Statement], options: SaveOptions) -> Receipt:
        return save.save(statements, options, self.vault, self._judge(ignore), self.audience)

    def keep(self, offers: Sequence[str], reworded: str | None = None, report: Report = ignore) -> Receipt:
        """Save offers as of when they were said, and take them out of the inbox."""
        reader, waiting = self.reader(report), {offer.text: offer for offer in self.inbox.waiting()}
        chosen = [waiting.get(text, Statement(text)) for text in offers]
        if reworded:
            chosen = [replace(part, said=chosen[0].said) for part in split(reworded, reader)]
        # One message at a time, so that a later offer can replace an earlier one.
        # One transaction, so that one /undo takes them all back.
        with self.vault.transaction():
            made = [self.save_statements(list(said), SaveOptions()) for _, said in groupby(chosen, lambda o: o.said)]
        if all(receipt.outcome is not Outcome.NOT_SAVED for receipt in made):
            self.inbox.remove(offers)
        return receipts.combined(made)

    def notice(self, reading: Reading, context: Context) -> list[Statement]:
        """What a message tells, by itself or as a new figure for a memory or an offer."""

        def near(sentence: str) -> list[str]:
            own = [m for m in self.known() if m.status is not Status.SUPERSEDED and m.source is not Source.IMPORTED]
            nearest = self.ready_retriever().nearest(self.snapshot, sentence, own, _MOST_COMPARED)
            offered = self.inbox.waiting()[-_MOST_COMPARED:]
            return [*(memory.text for memory, _ in nearest if not memory.private), *(offer.text for offer in offered)]

        return worth_keeping(reading, context) or new_figures(reading, context, self.reader(), near)

    def worth_keeping(self, message: str) -> tuple[str, ...]:
        """What a message tells of the speaker's life, secrets apart."""
        found = worth_keeping(self.reader().read(message), Context())
        return tuple(statement.text for statement in found if not statement.secret)

    def forget(self, memories: Sequence[Memory], verb: str = "Forget") -> Receipt:
        """Their rewordings go too, and so do offers that say the same."""
        with self.vault.transaction():
            standing = [m for m in self.known() if m.status is not Status.SUPERSEDED] if verb == "Forget" else []
            copies = (
                copy
                for memory in memories
                for copy in copies_of(memory.text, standing, memory.created)
                if copy.owner == memory.owner
                and (copy.scope == memory.scope or not (copy.scope.name or memory.scope.name))
            )
            receipt = edit.forget(self.vault, list({m.id: m for m in (*memories, *copies)}.values()), verb)
            self.inbox.erase([memory.text for memory in memories])
            return receipt

    def accept(self, proposals: Sequence[Memory]) -> Receipt:
        return edit.accept(self.vault, proposals, self.reader)

    def amend(self, memory: Memory, fields: Mapping[str, FieldValue], told: str) -> Receipt:
        return edit.amend(self.vault, memory, fields, told)

    def settle(self, side: Side, memory: Memory | None = None) -> Receipt:
        return settle.settle(self.vault, side, self.reader(), memory)

    def open_questions(self, memory: Memory | None = None) -> list[OpenQuestion]:
        return settle.describe(self.vault, self.reader(), memory)

    def retire(self, pair: LikelyPair) -> Receipt:
        return tidying.retire(self.vault, pair)

    def keep_both(self, pair: LikelyPair) -> None:
        self.inbox.dismiss([pair.words])

    def undo(self, change: str | None = None) -> Receipt:
        """Reverse the change that a receipt names, or else this user's last."""
        return edit.undo(self.vault, change)

    # Asking it.

    def recall(
        self, text: str, audience: Audience | None = None, earlier: Sequence[str] = (), report: Report = ignore
    ) -> Selection:
        """The memories for a request. `earlier` are the messages before it, for a follow-up."""
        selection = self.ready_retriever(report).select(
            self.snapshot, audience or self.audience, text, earlier=earlier, past=asks_about_past(text)
        )
        return updating_figures(selection, self.reader)

    def look_up(self, question: Question, audience: Audience) -> lookups.Lookup | None:
        def earlier(memory: Memory) -> list[str]:
            return [period.text for period in reversed(self.timeline(memory.id)) if period.id == memory.id]

        def later(memory: Memory) -> list[Memory]:
            return self.ready_retriever().later_news(self.snapshot, audience, memory)

        return lookups.look_up(question, self.snapshot, audience, earlier, later)

    def agenda(self, span: str = "", *, private: bool = False) -> Agenda:
        """The plans for some days, the next 30 by default. Private ones only if asked for."""
        return agenda(self.snapshot, self.audience, read_days(span, self.snapshot, self.audience), private=private)

    def due(self) -> str | None:
        """What a conversation opens with: today's and tomorrow's plans."""
        return due(self.snapshot, self.audience)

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

    def evidence(
        self, text: str, asked: LookingBack, audience: Audience, in_view: Collection[str], report: Report = ignore
    ) -> tuple["Evidence", tuple[str, ...]]:
        """What saved conversations have for a question about the past, and any warnings."""
        retriever = self.ready_retriever(report)
        models = retriever.static, retriever.encoder, self.reader(report)
        return self._conversations.evidence(
            self.vault.transcripts, self.snapshot, audience, text, asked, models, in_view=in_view, report=report
        )

    def index_conversations(self, report: Report = ignore) -> None:
        """Only a search waits for this, so it can run beside the chat."""
        self._conversations.update(self.vault.transcripts, self.vault.user, self.ready_retriever(report).static, report)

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

    def _judge(self, report: Report) -> Judge:
        retriever = self.ready_retriever(report)

        def nearest(text: str, among: Sequence[Memory], limit: int) -> list[tuple[Memory, float]]:
            return retriever.nearest(self.snapshot, text, among, limit)

        return Judge(self.reader(report), nearest, retriever.subject_tag, retriever.may_be_delicate)

    @cached_property
    def _conversations(self) -> "ConversationSearch":
        from tinytalk.retrieve.conversations.search import ConversationSearch

        return ConversationSearch(self.vault.cache, Departed(self.vault))
