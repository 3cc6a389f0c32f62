"""The archive's words that are like a word of the request, by their static vectors."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tinytalk.language.words import stems
from tinytalk.models.backend import Embedder

_MOST_WORDS = 30_000
_MOST_ALIKE = 40
_UNRELATED = """anchor blanket cabbage dentist engine forest guitar harvest island jacket kitten lawyer mirror needle
    orange pencil quarrel river saddle ticket umbrella velvet window yellow borrow climb decide whisper angry
    narrow""".split()  # noqa: SIM905


class Likeness:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._known: set[str] = set()
        self._terms: list[str] = []
        self._seen = 0
        sample = embedder.embed(_UNRELATED)
        self._vectors = sample[:0]
        # Each static model has its own level of chance likeness, so it is measured and not fixed.
        chance = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
        self._chance = min(float(chance.mean() + 3 * chance.std()), 0.9)

    def learn(self, vocabulary: Counter[str]) -> None:
        if len(vocabulary) != self._seen:
            self._seen = len(vocabulary)
            if new := [word for word, _ in vocabulary.most_common(_MOST_WORDS) if word not in self._known]:
                self._known.update(new)
                self._terms += stems(new)
                self._vectors = np.concatenate([self._vectors, self.embedder.embed(new)])

    def alike(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each word, the terms like it: from 0 for a chance likeness to 1. Only a number is like that number."""
        shares = (self.embedder.embed(words) @ self._vectors.T - self._chance) / (1 - self._chance)
        return [
            {self._terms[at]: float(row[at]) for at in np.argsort(row)[-_MOST_ALIKE:] if row[at] > 0 and word.isalpha()}
            for word, row in zip(words, shares, strict=True)
        ]
