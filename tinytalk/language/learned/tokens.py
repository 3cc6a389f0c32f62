"""Text as the encoder is given it, in training and in use. The table of tokens is the hub's, and is never trained."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from threading import Lock, Thread

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from tinytalk.models import store
from tinytalk.models.backend import ModelError, well_formed
from tinytalk.models.download import hub
from tinytalk.progress import Report

REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_TOKENS = 440
MOST_OF_CONTEXT = 56

_OPEN, _CLOSE, _UNKNOWN = 0, 2, 3
_TABLE = "embeddings.word_embeddings.weight"
_QUOTATION = re.compile(
    r"""(?<![0-9"])"[^"]{12,1500}"|„[^„“”]{12,1500}[“”]|“[^“”]{12,1500}”|«[^«»]{12,1500}»|「[^「」]{6,1500}」"""
    r"""|(?<!\S)['‘](?:[^'‘’]|(?<=\w)['’](?=\w)){12,1500}['’](?!\w)"""
)
_PIECES = "sentencepiece.bpe.model"
_loading = Lock()


class Role(IntEnum):
    """SentencePiece drops line breaks, and a small encoder is slow to pair quotation marks, or two like tokens."""

    MESSAGE = 0
    NEW_LINE = 1
    NEW_PARAGRAPH = 2
    CONTEXT = 3
    LATER = 4
    LATER_SHARED = 5
    EARLIER = 6
    EARLIER_SHARED = 7
    IN_QUOTES = 8


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    roles: list[Role]
    spans: list[tuple[int, int]]
    """Where the message's tokens are in its text. They are `ids[1 : 1 + len(spans)]`."""


class Vocabulary:
    def __init__(self, report: Report) -> None:
        pieces = hub.download(REPO, _PIECES, report)
        self.checkpoint = hub.download(REPO, "model.safetensors", report)
        try:
            self._pieces = _pieces_in(pieces)
            with self.checkpoint.open("rb") as file:
                length = int.from_bytes(file.read(8), "little")
                table = json.loads(file.read(length))[_TABLE]
        except (OSError, RuntimeError, ValueError, KeyError, OverflowError, MemoryError) as error:
            raise ModelError(f"{REPO} is damaged ({error}). Delete {pieces.parent}, and it is fetched again.") from None
        self._table_at, self._row = 8 + length + table["data_offsets"][0], 4 * table["shape"][1]

    def vectors(self, ids: list[int]) -> NDArray[np.float32]:
        """Read row by row: the table has 384 MB, and a map of it would count against the process."""
        rows = []
        with self.checkpoint.open("rb", buffering=0) as file:
            for token in ids:
                file.seek(self._table_at + token * self._row)
                rows.append(file.read(self._row))
        return np.frombuffer(b"".join(rows), "<f4").reshape(len(ids), -1)

    def shares(self, ids: list[int]) -> NDArray[np.float32]:
        """Each token's share of the text that the vocabulary was made from."""
        return np.exp([self._pieces.get_score(token - 1) for token in ids], dtype=np.float32)

    def message(self, text: str, before: str = "") -> Tokens:
        """Of a long text the middle is left out: the person's own words stand before a paste, or after it."""
        ids, spans = self._cut(text)
        roles = [_role(text, spans[at - 1][1], start) if at else Role.MESSAGE for at, (start, _) in enumerate(spans)]
        quoted = {at for found in _QUOTATION.finditer(text) for at in range(*found.span())}
        roles = [Role.IN_QUOTES if start in quoted else role for role, (start, _) in zip(roles, spans, strict=True)]
        if len(ids) > MOST_TOKENS:
            middle = slice(2 * MOST_TOKENS // 3, len(ids) - MOST_TOKENS // 3)
            del ids[middle], spans[middle], roles[middle]
        context = self._cut(before[: 16 * MOST_OF_CONTEXT])[0][:MOST_OF_CONTEXT]
        roles = [Role.MESSAGE, *roles, Role.MESSAGE, *[Role.CONTEXT] * len(context)]
        return Tokens([_OPEN, *ids, _CLOSE, *context], roles, spans)

    def pair(self, earlier: str, later: str) -> Tokens:
        old, new = (self._cut(text)[0][: MOST_TOKENS // 2] for text in (earlier, later))
        shared = set(old) & set(new)
        ids = [_OPEN, *new, _CLOSE]
        roles = [Role(Role.LATER + (token in shared)) for token in ids]
        return Tokens([*ids, *old], roles + [Role(Role.EARLIER + (token in shared)) for token in old], [])

    def _cut(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        found = self._pieces.encode(well_formed(text), return_type="offset_mapping")
        ids, spans = [], []
        for token, (start, end) in zip(found["ids"], found["offsets"], strict=True):
            # The encoder numbers its tokens one higher than SentencePiece does.
            ids.append(token + 1 if token else _UNKNOWN)
            spans.append((end - len(text[start:end].lstrip()), end))
        return ids, spans


def start_loading() -> None:
    """The reader waits longest for its word pieces, which can load on another core. Nothing is downloaded."""

    def load() -> None:
        with suppress(OSError, RuntimeError):
            _pieces_in(store.place_of(REPO, _PIECES))

    Thread(target=load, name="word pieces").start()


def _pieces_in(file: Path) -> SentencePieceProcessor:
    with _loading:
        return _load_pieces(file)


@cache
def _load_pieces(file: Path) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_file=str(file))


def _role(text: str, last_end: int, start: int) -> Role:
    return Role(min(text.count("\n", last_end, start), Role.NEW_PARAGRAPH))
