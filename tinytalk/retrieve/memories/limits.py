"""The memories that limit what a reply may suggest. They go with a request whatever their rank."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from tinytalk.domain.memory import Memory
from tinytalk.language.instructions.occasion import RequestOccasion
from tinytalk.language.subjects import topics
from tinytalk.language.subjects.classifier import chances
from tinytalk.prompt.rules import binding_bans, is_an_open_limit
from tinytalk.retrieve.keywords import Mask
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.delicate import may_be_a_condition
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.ranking import Ranking, highest


def subjects_of(request: str, index: Index, meaning: Meaning) -> frozenset[str]:
    layer = index.best_layer
    if layer is None or layer.weights is None:
        return frozenset()
    likely = chances(layer.weights.subject, meaning.vectors((request,))[0]) >= tuning.ON_A_SUBJECT
    return frozenset(subject for subject, is_likely in zip(topics.subjects(), likely, strict=True) if is_likely)


class Limits:
    def __init__(self, index: Index, ranking: Ranking, among: Mask, passes: Callable[[Memory], bool]) -> None:
        self._index, self._ranking, self._among, self._passes = index, ranking, among, passes

    def known(self, occasion: RequestOccasion) -> list[Memory]:
        """Those of which it is known what they rule out, where the request may lead to it."""
        index = self._index
        worded = index.firm | may_be_a_condition(index.best_layer) if index.best_layer else index.firm
        worded = worded & (self._ranking.total >= tuning.LEAST_FOR_A_LIMIT) & bool(occasion.areas or occasion.subjects)
        read = (*self._best(index.limiting, tuning.KNOWN_LIMITS_READ), *self._best(worded, tuning.LIMITS_READ))
        found: list[Memory] = []
        ruled_out: set[tuple[object, ...]] = set()
        for memory in read:
            bans = binding_bans(memory, occasion)
            # What is no danger and no diet must have something to do with the request. Nothing is said twice.
            near = self._ranking.total[index.rows_of[memory.id].start] >= tuning.LEAST_FOR_A_HARMLESS_LIMIT
            new = {(ban.whose, ban.group.name) for ban in bans if ban.vital or ban.suits or near} - ruled_out
            found += [memory] * bool(new)
            ruled_out |= new
        return found[: tuning.MOST_LIMITS]

    def open(self, occasion: RequestOccasion) -> list[Memory]:
        """One that no table explains, for the model to work out. Told of a needless one, it builds its reply on it."""
        if not occasion.asks_for_advice:
            return []
        index, total, layer = self._index, self._ranking.total, self._index.best_layer

        def is_a_limit(memory: Memory) -> bool:
            rows = index.rows_of[memory.id]
            by_topic = layer is not None and layer.topics[rows.start] @ _limiting_topics() >= tuning.ON_THE_TOPIC
            return is_an_open_limit(memory, occasion, by_topic=bool(by_topic))

        best, floor = total[self._among].max(initial=0), self._ranking.floor
        close = total >= max(tuning.NEARLY_THE_BEST * best, tuning.AN_OPEN_LIMITS_FLOOR * floor)
        # Money and health are delicate, so they go only as the very best match.
        allowed = ~self._ranking.withheld | (total >= max(best, floor))
        return list(filter(is_a_limit, self._best(close & allowed, tuning.LEADERS)))[:1]

    def _best(self, rows: Mask, most: int) -> Iterator[Memory]:
        best = highest(self._ranking.total, self._among & rows, most)
        return filter(self._passes, (self._index.memory_at[row] for row in best))


@cache
def _limiting_topics() -> Mask:
    """Health, other than appointments, and what only sounds like it: a diet, a fear, a size."""
    return np.array(
        [(topic.tag == "health" or topic.harmless) and "scheduling" not in topic.bears_on for topic in topics.topics()]
    )
