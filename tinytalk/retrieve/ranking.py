"""How well each passage answers a request."""

from dataclasses import dataclass

import numpy as np

from tinytalk.facts.words import STOP_WORDS, stems, words
from tinytalk.retrieve.constraints import AREAS
from tinytalk.retrieve.index import Index
from tinytalk.retrieve.keywords import Mask, Numbers, Rows
from tinytalk.retrieve.meaning import Meaning

FLOOR = 0.34
STATIC, ENCODER = "static", "encoder"


@dataclass(frozen=True)
class Ranking:
    total: Numbers
    parts: dict[str, Numbers]
    words: dict[str, str]
    """The request's words, by their terms."""


def request_words(text: str) -> dict[str, str]:
    plain = [word for word in words(text) if word not in STOP_WORDS]
    return dict(zip(stems(plain), plain, strict=True))


class Ranker:
    def __init__(self, meaning: Meaning) -> None:
        self.meaning = meaning

    def rank(self, index: Index, text: str, among: Mask, explicit: Mask) -> Ranking:
        wanted = request_words(text)
        matches = index.keywords.match(list(wanted), among)
        parts = {"words": 0.02 * matches.scores()}
        if layer := index.layers.get(ENCODER) or index.layers.get(STATIC):
            query = self.meaning.vectors((text,))[0]
            parts["meaning"] = self.meaning.scaled(layer.matrix @ query)
            firm = np.flatnonzero(index.firmness)
            areas = self.meaning.vectors(AREAS)
            parts["constraint"] = np.zeros_like(parts["meaning"])
            parts["constraint"][firm] = 0.12 + 0.3 * _areas(layer.matrix[firm] @ areas.T) @ _areas(areas @ query)
        else:
            parts["words"] = FLOOR * (parts["words"] > 0) + parts["words"]
        return Ranking(np.sum(list(parts.values()), axis=0) - 0.03 * ~explicit, parts, wanted)


def _areas(cosines: Numbers) -> Numbers:
    weights = np.exp(20 * (cosines - 0.15))
    shares: Numbers = weights / (1 + weights.sum(axis=-1, keepdims=True))
    return shares


def highest(scores: Numbers, among: Mask, most: int) -> Rows:
    """Rows from the highest score down."""
    rows = np.flatnonzero(among)
    if len(rows) > most:
        rows = np.sort(rows[np.argpartition(-scores[rows], most)[:most]])
    return rows[np.argsort(-scores[rows], kind="stable")]
