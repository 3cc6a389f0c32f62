"""The embedders that are loaded, and their cosines on one scale."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from tinytalk.language.vocabulary import MONTHS, WEEKDAYS
from tinytalk.models.backend import Embedder
from tinytalk.retrieve.cache import Vectors
from tinytalk.retrieve.keywords import Numbers

_RELATED_WORDS = (
    ("doctor", "hospital"), ("dog", "puppy"), ("car", "drive"), ("rain", "weather"), ("guitar", "music"),
    ("bread", "bakery"), ("teacher", "school"), ("salary", "money"), ("novel", "book"), ("tennis", "sport"),
    ("sister", "family"), ("shirt", "clothes"), ("flower", "garden"), ("airport", "flight"), ("tired", "sleep"),
    ("laptop", "computer"),
)  # fmt: skip
_RELATED_SENTENCES = (
    ("When is my appointment with the doctor?", "The hospital expects me on Monday."),
    ("What should I feed the dog?", "Our puppy eats twice a day."),
    ("Is it far to drive?", "The car is parked behind the station."),
    ("Will it rain tomorrow?", "The weather here is wet in spring."),
    ("Suggest some music to practise.", "I play the guitar in a band."),
    ("Where can I buy good bread?", "The bakery on the corner opens at seven."),
    ("How much money can I save?", "My salary is paid each month."),
    ("Recommend a book.", "I finished a long novel last week."),
    ("Which flowers would grow here?", "The garden gets little sun."),
    ("Why is my computer slow?", "The laptop is six years old."),
)
_DATES = WEEKDAYS | MONTHS | {f"{day}s" for day in WEEKDAYS}
_WORDS_KEPT = 20_000
_RELATED_WORD = 0.6
_RELATED_SENTENCE = 0.45


def _scale(embedder: Embedder, pairs: Sequence[tuple[str, str]], related: float) -> Callable[[Numbers], Numbers]:
    """Static models differ in how alike they find things. This puts unrelated pairs at 0, and these at `related`."""
    cosines = embedder.embed([left for left, _ in pairs]) @ embedder.embed([right for _, right in pairs]).T
    apart = float(cosines[~np.eye(len(pairs), dtype=bool)].mean())
    stretch = related / max(float(cosines.diagonal().mean()) - apart, 0.01)
    return lambda raw: np.minimum((raw - apart) * stretch, 1)


class Meaning:
    def __init__(self, static: Embedder | None = None, encoder: Embedder | None = None) -> None:
        self.static, self.encoder = static, encoder
        self.best = encoder or static
        self.vectors = lru_cache(maxsize=256)(self._vectors)
        self._word_vectors: dict[str, Vectors] = {}
        if static:
            self._word_scale = _scale(static, _RELATED_WORDS, _RELATED_WORD)
            self.sentence_scale = _scale(static, _RELATED_SENTENCES, _RELATED_SENTENCE)

    def likeness(self, text: str, others: tuple[str, ...]) -> float:
        """Of a text to the nearest of some others, on the encoder's scale. With no embedder it is 0."""
        return float(self.cosines(text, others).max())

    def cosines(self, text: str, others: tuple[str, ...]) -> Numbers:
        if self.best is None:
            return np.zeros(len(others), np.float32)
        return self.scaled(self.vectors(others) @ self.vectors((text,))[0])

    def scaled(self, cosines: Numbers) -> Numbers:
        """Cosines by the best embedder, on the encoder's scale."""
        return cosines if self.encoder else self.sentence_scale(cosines)

    def word_cosines(self, some: Sequence[str], others: Sequence[str]) -> Numbers:
        """Between single words, by the static model."""
        assert self.static
        if len(self._word_vectors) > _WORDS_KEPT:
            self._word_vectors.clear()
        known = self._word_vectors
        if new := [word for word in dict.fromkeys((*some, *others)) if word not in known]:
            # To a static model one number or date is much like any other, which would make them all match.
            vectors = self.static.embed([word if word.isalpha() and word not in _DATES else "" for word in new])
            known |= zip(new, vectors, strict=True)
        return self._word_scale(np.array([known[word] for word in some]) @ np.array([known[word] for word in others]).T)

    def _vectors(self, texts: tuple[str, ...]) -> Vectors:
        assert self.best
        return self.best.embed(texts)
