"""The later memories that may be news about an earlier one. They go with it, so that nobody decides which is true."""

import math
from collections.abc import Callable

import numpy as np

from tinytalk.domain.memory import Memory
from tinytalk.language.intents.closeness import names_in
from tinytalk.language.vocabulary import MONTHS, WEEKDAYS
from tinytalk.language.words import stems, terms
from tinytalk.retrieve.keywords import Mask, Numbers, Rows, highest
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.delicate import tells_more
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.vectors import RowVectors

_OF_TIME = frozenset(stems([*WEEKDAYS, *MONTHS, "ago", "last", "week", "month", "year", "today", "yesterday"]))


IsNews = Callable[[Memory, Memory], bool]
"""Whether the second memory is news about what the first one tells."""


class LaterNews:
    """`among` are the rows that may be given, and each memory must also pass as itself."""

    def __init__(
        self, index: Index, meaning: Meaning, among: Mask, passes: Callable[[Memory], bool], is_news: IsNews
    ) -> None:
        self._is_news, self._still_judged = is_news, tuning.MOST_JUDGED_IN_ALL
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
            if len(chain) > tuning.MOST_IN_A_CHAIN or (
                is_news and self._layer and self._layer.news[row] < tuning.MAY_BE_A_CHANGE
            ):
                continue
            for news in self._about(row, surely or is_news):
                rows = (news, *self._in_one_breath(news, chain[0]))
                chain += [r for r in dict.fromkeys(rows) if r not in chain and self._passes(index.memory_at[r])]
        later = sorted(chain[1 : tuning.MOST_IN_A_CHAIN + 1], key=index.said.__getitem__)
        return list({index.memory_at[row].id: index.memory_at[row] for row in later}.values())

    def _about(self, row: int, surely: bool) -> list[int]:
        index, layer = self._index, self._layer
        later = self._among & (index.said > index.said[row])
        if not later.any():
            return []
        rare = self._rarest_shared_word(row)
        if layer is None or row in layer.waiting:
            return [] if surely else highest(rare, later & (rare == 1), tuning.MOST_FOR_ONE).tolist()
        changes = layer.news > tuning.IS_A_CHANGE
        if surely:
            later &= changes
        rows, scores = self._likeliest(layer, row, later, rare)
        enough = self._enough(int(later.sum()), surely)
        found = {
            news: score
            for news, score in zip(rows.tolist(), scores.tolist(), strict=True)
            if score >= enough and self._of_one_thing(index.memory_at[row], index.memory_at[news], changes[news])
        }
        best = [news for news, score in found.items() if score >= max(found.values()) - tuning.NEAR_THE_BEST_NEWS]
        # A memory of several facts can have a change to each, and the lesser one names what it changes.
        names_it = [news for news in found if rare[news] == 1 and changes[news]]
        return list(dict.fromkeys([*best[: tuning.MOST_FOR_ONE], *names_it[: tuning.MOST_FOR_ONE]]))

    def _of_one_thing(self, earlier: Memory, later: Memory, a_change: bool) -> bool:
        """A change to something that both name is news, whatever the reader makes of the pair."""
        named = a_change and not set(names_in(earlier.text)).isdisjoint(set(terms(later.text)) - _OF_TIME)
        if named:
            return True
        self._still_judged -= 1
        if self._still_judged < 0:
            return bool(a_change) and not (set(terms(earlier.text)) - _OF_TIME).isdisjoint(terms(later.text))
        return self._is_news(earlier, later)

    def _likeliest(self, layer: RowVectors, row: int, later: Mask, rare: Numbers) -> tuple[Rows, Numbers]:
        """The few rows that the reader is asked about, with their scores, from the highest down."""
        scores = tuning.A_RARE_WORD * rare + tuning.REPORTS_A_CHANGE * layer.news
        scores += tuning.SAME_TOPIC * np.sqrt(layer.topics @ layer.topics[row])
        scores -= tuning.MORE_DELICATE * np.maximum(layer.delicate - layer.delicate[row], 0)
        compared = highest(scores, later, tuning.CONSIDERED)
        scores = scores[compared] + self._meaning.scaled(layer.matrix[compared] @ layer.matrix[row])
        best = np.argsort(-scores, kind="stable")[: tuning.MOST_JUDGED]
        return compared[best], scores[best]

    def _enough(self, said_since: int, surely: bool) -> float:
        """The more that has been said since, the likelier a chance likeness."""
        enough = tuning.ENOUGH_FOR_NEWS + tuning.MORE_AS_IT_GROWS * math.log(max(said_since / tuning.SMALL_VAULT, 1))
        return enough + tuning.MORE_TO_BE_SURE * surely + tuning.MORE_WITHOUT_ENCODER * (not self._meaning.encoder)

    def _rarest_shared_word(self, row: int) -> Numbers:
        """1 for a row that has a word which only it and this one have, a half if a third has it too, and so on."""
        held = dict.fromkeys(terms(self._index.passage_at[row].plain))
        wanted = [term for term in held if not term.isdigit() and term not in _OF_TIME]
        found = np.zeros(len(self._among), np.float32)
        for rows in self._index.keywords.holders(wanted, self._among, tuning.NO_LONGER_RARE):
            found[rows] = np.maximum(found[rows], 1 / max(int((rows != row).sum()), 1))
        return found

    def _in_one_breath(self, row: int, earlier: int) -> list[int]:
        """The rest of the same change: "sold the skoda" comes with "got a kia", and not with news of a new job."""
        index, layer = self._index, self._layer
        together = np.flatnonzero(self._among & (index.said == index.said[row]))
        if layer is None or len(together) > tuning.MOST_SAID_TOGETHER:
            return []
        alike = np.sqrt(layer.topics[together] @ layer.topics[[row, earlier]].T).max(axis=1) >= tuning.ONE_TOPIC
        if layer.news[together].max() > tuning.IS_A_CHANGE:
            alike |= (
                self._meaning.scaled(layer.matrix[together] @ layer.matrix[[row, earlier]].T).max(axis=1)
                >= tuning.ALIKE
            )
            # What is too terse to be placed among a few topics ("on River now") leans on the rest of the message.
            alike |= np.sort(layer.topics[together])[:, -3:].sum(axis=1) < tuning.A_TOPIC_OF_ITS_OWN
        found: list[int] = together[alike & ~tells_more(layer, together, [row, earlier])].tolist()
        return found
