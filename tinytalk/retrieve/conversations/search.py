"""Search of saved conversations, which happens on request only."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from tinytalk.domain.memory import Memory, Snapshot, Source, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.transcript import ASSISTANT, THE_USER
from tinytalk.domain.verdict import Reason, Scores, Selection, Verdict
from tinytalk.language.intents.looking_back import LookingBack, looks_back
from tinytalk.language.intents.search_query import Query, read_query
from tinytalk.language.reading import LIKELY, Reader
from tinytalk.language.secrets import blanked, secrets_in
from tinytalk.models.backend import Embedder
from tinytalk.progress import Report, ignore
from tinytalk.retrieve.conversations.evidence import Evidence, Hit, Scorer
from tinytalk.retrieve.conversations.index import MessageIndex, Table
from tinytalk.retrieve.conversations.likeness import Likeness
from tinytalk.retrieve.conversations.passage import passage
from tinytalk.retrieve.conversations.policy import Outdating, Screen
from tinytalk.retrieve.conversations.rank import Wording, on_the_day, rank, shortlist
from tinytalk.retrieve.keywords import Mask
from tinytalk.text import quoted
from tinytalk.vault.files.transcripts import Transcripts
from tinytalk.vault.history.departed import Departed

_LONGEST_REQUEST = 2000
_MOST_TERMS = 48
_TERSE_WORDS = 2
_REPEATED_WITHIN = 6
_MOST_HITS, _MOST_HITS_OF_A_TALK, _LAST_EXCHANGES, _EARLIER_READ = 30, 10, 3, 2
_MOST_PASSED_OVER, _OPENING_READ = 60, 300


@dataclass(frozen=True)
class _View:
    """The archive as one request may see it."""

    table: Table
    shown: Mask
    screen: Screen
    outdating: Outdating
    query: Query
    likeness: Likeness | None
    warnings: tuple[str, ...]

    def verdict(self, row: int, scores: Scores | None = None) -> Verdict:
        table = self.table
        number, said = table.conversation[row], table.messages[row]
        conversation, first = table.conversations[number], table.starts[number]
        # An imported conversation, or one from an earlier release, has its secrets as they were typed.
        nearby = {first, *range(max(first, row - _REPEATED_WITHIN), row + 1)}
        secrets = {secret for at in nearby for secret in secrets_in(table.messages[at].text)}
        said, title = replace(said, text=blanked(said.text, secrets)), self.screen.title(table, number, self.shown)
        outdated = self.outdating.why(said)
        memory = Memory(
            id=said.id,
            path=conversation.path,
            text=said.text,
            owner=conversation.owner,
            status=Status.SUPERSEDED if outdated else Status.CURRENT,
            source=Source.CONVERSATION,
            origin=said.speaker,
            created=said.time,
        )
        detail = f"in {quoted(blanked(title, secrets), 60)}" if title else "in a saved conversation"
        detail += f"; may be out of date: {outdated}" if outdated else ""
        return Verdict(memory, Reason.REQUESTED, scores, detail=detail)

    def said_by(self, speakers: Collection[str]) -> Mask:
        return self.shown & np.isin(self.table.speaker, [self.table.speakers.get(name, -1) for name in speakers])

    def latest(self, among: Mask, most: int) -> list[int]:
        rows = np.flatnonzero(among)
        return list(rows[np.argsort(self.table.moment[rows], kind="stable")[: -most - 1 : -1]].tolist())

    def exchange(self, row: int, replies: Mask) -> list[int]:
        """A message and its reply, whichever of them this is."""
        first, conversation = row - int(replies[row]), self.table.conversation
        rows = range(max(first, 0), min(first + 2, len(conversation)))
        return [
            at for at in rows if self.shown[at] and conversation[at] == conversation[row] and replies[at] == at - first
        ]

    def earlier(self, row: int) -> tuple[str, ...]:
        table = self.table
        first = table.starts[table.conversation[row]]
        theirs = (first + np.flatnonzero(table.speaker[first:row] == table.speaker[row])).tolist()
        return tuple(table.messages[at].text for at in sorted({*theirs[:1], *theirs[-_EARLIER_READ:]}))


class ConversationSearch:
    def __init__(self, cache: Path | None, departed: Departed | None = None) -> None:
        self._cache = cache
        self._index: MessageIndex | None = None
        self._likeness: Likeness | None = None
        self._screen = Screen(departed)
        self._lock = threading.Lock()

    def update(self, transcripts: Transcripts, user: str, static: Embedder | None, report: Report = ignore) -> None:
        """Read the archive ahead of the first search."""
        with self._lock:
            self._likeness_by(static, self._updated(transcripts, user, report))

    def search(
        self,
        transcripts: Transcripts,
        snapshot: Snapshot,
        audience: Audience,
        text: str,
        static: Embedder | None,
        *,
        encoder: Embedder | None = None,
        limit: int = 10,
        report: Report = ignore,
    ) -> Selection:
        """The messages that best answer `text`, best first."""
        with self._lock:
            view = self._view(transcripts, snapshot, audience, text, static, report)
            terse = len(text.split(maxsplit=_TERSE_WORDS)) <= _TERSE_WORDS
            ranked = (
                rank(view.table, view.query, view.shown, view.likeness, encoder, limit, terse=terse)
                if view.shown.any()
                else []
            )
            whole = [view.verdict(row, scores) for row, scores in ranked]
        verdicts = tuple(replace(verdict, passage=passage(verdict.memory.text, view.query)) for verdict in whole)
        rankers = ("BM25", *(embedder.name for embedder in (static, encoder) if embedder))
        return Selection(verdicts, {v.memory.id: v for v in reversed(verdicts)}, rankers, view.warnings)

    def evidence(
        self,
        transcripts: Transcripts,
        snapshot: Snapshot,
        audience: Audience,
        text: str,
        asked: LookingBack,
        models: tuple[Embedder | None, Embedder | None, Reader],
        *,
        in_view: Collection[str] = (),
        report: Report = ignore,
    ) -> tuple[Evidence, tuple[str, ...]]:
        """For a question about the past, with warnings. `in_view` are the messages that the model sees anyway."""
        static, encoder, reader = models
        with self._lock:
            view = self._view(transcripts, snapshot, audience, text, static, report, asked)
            hits, wording = (
                _hits(view, asked, audience.user, in_view, reader) if view.shown.any() else ([], Wording.of(view.query))
            )
        return Evidence(hits, Scorer(view.query, wording, static, encoder), asked, reader), view.warnings

    def _view(
        self,
        transcripts: Transcripts,
        snapshot: Snapshot,
        audience: Audience,
        text: str,
        static: Embedder | None,
        report: Report,
        past: LookingBack | None = None,
    ) -> _View:
        index = self._updated(transcripts, audience.user, report)
        table, warnings, likeness = index.table, list(index.warnings), self._likeness_by(static, index)
        if likeness is None:
            warnings.append("Conversations were searched by their exact words only: the embedder is not loaded.")
        today = audience.now.date()
        query = read_query(text[:_LONGEST_REQUEST], table.speakers, audience.user, table.span, today, past)
        if len(text) > _LONGEST_REQUEST or len(query.words) > _MOST_TERMS:
            query = replace(query, words=dict(islice(query.words.items(), _MOST_TERMS)))
            warnings.append(f"The request is long, so only its first {len(query.words)} key words were searched for.")
        shown = self._screen.visible(table, snapshot, audience) & ~table.canned
        return _View(table, shown, self._screen, Outdating(snapshot, audience), query, likeness, tuple(warnings))

    def _updated(self, transcripts: Transcripts, user: str, report: Report) -> MessageIndex:
        if self._index is None or self._index.user != user:
            self._index, self._likeness = MessageIndex(self._cache, user), None
        self._index.update(transcripts, report)
        return self._index

    def _likeness_by(self, embedder: Embedder | None, index: MessageIndex) -> Likeness | None:
        if embedder is None:
            return None
        if self._likeness is None or self._likeness.embedder.name != embedder.name:
            self._likeness = Likeness(embedder)
        self._likeness.learn(index.vocabulary)
        return self._likeness


def _hits(
    view: _View, asked: LookingBack, user: str, in_view: Collection[str], reader: Reader
) -> tuple[list[Hit], Wording]:
    table, query = view.table, view.query
    both_sides = asked.talk and not query.of_oneself
    wanted, most = (view.shown, _MOST_HITS_OF_A_TALK) if both_sides else (_own(view, asked, user), _MOST_HITS)
    ranked, wording = shortlist(table, query, view.shown, wanted, view.likeness, most)
    shares = {row: scores.total / ranked[0][1].total for row, scores in ranked}
    if query.vague and not query.periods:
        shares = _last_talk(view, wanted, in_view, reader) if asked.talk else {}
    elif not query.vague:
        # A small archive is read whole, since a message may answer in quite other words.
        shares = dict.fromkeys(view.latest(wanted, most - len(shares)), 0.0) | shares
    replies = wanted & view.said_by([ASSISTANT])
    if both_sides:
        shares = {at: share for row, share in reversed(shares.items()) for at in view.exchange(row, replies)} | shares
    days, places = {row: on_the_day(scores) for row, scores in ranked}, {row: at for at, row in enumerate(shares)}
    last = view.latest(view.said_by([user]), 1)
    here, hits = [table.conversation[row] for row in last if table.messages[row].text in in_view], []
    for row, share in shares.items():
        answers = places.get(row - 1) if replies[row] else None
        hit = Hit(row, view.verdict(row), share, days.get(row, 0.0), view.earlier(row), answers)
        hits.append(replace(hit, here=table.conversation[row] in here))
    return hits, wording


def _own(view: _View, asked: LookingBack, user: str) -> Mask:
    """What the assistant said is never evidence about the person. A save is spoken for by its memory, as it is now."""
    own = view.said_by({user, *THE_USER, *view.query.speakers} - {ASSISTANT})
    own[view.table.saves] &= asked.talk
    return own


def _last_talk(view: _View, wanted: Mask, in_view: Collection[str], reader: Reader) -> dict[int, float]:
    """The last exchanges that the model cannot see, the latest first. Other questions about the past are no talk."""
    messages, replies = view.table.messages, view.said_by([ASSISTANT])
    among = wanted & replies if ASSISTANT in view.query.speakers else wanted
    latest = view.latest(among, len(in_view) + _MOST_PASSED_OVER)
    openings = dict.fromkeys(view.exchange(row, replies)[0] for row in latest if messages[row].text not in in_view)

    def is_talk(row: int) -> bool:
        stretches = reader.read(messages[row].text[:_OPENING_READ]).stretches
        return bool(replies[row]) or max(map(looks_back, stretches)) < LIKELY

    rows = islice(filter(is_talk, openings), _LAST_EXCHANGES)
    return {row: 1 - at / _LAST_EXCHANGES for at, row in enumerate(rows)}
