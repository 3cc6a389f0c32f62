"""Search of saved conversations, which happens on request only."""

import threading
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tinytalk.domain.memory import Memory, Snapshot, Source, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.transcript import Transcript, Utterance
from tinytalk.domain.verdict import Reason, Scores, Selection, Verdict
from tinytalk.language.intents.search_query import Query, read_query
from tinytalk.language.secrets import blanked, secrets_in
from tinytalk.models.backend import Embedder
from tinytalk.progress import Report, ignore
from tinytalk.retrieve.conversations.index import MessageIndex
from tinytalk.retrieve.conversations.likeness import Likeness
from tinytalk.retrieve.conversations.passage import passage
from tinytalk.retrieve.conversations.policy import Outdating, Screen
from tinytalk.retrieve.conversations.rank import rank
from tinytalk.text import quoted
from tinytalk.vault.files.transcripts import Transcripts
from tinytalk.vault.history.departed import Departed

_LONGEST_REQUEST = 2000
_MOST_TERMS = 48
_TERSE_WORDS = 2
_REPEATED_WITHIN = 6


class ConversationSearch:
    def __init__(self, cache: Path | None, departed: Departed | None = None) -> None:
        self._cache = cache
        self._index: MessageIndex | None = None
        self._likeness: Likeness | None = None
        self._screen = Screen(departed)
        self._lock = threading.Lock()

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
            if self._index is None or self._index.user != audience.user:
                self._index, self._likeness = MessageIndex(self._cache, audience.user), None
            self._index.update(transcripts, report)
            table, warnings = self._index.table, list(self._index.warnings)
            likeness = self._likeness_by(static, self._index)
            rankers = ("BM25", *(embedder.name for embedder in (static, encoder) if embedder))
            if likeness is None:
                warnings.append("Conversations were searched by their exact words only: the embedder is not loaded.")

            query = read_query(text[:_LONGEST_REQUEST], table.speakers, audience.user, table.span, audience.now.date())
            if len(text) > _LONGEST_REQUEST or len(query.words) > _MOST_TERMS:
                query = replace(query, words=dict(islice(query.words.items(), _MOST_TERMS)))
                warnings.append(
                    f"The request is long, so only its first {len(query.words)} key words were searched for."
                )
            shown = self._screen.visible(table, snapshot, audience) & ~table.canned
            terse = len(text.split(maxsplit=_TERSE_WORDS)) <= _TERSE_WORDS
            ranked = rank(table, query, shown, likeness, encoder, limit, terse=terse) if shown.any() else []
            titles = [self._screen.title(table, table.conversation[row], shown) for row, _ in ranked]

        outdating = Outdating(snapshot, audience)
        verdicts = tuple(
            _verdict(table.conversations[table.conversation[row]], title, table.messages[row], scores, query, outdating)
            for (row, scores), title in zip(ranked, titles, strict=True)
        )
        return Selection(verdicts, {v.memory.id: v for v in reversed(verdicts)}, rankers, tuple(warnings))

    def _likeness_by(self, embedder: Embedder | None, index: MessageIndex) -> Likeness | None:
        if embedder is None:
            return None
        if self._likeness is None or self._likeness.embedder.name != embedder.name:
            self._likeness = Likeness(embedder)
        self._likeness.learn(index.vocabulary)
        return self._likeness


def _verdict(
    conversation: Transcript, title: str | None, said: Utterance, scores: Scores, query: Query, outdating: Outdating
) -> Verdict:
    # An imported conversation, or one from an earlier release, has its secrets as they were typed.
    at = conversation.messages.index(said)
    nearby = (*conversation.messages[:1], *conversation.messages[max(0, at - _REPEATED_WITHIN) : at + 1])
    secrets = secrets_in(*(message.text for message in nearby))
    said, title = replace(said, text=blanked(said.text, secrets)), title and blanked(title, secrets)
    outdated = outdating.why(said)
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
    detail = f"in {quoted(title, 60)}" if title else "in a saved conversation"
    detail += f"; may be out of date: {outdated}" if outdated else ""
    return Verdict(memory, Reason.REQUESTED, scores, passage(said.text, query), detail=detail)
