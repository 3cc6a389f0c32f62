"""The memories that limit what a reply may suggest. They go with a request whatever their rank."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from tinytalk.domain.memory import Memory
from tinytalk.language.instructions.bans import Ban
from tinytalk.language.instructions.occasion import RequestOccasion
from tinytalk.language.reading import About, Reading
from tinytalk.language.subjects import topics
from tinytalk.language.subjects.classifier import chances
from tinytalk.prompt.rules import binding_bans, leaves_it_open, names_a_ban
from tinytalk.retrieve.keywords import Mask, highest
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.delicate import may_be_a_condition
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.ranking import Ranking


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
        found, far_off = list[Memory](), list[Memory]()
        ruled_out: set[tuple[object, ...]] = set()
        for memory in read:
            bans = binding_bans(memory, occasion)
            # What is no danger and no diet should have something to do with the request. Nothing is said twice.
            near = self._ranking.total[index.rows_of[memory.id].start] >= tuning.LEAST_FOR_A_HARMLESS_LIMIT
            new = {(ban.whose, ban.group.name) for ban in bans if ban.vital or ban.suits or near} - ruled_out
            found += [memory] * bool(new)
            far_off += [memory] * any(_is_raised_in_words(ban, occasion) for ban in bans)
            ruled_out |= new
        return found[: tuning.MOST_LIMITS] or far_off[:1]

    def unwanted(self, occasion: RequestOccasion) -> list[Memory]:
        """Bans that are among the best matches, though below the floor. A model seldom works a ban into its reply."""
        total = self._ranking.total
        near = total >= max(
            tuning.A_BANS_FLOOR * self._ranking.floor, total[self._among].max(initial=0) - tuning.A_BAN_BEHIND
        )
        best = self._best(near & ~self._ranking.withheld, tuning.SEEDS) if occasion.asks_for_advice else ()
        return [memory for memory in best if names_a_ban(memory, occasion)]

    def open(self, occasion: RequestOccasion, read: Callable[[str], Reading]) -> list[Memory]:
        """One that no table explains, for the model to work out. Told of a needless one, it builds its reply on it."""
        if not occasion.asks_for_advice:
            return []
        total = self._ranking.total
        behind = np.where(self._ranking.withheld, tuning.A_DELICATE_LIMIT_BEHIND, tuning.A_LIMIT_BEHIND)
        least = np.maximum(
            total[self._among].max(initial=0) - behind, tuning.AN_OPEN_LIMITS_FLOOR * self._ranking.floor
        )
        close = self._best(total >= least, tuning.MOST_OPEN_LIMITS_READ)
        limits = (m for m in close if leaves_it_open(m, occasion) and read(m.text).is_a_limit)
        return list(islice((m for m in limits if read(m.text).main.about is About.ME or not self._is_withheld(m)), 1))

    def _is_withheld(self, memory: Memory) -> bool:
        return bool(self._ranking.withheld[self._index.rows_of[memory.id].start])

    def _best(self, rows: Mask, most: int) -> Iterator[Memory]:
        best = highest(self._ranking.total, self._among & rows, most)
        return filter(self._passes, (self._index.memory_at[row] for row in best))


def _is_raised_in_words(ban: Ban, occasion: RequestOccasion) -> bool:
    return bool(ban.because) and not ban.passing and occasion.raises_in_words(ban.group)
