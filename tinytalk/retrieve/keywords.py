"""BM25 over texts that are added one batch at a time. Terms are held as hashes, so a cache of them holds no words."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Plus

from tinytalk.language.stemming import search_terms, telling_terms

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float32]
Rows = NDArray[np.intp]

_SIEVE = 1 << 16
_TERM_BYTES = 4


def pack(found: Iterable[str]) -> bytes:
    """Terms in the form that `Keywords.add` takes and a `Cache` can keep."""
    return b"".join(zlib.crc32(term.encode(errors="replace")).to_bytes(_TERM_BYTES, "little") for term in found)


def pack_texts(texts: Sequence[str]) -> list[bytes]:
    return [pack(search_terms(text)) for text in texts]


@dataclass(frozen=True)
class Matches:
    """One entry for each pair of a text and a term that it holds."""

    rows: Rows
    terms: Rows
    """Positions in the request's terms."""
    weights: Numbers
    """BM25's weight for the term's count in a text of that length: 1 for one occurrence in an average text."""
    spread: Rows
    """For each of the request's terms, how many texts hold it."""
    searched: int
    size: int

    @property
    def rarity(self) -> Numbers:
        """BM25Plus's inverse document frequency, which stays positive in a vault of one or two memories."""
        return np.log((self.searched + 1) / np.maximum(self.spread, 1)).astype(np.float32)

    def scores(self, worth: Numbers | None = None) -> Numbers:
        """A score for every row: BM25, or the same sum with another `worth` for each term."""
        each = self.weights * (self.rarity if worth is None else worth)[self.terms]
        return np.bincount(self.rows, each, self.size).astype(np.float32)


class Keywords:
    """Rows are numbered in the order of adding, and never removed: search `among` those that still count."""

    def __init__(self, k1: float = 1.2, b: float = 0.5) -> None:
        self._k1, self._b = k1, b
        self._terms = np.zeros(0, "<u4")
        self._starts = np.zeros(1, np.intp)
        self._row_at = np.zeros(0, np.intp)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def add(self, packed: Sequence[bytes]) -> None:
        lengths = np.array([len(one) // _TERM_BYTES for one in packed], np.intp)
        ends = self._starts[-1] + np.cumsum(lengths)
        self._row_at = np.concatenate([self._row_at, np.repeat(np.arange(len(self), len(self) + len(packed)), lengths)])
        self._terms = np.concatenate([self._terms, np.frombuffer(b"".join(packed), "<u4")])
        self._starts = np.concatenate([self._starts, ends])

    def packed(self, row: int) -> bytes:
        return self._terms[self._starts[row] : self._starts[row + 1]].tobytes()

    def scores(self, text: str, among: Mask | None = None) -> Numbers:
        return self.match(list(telling_terms(text)), among).scores()

    def match(self, wanted: Sequence[str], among: Mask | None = None) -> Matches:
        """Where the distinct terms `wanted` occur. Rows outside `among` count for nothing, not even for rarity."""
        among = np.ones(len(self), bool) if among is None else among
        hashes = np.frombuffer(pack(wanted), "<u4")
        places = self._likely_places(hashes)
        order = np.argsort(hashes)
        which = order[np.searchsorted(hashes[order], self._terms[places]).clip(max=len(hashes) - 1)]
        rows = self._row_at[places]
        real = (hashes[which] == self._terms[places]) & among[rows]
        pairs, counts = np.unique(rows[real] * len(hashes) + which[real], return_counts=True)
        rows, which = np.divmod(pairs, max(len(hashes), 1))
        lengths = np.diff(self._starts)
        weights = self._weigh(counts, lengths[rows], lengths[among].mean()) if len(rows) else np.zeros(0, np.float32)
        return Matches(rows, which, weights, np.bincount(which, minlength=len(hashes)), int(among.sum()), len(self))

    def holders(self, wanted: Sequence[str], among: Mask, most: int) -> Iterator[Rows]:
        """For each term that occurs at most so many times, the rows that hold it. Quicker than `match`."""
        hashes = np.frombuffer(pack(wanted), "<u4")
        places = self._likely_places(hashes)
        found, allowed = self._terms[places], among[self._row_at[places]]
        for one in hashes:
            if len(own := places[(found == one) & allowed]) <= most:
                yield np.unique(self._row_at[own])

    def _likely_places(self, hashes: NDArray[np.uint32]) -> Rows:
        sieve = np.zeros(_SIEVE, bool)
        sieve[hashes % _SIEVE] = True
        return np.flatnonzero(sieve.take(self._terms.view("<u2")[::2]))

    def _weigh(self, counts: Rows, lengths: Rows, average: float) -> Numbers:
        base = int(lengths.max()) + 1
        shapes, shape_of = np.unique(counts * base + lengths, return_inverse=True)
        scorer = _OneTerm(shapes // base, shapes % base, average, self._k1, self._b)
        weights: Numbers = scorer.get_scores([_OneTerm.TERM]).astype(np.float32)[shape_of]
        return weights


class _OneTerm(BM25Plus):  # type: ignore[misc]
    """rank-bm25's weight for a term that occurs so often in texts of these lengths.

    The library cannot hold the corpus itself: it has no way to add a text or to leave another owner's texts out of its
    statistics, it keeps the words, and it loops over every text in Python. So it is given the statistics instead.
    """

    TERM = ""

    def __init__(self, counts: Rows, lengths: Rows, average: float, k1: float, b: float) -> None:
        self.k1, self.b, self.delta = k1, b, 0
        self.doc_freqs, self.idf = [{self.TERM: count} for count in counts.tolist()], {self.TERM: 1.0}
        self.doc_len, self.avgdl, self.corpus_size = lengths, average, len(lengths)


def highest(scores: Numbers, among: Mask, most: int) -> Rows:
    """Rows from the highest score down."""
    rows = np.flatnonzero(among)
    if len(rows) > most:
        rows = np.sort(rows[np.argpartition(-scores[rows], most)[:most]])
    return rows[np.argsort(-scores[rows], kind="stable")]
