"""One owner's saved messages as columns, kept up to date conversation by conversation."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tinytalk.domain.memory import plain_name
from tinytalk.domain.policy import knows_of
from tinytalk.domain.transcript import ACKNOWLEDGEMENT, ASSISTANT, Transcript, Utterance
from tinytalk.language.words import STOP_WORDS
from tinytalk.progress import Report, Step
from tinytalk.retrieve.cache import Cache
from tinytalk.retrieve.keywords import Keywords, pack_texts
from tinytalk.vault.files.transcripts import TranscriptError, Transcripts

_MAKER = "terms 1"
_MESSAGES_A_BATCH = 5000
_WORD = re.compile(r"\b[a-z]{3,20}\b")
_NUMBERS, _FLAGS = ("day", "moment", "speaker", "project", "terms"), ("asks", "private", "canned")
_ROW = np.dtype([*((name, "i8") for name in _NUMBERS), *((name, "?") for name in _FLAGS)])
_TERM_BYTES = 4


@dataclass(frozen=True)
class _Part:
    conversation: Transcript
    packed: list[bytes]
    rows: NDArray[np.void]


class Table:
    """A row for each message, with those of a conversation together and in order."""

    def __init__(self, parts: Sequence[_Part], speakers: dict[str, int]) -> None:
        self.speakers = speakers
        self.conversations = [part.conversation for part in parts]
        self.messages: list[Utterance] = list(chain.from_iterable(c.messages for c in self.conversations))
        sizes = np.array([len(part.rows) for part in parts], np.intp)
        self.starts = np.cumsum(sizes) - sizes
        self.conversation = np.repeat(np.arange(len(parts)), sizes)
        rows = np.concatenate([np.zeros(0, _ROW), *(part.rows for part in parts)])
        columns = (rows[name].copy() for name in _ROW.names or ())
        self.day, self.moment, self.speaker, self.project, self.terms, self.asks, self.private, self.canned = columns
        self.keywords = Keywords()
        self.keywords.add(list(chain.from_iterable(part.packed for part in parts)))
        self.saves = [row for row, message in enumerate(self.messages) if message.memories]

    @property
    def span(self) -> tuple[date, date]:
        dated = self.day[self.day > 0]
        return (date.fromordinal(dated.min()), date.fromordinal(dated.max())) if len(dated) else (date.min, date.min)


def project_number(project: str | None) -> int:
    """Zero for none."""
    return zlib.crc32((project or "").encode(errors="replace"))


class MessageIndex:
    def __init__(self, cache: Path | None, user: str) -> None:
        self.user = user
        self.vocabulary: Counter[str] = Counter()
        """In how many conversations each word has been seen."""
        self._terms = Cache(cache, "conversations", _MAKER)
        self._stamps: dict[str, tuple[int, int]] = {}
        self._parts: dict[str, _Part] = {}
        self._faults: dict[str, str] = {}
        self._speakers: dict[str, int] = {}
        self.table = Table([], {})

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(f"{fault.rstrip('.')}. It was not searched." for fault in self._faults.values())

    def update(self, transcripts: Transcripts, report: Report) -> None:
        stamps = transcripts.stamps()
        if stamps == self._stamps:
            return
        outdated = [name for name, stamp in self._stamps.items() if stamps.get(name) != stamp]
        former = [part for name in outdated if (part := self._parts.pop(name, None))]
        self._faults = {
            name: fault for name, fault in self._faults.items() if stamps.get(name) == self._stamps.get(name)
        }
        changed = [name for name, stamp in stamps.items() if self._stamps.get(name) != stamp]
        self._take_in(transcripts, changed, report)
        kept = (self._parts[name].conversation for name in outdated if name in self._parts)
        gone = {message.text for part in former for message in part.conversation.messages}
        self._terms.discard(gone - {message.text for conversation in kept for message in conversation.messages})
        self._stamps = stamps
        self.table = Table([self._parts[name] for name in sorted(self._parts)], self._speakers)

    def _take_in(self, transcripts: Transcripts, changed: list[str], report: Report) -> None:
        batch, held = list[Transcript](), 0
        for done, name in enumerate(changed, 1):
            if conversation := self._read(transcripts, name):
                batch.append(conversation)
                held += len(conversation.messages)
            if held >= _MESSAGES_A_BATCH or done == len(changed):
                self._add(batch, report)
                batch, held = [], 0
                if done < len(changed):
                    report(Step("Reading conversations", done, len(changed), "conversations"))

    def _read(self, transcripts: Transcripts, name: str) -> Transcript | None:
        try:
            conversation = transcripts.read(name)
        except TranscriptError as error:
            if knows_of(self.user, error.owner):
                self._faults[name] = str(error)
            return None
        return conversation if conversation.messages and knows_of(self.user, conversation.owner) else None

    def _add(self, conversations: Sequence[Transcript], report: Report) -> None:
        texts = ["" if message.private else message.text for one in conversations for message in one.messages]
        packed, start = self._terms.fetch(texts, pack_texts, report), 0
        for conversation in conversations:
            end = start + len(conversation.messages)
            rows = [self._row(*pair) for pair in zip(conversation.messages, packed[start:end], strict=True)]
            self._parts[conversation.id] = _Part(conversation, packed[start:end], np.array(rows, _ROW))
            self.vocabulary.update(sorted(set(_WORD.findall(" ".join(texts[start:end]).lower())) - STOP_WORDS))
            start = end

    def _row(self, message: Utterance, packed: bytes) -> tuple[int, ...]:
        speaker = self._speakers.setdefault(plain_name(message.speaker), len(self._speakers))
        day, moment = (message.time.toordinal(), int(message.time.timestamp())) if message.time else (0, 0)
        canned = message.text == ACKNOWLEDGEMENT and message.speaker == ASSISTANT
        numbers = day, moment, speaker, project_number(message.project), len(packed) // _TERM_BYTES
        return *numbers, "?" in message.text[-300:], message.private, canned
