"""The later memories that may be news about an earlier one. They go with it, so that nobody decides which is true."""

import math
from collections.abc import Callable

import numpy as np

from tinytalk.domain.memory import Memory
from tinytalk.language.vocabulary import MONTHS, WEEKDAYS
from tinytalk.language.words import stems, terms
from tinytalk.retrieve.keywords import Mask, Numbers
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.ranking import highest
from tinytalk.retrieve.memories.restraint import doubt_as_news, tells_more

_OF_TIME = frozenset(stems([*WEEKDAYS, *MONTHS, "ago", "last", "week", "month", "year", "today", "yesterday"]))
_SAME_TOPIC = 0.2
_REPORTS_A_CHANGE = 0.25
_A_RARE_WORD = 0.33
_ENOUGH = 0.7
_STATIC_ALONE = 0.12
_SURELY = 0.15
_NEAR_THE_BEST = 0.15
_FEW, _RISE = 50, 0.07
_IS_A_CHANGE = 0.5
_MAY_BE_A_CHANGE = 0.3
_ON_ONE_TOPIC = 0.3
_A_TOPIC_OF_ITS_OWN = 0.7
_ALIKE = 0.3
_MOST_COMPARED = 250
_NO_LONGER_RARE = 20
_MOST_FOR_ONE = 2
_MOST_JUDGED = 4
_MOST_IN_A_CHAIN = 5


IsNews = Callable[[Memory, Memory], bool]
"""Whether the second memory is news about what the first one tells."""


class LaterNews:
    """`among` are the rows that may be given, and each memory must also pass as itself."""

    def __init__(
        self, index: Index, meaning: Meaning, among: Mask, passes: Callable[[Memory], bool], is_news: IsNews
    ) -> None:
        self._is_news = is_news
        self._index, self._meaning, self._among, self._passes = index, meaning, among, passes
        self._layer = index.best_layer

    def after(self, memory: Memory, *, surely: bool = False) -> list[Memory]:
        """News about it, and news about that news, in the order in which it was said.

        What is in every prompt takes only what is `surely` news. So does a name, which is like any "I am…".
        """
        index, surely = self._index, surely or "name" in memory.values
        chain = [index.rows_of[memory.id].start] if len(index.rows_of.get(memory.id, ())) == 1 else []
        for row in chain:
            # A chain goes on only through changes, or it would drift from one likeness to the next.
            is_news = row != chain[0]
            if len(chain) > _MOST_IN_A_CHAIN or (is_news and self._layer and self._layer.news[row] < _MAY_BE_A_CHANGE):
                continue
            for news in self._about(row, surely or is_news):
                rows = (news, *self._in_one_breath(news, chain[0]))
                chain += [r for r in dict.fromkeys(rows) if r not in chain and self._passes(index.memory_at[r])]
        later = sorted(chain[1 : _MOST_IN_A_CHAIN + 1], key=index.said.__getitem__)
        return list({index.memory_at[row].id: index.memory_at[row] for row in later}.values())

    def _about(self, row: int, surely: bool) -> list[int]:
        index, layer = self._index, self._layer
        later = self._among & (index.said > index.said[row])
        if not later.any():
            return []
        rare = self._rarest_shared_word(row)
        scores = _A_RARE_WORD * rare
        if layer is None or row in layer.waiting or index.foreign[row]:
            return [] if surely else highest(scores, later & (scores >= _A_RARE_WORD), _MOST_FOR_ONE).tolist()
        if surely:
            later &= layer.news > _IS_A_CHANGE
        scores += _SAME_TOPIC * np.sqrt(layer.topics @ layer.topics[row]) + _REPORTS_A_CHANGE * layer.news
        scores -= doubt_as_news(layer, row)
        rows = highest(scores, later & ~index.foreign, _MOST_COMPARED)
        scores = scores[rows] + self._meaning.scaled(layer.matrix[rows] @ layer.matrix[row])
        # The more that has been said since, the likelier a chance likeness.
        enough = _ENOUGH + _SURELY * surely + _RISE * math.log(max(int(later.sum()) / _FEW, 1))
        enough += 0 if self._meaning.encoder else _STATIC_ALONE
        best_first = np.argsort(-scores, kind="stable")
        scores[best_first[_MOST_JUDGED:]] = 0
        for at in np.flatnonzero(scores >= enough):
            scores[at] *= self._is_news(index.memory_at[row], index.memory_at[rows[at]])
        needed = max(enough, scores.max(initial=0) - _NEAR_THE_BEST)
        best = [at for at in np.argsort(-scores, kind="stable")[:_MOST_FOR_ONE] if scores[at] >= needed]
        # A memory of several facts can have a change to each, and the lesser one names what it changes.
        names_it = np.flatnonzero((scores >= enough) & (rare[rows] == 1) & (layer.news[rows] > _IS_A_CHANGE))
        return [int(rows[at]) for at in dict.fromkeys([*best, *names_it[:_MOST_FOR_ONE]])]

    def _rarest_shared_word(self, row: int) -> Numbers:
        """1 for a row that has a word which only it and this one have, a half if a third has it too, and so on."""
        held = dict.fromkeys(terms(self._index.passage_at[row].plain))
        wanted = [term for term in held if not term.isdigit() and term not in _OF_TIME]
        found = np.zeros(len(self._among), np.float32)
        for rows in self._index.keywords.holders(wanted, self._among, _NO_LONGER_RARE):
            found[rows] = np.maximum(found[rows], 1 / max(int((rows != row).sum()), 1))
        return found

    def _in_one_breath(self, row: int, earlier: int) -> list[int]:
        """The rest of the same change: "sold the skoda" comes with "got a kia", and not with news of a new job."""
        index, layer = self._index, self._layer
        together = np.flatnonzero(self._among & (index.said == index.said[row]))
        if layer is None or len(together) > index.MOST_SAID_TOGETHER:
            return []
        alike = np.sqrt(layer.topics[together] @ layer.topics[[row, earlier]].T).max(axis=1) >= _ON_ONE_TOPIC
        if layer.news[together].max() > _IS_A_CHANGE:
            alike |= self._meaning.scaled(layer.matrix[together] @ layer.matrix[[row, earlier]].T).max(axis=1) >= _ALIKE
            # What is too terse to be placed among a few topics ("on River now") leans on the rest of the message.
            alike |= np.sort(layer.topics[together])[:, -3:].sum(axis=1) < _A_TOPIC_OF_ITS_OWN
        found: list[int] = together[alike & ~tells_more(layer, together, [row, earlier])].tolist()
        return found
