"""A long text as passages, and which of them bear on a message."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tinytalk.models.backend import Embedder
from tinytalk.retrieve.cache import Vectors
from tinytalk.retrieve.keywords import Keywords, Numbers, pack_texts

_LONGEST = 600
_SHORTEST = 200
_BREAKS = tuple(map(re.compile, (r"\n(?=#{1,6} )", r"\n\s*\n(?=\S)", r"\n", r"[.!?]\s|。", r"\s")))
_HEADING = re.compile(r"^#{1,6} .{1,100}", re.M)
_FOLLOW_UP = 0.35
_MEANING = 0.5
_SHARE_OF_BEST = 0.3
_A_BATCH = 512


@dataclass(frozen=True, slots=True)
class Stretch:
    start: int
    end: int
    heading: str
    """The heading that it lies under, unless it opens with one."""


class Passages:
    """Put end to end, the stretches are the text."""

    def __init__(self, text: str, *, headed: bool) -> None:
        self._text = text
        self.stretches = list(_stretches(text, headed))
        self._keywords = Keywords()
        self._keywords.add(pack_texts(self._texts()))
        self._vectors: tuple[str, Vectors] | None = None

    def __len__(self) -> int:
        return len(self.stretches)

    def bearing_on(self, message: str, before: str, embedder: Embedder | None) -> list[int]:
        """Best first. `before` is the previous message, which a follow-up leans on."""
        scores = self._scores(message, embedder) + (_FOLLOW_UP * self._scores(before, embedder) if before else 0)
        order = np.argsort(-scores, kind="stable")
        return [int(at) for at in order[scores[order] > _SHARE_OF_BEST * scores.max()]] or [0]

    def quote(self, chosen: Sequence[int]) -> str:
        """In the file's order, with a mark wherever something is left out."""
        pieces, last = [], -1
        for at in sorted(chosen):
            stretch = self.stretches[at]
            if at != last + 1:
                pieces.append("\n".join(filter(None, ["\n[…]", stretch.heading])) + "\n")
            pieces.append(self._text[stretch.start : stretch.end])
            last = at
        return ("".join(pieces).rstrip() + "\n[…]" * (-1 < last < len(self) - 1)).lstrip("\n")

    def percent(self, chosen: Sequence[int]) -> int:
        return 100 * sum(self.stretches[at].end - self.stretches[at].start for at in chosen) // len(self._text)

    def _texts(self) -> list[str]:
        return [f"{stretch.heading}\n{self._text[stretch.start : stretch.end]}" for stretch in self.stretches]

    def _scores(self, message: str, embedder: Embedder | None) -> Numbers:
        scores = _as_share_of_best(self._keywords.scores(message))
        if embedder is None:
            return scores
        if self._vectors is None or self._vectors[0] != embedder.name:
            texts = self._texts()
            batches = [embedder.embed(texts[at : at + _A_BATCH]) for at in range(0, len(texts), _A_BATCH)]
            self._vectors = embedder.name, np.concatenate(batches)
        cosines = self._vectors[1] @ embedder.embed([message])[0]
        return (scores + _MEANING * _as_share_of_best(np.maximum(cosines - np.median(cosines), 0))).astype(np.float32)


def _as_share_of_best(scores: Numbers) -> Numbers:
    return scores / np.float32(scores.max() or 1)


def _stretches(text: str, headed: bool) -> Iterator[Stretch]:
    start, heading = 0, ""
    while start < len(text):
        end = _end(text, start, headed)
        found = list(_HEADING.finditer(text, start, end)) if headed else []
        yield Stretch(start, end, "" if found and found[0].start() == start else heading)
        start, heading = end, found[-1][0] if found else heading


def _end(text: str, start: int, headed: bool) -> int:
    """At the strongest break within reach, so that a row, a paragraph or a short function stays whole."""
    if len(text) - start <= _LONGEST:
        return len(text)
    for pattern in _BREAKS if headed else _BREAKS[1:]:
        if found := [mark.end() for mark in pattern.finditer(text, start + _SHORTEST, start + _LONGEST)]:
            return found[-1]
    return start + _LONGEST
