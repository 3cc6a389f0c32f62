"""The later memories that may be news about an earlier one. They go with it, so that nobody decides which is true."""

import math
from collections.abc import Callable, Set

import numpy as np

from tinytalk.domain.memory import Memory
from tinytalk.language.words import terms
from tinytalk.retrieve.keywords import Mask, Numbers
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.ranking import highest

_MOST_COMPARED = 400
_SHORTLIST = 8
_FEW = 50
_RISE = 0.07
_SAME_TOPIC = 0.25
_REPORTS_A_CHANGE = 0.35
_SHARED_WORDS = 0.3
_DELICATE = 0.15
_ENOUGH = 0.66
_ENOUGH_BY_WORDS = 0.4
_IS_A_CHANGE = _IS_DELICATE = 0.5
_SURELY = 0.15
_NEAR_THE_BEST = 0.12
_MOST_FOR_ONE = 2
_MOST_IN_A_CHAIN = 5
_IN_ONE_BREATH = 0.35


class LaterNews:
    """`among` are the rows that may be given, and each memory must also pass as itself."""

    def __init__(self, index: Index, meaning: Meaning, among: Mask, passes: Callable[[Memory], bool]) -> None:
        self._index, self._meaning, self._among, self._passes = index, meaning, among, passes
        self._layer = index.best_layer

    def after(self, memory: Memory, *, surely: bool = False) -> list[Memory]:
        """News about it, and news about that news, in the order in which it was said.

        What is in every prompt takes only what is `surely` news, and nothing delicate.
        """
        index = self._index
        chain = [index.rows_of[memory.id].start] if len(index.rows_of.get(memory.id, ())) == 1 else []
        for row in chain:
            # A chain goes on only through changes, or it would drift from one likeness to the next.
            if row != chain[0] and (self._layer is None or self._layer.news[row] < _IS_A_CHANGE):
                continue
            for news in self._about(row, surely):
                rows = (news, *self._in_one_breath(news))
                chain += [r for r in dict.fromkeys(rows) if r not in chain and self._passes(index.memory_at[r])]
            if len(chain) > _MOST_IN_A_CHAIN:
                break
        later = sorted(chain[1 : _MOST_IN_A_CHAIN + 1], key=index.said.__getitem__)
        return list({index.memory_at[row].id: index.memory_at[row] for row in later}.values())

    def _about(self, row: int, surely: bool) -> list[int]:
        index, layer = self._index, self._layer
        later = self._among & (index.said > index.said[row])
        if surely and layer:
            later &= (layer.news > _IS_A_CHANGE) & (layer.delicate < _IS_DELICATE)
        if not later.any():
            return []
        if layer is None or row in layer.waiting or index.foreign[row]:
            rows = highest(index.keywords.scores(index.passage_at[row].plain, later), later, _SHORTLIST).tolist()
            scores, enough = self._shared(row, rows), _ENOUGH_BY_WORDS
        else:
            prior = _SAME_TOPIC * np.sqrt(layer.topics @ layer.topics[row]) + _REPORTS_A_CHANGE * layer.news
            prior -= _DELICATE * np.maximum(layer.delicate - layer.delicate[row], 0)
            compared = highest(prior, later & ~index.foreign, _MOST_COMPARED)
            likeness = prior[compared] + self._meaning.scaled(layer.matrix[compared] @ layer.matrix[row])
            best = np.argsort(-likeness, kind="stable")[:_SHORTLIST]
            rows = compared[best].tolist()
            scores = likeness[best] + _SHARED_WORDS * self._shared(row, rows)
            # The more that has been said since, the likelier a chance likeness.
            enough = _ENOUGH + _RISE * math.log(max(int(later.sum()) / _FEW, 1))
        needed = max(enough + _SURELY * surely, scores.max(initial=0) - _NEAR_THE_BEST)
        return [rows[at] for at in np.argsort(-scores, kind="stable")[:_MOST_FOR_ONE] if scores[at] >= needed]

    def _shared(self, row: int, others: list[int]) -> Numbers:
        own, *theirs = (set(memoryview(self._index.keywords.packed(one)).cast("I")) for one in (row, *others))
        return np.array([overlap(own, some) for some in theirs], np.float32)

    def _in_one_breath(self, row: int) -> list[int]:
        """The rest of the same change: "sold the skoda" comes with "got a kia"."""
        index, layer = self._index, self._layer
        together = np.flatnonzero(self._among & (index.said == index.said[row]))
        if layer is None or len(together) > index.MOST_SAID_TOGETHER:
            return []
        tells_more = layer.delicate[together] > max(layer.delicate[row], _IS_DELICATE)
        alike = np.sqrt(layer.topics[together] @ layer.topics[row])
        found: list[int] = together[(np.maximum(layer.news[together], alike) >= _IN_ONE_BREATH) & ~tells_more].tolist()
        return found


def overlap(one: Set[object], other: Set[object]) -> float:
    return len(one & other) / (len(one) * len(other)) ** 0.5 if one and other else 0.0
