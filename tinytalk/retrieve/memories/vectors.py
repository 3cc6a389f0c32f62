"""One embedder's vector for each row of the index, and what the classifiers make of it."""

from collections.abc import Sequence

import numpy as np

from tinytalk.language.subjects.classifier import SubjectWeights, chances, delicacy
from tinytalk.progress import Report
from tinytalk.retrieve.cache import VectorCache, Vectors
from tinytalk.retrieve.keywords import Mask, Numbers
from tinytalk.retrieve.memories import tuning


class RowVectors:
    """A row that is still waiting to be embedded is zero."""

    def __init__(self, cache: VectorCache, weights: SubjectWeights | None) -> None:
        """Only the best embedder's rows are classified, so only it has `weights`."""
        self.cache, self.weights = cache, weights
        self.waiting: dict[int, str] = {}
        self._size = 0
        width, traits = (
            (len(weights.topic) - 1, weights.topic.shape[1] + 3) if weights else (cache.vectors([]).shape[1], 0)
        )
        self._vectors: Vectors = np.zeros((0, width), np.float32)
        self._traits: Numbers = np.zeros((0, traits), np.float32)
        self._centre: tuple[Mask, Vectors, Numbers] | None = None

    @property
    def matrix(self) -> Vectors:
        return self._vectors[: self._size]

    @property
    def topics(self) -> Numbers:
        """Each row's chance of being on each topic."""
        return self._traits[: self._size, :-3]

    @property
    def sounds_delicate(self) -> Numbers:
        """By its wording alone, as an allergy does."""
        return self._traits[: self._size, -3]

    @property
    def delicate(self) -> Numbers:
        return self._traits[: self._size, -2]

    @property
    def news(self) -> Numbers:
        """Each row's chance of reporting a change."""
        return self._traits[: self._size, -1]

    def add(self, texts: Sequence[str], report: Report, expected: int = 0) -> None:
        start, self._size = self._size, self._size + len(texts)
        if self._size > len(self._vectors):
            # Pages that are never written take no memory, so room to spare is free.
            room = 2 * (self._size + expected) + 256
            self._vectors, self._traits = _grown(self._vectors[:start], room), _grown(self._traits[:start], room)
        self.waiting |= enumerate(texts, start)
        places, vectors = self.cache.stored(texts, report)
        if places:
            self.fill([start + at for at in places], vectors)

    def fill(self, rows: Sequence[int], vectors: Vectors) -> None:
        self._vectors[rows] = vectors
        if self.weights:
            weights = self.weights
            sounds, news = (chances(each, vectors)[:, 1] for each in (weights.delicate, weights.news))
            self._traits[rows] = np.column_stack(
                [chances(weights.topic, vectors), sounds, delicacy(weights, vectors), news]
            )
        self._centre = None
        for row in rows:
            self.waiting.pop(row, None)

    def where_embedded(self, cosines: Numbers, otherwise: Numbers) -> Numbers:
        waiting = list(self.waiting)
        cosines[waiting] = otherwise[waiting]
        return cosines

    def centred_cosines(self, query: Vectors, among: Mask) -> Numbers:
        """Cosines about the mean of `among`, so that what all memories share does not tell them apart.

        The query's likeness to that mean is added back: a request that is about the whole vault stays close to it.
        """
        if self._centre is None or not np.array_equal(self._centre[0], among):
            embedded = max(int(among.sum()) - len(self.waiting), 0)
            mean = among.astype(np.float32) @ self.matrix / (embedded + tuning.FEWEST_TEXTS)
            self._centre = (among, mean, self.matrix @ mean)
        _, mean, along = self._centre
        if not query.any():
            return np.zeros(self._size, np.float32)
        apart = query - mean
        lengths = np.sqrt(np.maximum(1 - 2 * along + mean @ mean, 0.01) * max(apart @ apart, 0.01))
        cosines: Numbers = (self.matrix @ apart - mean @ apart) / lengths + query @ mean
        return cosines


def _grown(rows: Vectors, room: int) -> Vectors:
    grown = np.zeros((room, rows.shape[1]), np.float32)
    grown[: len(rows)] = rows
    return grown
