"""How well each passage answers a request. The score is the sum of a few signals, each of which /why can show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tinytalk.language.words import content_words, stems
from tinytalk.retrieve.keywords import Mask, Matches, Numbers, Rows
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories.constraints import bearing
from tinytalk.retrieve.memories.floor import floor_for
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.policy_mask import PolicyMask

STATIC, ENCODER = "static", "encoder"

_ASKING = frozenset(
    """please suggest suggestion suggestions recommend recommendation recommendations tell give know anything something
    kind kinds type types sort thing things way ways mention mentioned describe say said according hello hi hey
    thanks thank ok okay""".split()  # noqa: SIM905
)
"""Words that make a request, and say nothing of its subject."""

_BM25 = 0.01
_SHORTLIST = 48
_USUAL_WORDS = 24
_FEWEST_TEXTS = 20
_WEAKER_SOURCE = 0.08
_ANY_SHARED_WORD = 0.25


@dataclass(frozen=True)
class Ranking:
    parts: dict[str, Numbers]
    total: Numbers
    floor: float
    words: dict[str, str]
    """The request's words, by their terms."""

    def or_better(self, other: "Ranking") -> "Ranking":
        better = other.total > self.total
        parts = {name: np.where(better, other.parts[name], part) for name, part in self.parts.items()}
        return replace(self, parts=parts, total=np.maximum(self.total, other.total))


class Ranker:
    def __init__(self, meaning: Meaning) -> None:
        self.meaning = meaning
        self._words_of = lru_cache(maxsize=4096)(content_words)

    def rank(self, index: Index, text: str, gate: PolicyMask) -> Ranking:
        plain = [word for word in content_words(text) if word not in _ASKING]
        wanted = dict(zip(stems(plain), plain, strict=True))
        matches = index.keywords.match(list(wanted), gate.known)
        # In a handful of memories a word that all of them hold is still rare.
        rarity = np.log((max(matches.searched, _FEWEST_TEXTS) + 1) / np.maximum(matches.spread, 1), dtype=np.float32)
        worth = rarity / rarity.sum()
        shared = np.bincount(matches.rows, worth[matches.terms], matches.size).astype(np.float32)

        parts = {"words": shared + _BM25 * matches.scores()}
        first_step, parts["meaning"], parts["constraint"] = self._by_meaning(index, text, gate, shared)
        promise = parts["words"] + parts["meaning"] + parts["constraint"] + first_step / 2
        if self.meaning.static:
            # Barred memories are scored for /why, but must not crowd out those that can be sent.
            shortlist = np.union1d(highest(promise, gate.open, _SHORTLIST), highest(promise, gate.known, 8))
            parts["related words"] = self._related(index, shortlist, list(wanted.values()), worth, matches)
        else:
            parts["words"] += _ANY_SHARED_WORD * (shared > 0)
        if not gate.explicit[gate.known].all():
            parts["weaker source"] = -_WEAKER_SOURCE * (gate.notes.astype(np.float32) + ~gate.explicit)

        total = np.sum(list(parts.values()), axis=0)
        nearest = (index.passage_at[row].plain for row in highest(total, gate.known, 8))
        return Ranking(parts, total, floor_for(text, nearest, matches.searched), wanted)

    def _by_meaning(
        self, index: Index, text: str, gate: PolicyMask, shared: Numbers
    ) -> tuple[Numbers, Numbers, Numbers]:
        """The static model's cosines, the best cosines to be had, and the gain for constraints.

        Where a row has no vector, the step before stands in, so that one floor serves whatever is loaded.
        """
        first_step, best, constraint = np.zeros_like(shared), shared, np.zeros_like(shared)
        for name in (STATIC, ENCODER):
            if not (layer := index.layers.get(name)):
                continue
            is_best = layer.cache.embedder is self.meaning.best
            query = (self.meaning.vectors((text,)) if is_best else layer.cache.embedder.embed([text]))[0]
            if name == STATIC:
                cosines = first_step = self.meaning.sentence_scale(layer.matrix @ query)
            else:
                cosines = layer.centred_cosines(query, gate.known)
            cosines[list(layer.waiting)] = best[list(layer.waiting)]
            best = cosines
            if is_best:
                scaled = self.meaning.scaled
                # A "never" in a page of notes is not the speaker's constraint.
                own = gate.known & ~gate.notes
                constraint = own * bearing(scaled(layer.bearings), index.firm, own, scaled(layer.landmarks @ query))
        return first_step, best, constraint

    def _related(self, index: Index, rows: Rows, wanted: list[str], worth: Numbers, matches: Matches) -> Numbers:
        """For each word of the request that a passage lacks, the likeness of the nearest word that it has."""
        related = np.zeros(matches.size, np.float32)
        held = [self._words_of(index.passage_at[row].plain) or [""] for row in rows.tolist()]
        if not wanted or not held:
            return related
        vocabulary: dict[str, int] = {}
        places = [vocabulary.setdefault(word, len(vocabulary)) for some in held for word in some]
        lengths = np.array([len(some) for some in held])
        cosines = self.meaning.word_cosines(wanted, list(vocabulary))
        nearest = np.maximum.reduceat(cosines[:, places], np.cumsum(lengths) - lengths, axis=1).clip(min=0)
        listed = np.isin(matches.rows, rows)
        nearest[matches.terms[listed], np.searchsorted(rows, matches.rows[listed])] = 0
        # A long passage holds some related word by chance.
        related[rows] = worth @ nearest / np.maximum(lengths / _USUAL_WORDS, 1) ** 0.5
        return related


def highest(scores: Numbers, among: Mask, most: int) -> Rows:
    """Rows from the highest score down."""
    rows = np.flatnonzero(among)
    if len(rows) > most:
        rows = np.sort(rows[np.argpartition(-scores[rows], most)[:most]])
    return rows[np.argsort(-scores[rows], kind="stable")]


def best_of_each(scores: Numbers, spans: Sequence[range | None]) -> Numbers:
    """The highest score in each span of rows, and 0 where there is no row."""
    best = np.append(scores, np.zeros(1, scores.dtype))[[rows.start if rows else -1 for rows in spans]]
    # Nearly every memory is one row, so only the long ones cost a step of their own.
    for at, rows in enumerate(spans):
        if rows and len(rows) > 1:
            best[at] = scores[rows.start : rows.stop].max()
    return best
