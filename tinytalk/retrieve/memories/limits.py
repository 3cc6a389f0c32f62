"""The memories that limit what a reply may suggest. They go with a request whatever their rank."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.verdict import Guess
from tinytalk.language.instructions.areas import home_of
from tinytalk.language.instructions.bans import Ban, bans_of_a_guess
from tinytalk.language.instructions.guessing import circumstance_like, guess
from tinytalk.language.instructions.occasion import RequestOccasion
from tinytalk.language.languages import is_english
from tinytalk.language.reading import About, Reading
from tinytalk.language.subjects import topics
from tinytalk.language.subjects.classifier import chances
from tinytalk.prompt.rules import as_close_to, bans_of, binding_bans, is_free_to_limit, leaves_it_open, named_bans
from tinytalk.retrieve.keywords import Mask, Numbers, highest
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.delicate import may_be_a_condition
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.ranking import ENCODER, Ranking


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
            bans = binding_bans(bans_of(memory), occasion)
            # What is no danger and no diet should have something to do with the request. Nothing is said twice.
            near = self._ranking.total[index.rows_of[memory.id].start] >= tuning.LEAST_FOR_A_HARMLESS_LIMIT
            new = {(ban.whose, ban.group.name) for ban in bans if ban.vital or ban.suits or near} - ruled_out
            found += [memory] * bool(new)
            far_off += [memory] * any(_is_raised_in_words(ban, occasion) for ban in bans)
            ruled_out |= new
        return found[: tuning.MOST_LIMITS] or far_off[:1]

    def unwanted(self, occasion: RequestOccasion) -> list[Memory]:
        """Bans that are among the best matches, though below the floor. A model seldom works a ban into its reply."""
        if not occasion.asks_for_advice:
            return []
        total = self._ranking.total
        near = total >= max(
            tuning.A_BANS_FLOOR * self._ranking.floor, total[self._among].max(initial=0) - tuning.A_BAN_BEHIND
        )
        return [m for m in self._best(near & ~self._ranking.withheld, tuning.SEEDS) if named_bans(m, occasion)]

    def far_bans(self, occasion: RequestOccasion) -> list[Memory]:
        """Orders to leave a thing out. Nothing in "five board games" leads to "Monopoly is banned"."""
        best = self._best(~self._ranking.withheld, tuning.LIMITS_READ) if occasion.asks_for_advice else ()
        settled = (memory for memory in best if memory.status is Status.CURRENT and not memory.private)
        return [m for m in settled if any(not ban.suggested_only for ban in named_bans(m, occasion))]

    def guessed(self, occasion: RequestOccasion, read: Callable[[str], Reading]) -> Iterator[tuple[Memory, Guess]]:
        """Circumstances in loose words. A guess may be wrong, so it brings up no delicate matter that is far off."""
        layer, total = self._index.layers.get(ENCODER), self._ranking.total
        if layer is None or not occasion.is_understood:
            return
        best = total[self._among].max(initial=0)
        close = total >= best - tuning.A_DELICATE_LIMIT_BEHIND
        rows = (total >= tuning.LEAST_FOR_A_LIMIT) & (close | ~self._ranking.withheld)
        for memory in self._best(rows, tuning.LIMITS_READ):
            row = self._index.rows_of[memory.id].start
            if not (found := _guess_for(memory, layer.matrix[row], read)) or binding_bans(bans_of(memory), occasion):
                continue
            bans = bans_of_a_guess(found, memory.text)
            is_about_it = total[row] >= max(tuning.WEAK, best - tuning.A_LIMIT_BEHIND)
            if binding_bans(bans, as_close_to(bans, occasion) if is_about_it else occasion):
                yield memory, found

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
    in_its_area = home_of(ban.group) in occasion.areas
    return bool(ban.because) and not ban.passing and (in_its_area or occasion.raises_in_words(ban.group))


def _guess_for(memory: Memory, vector: Numbers, read: Callable[[str], Reading]) -> Guess | None:
    name = circumstance_like(vector)
    return guess(name, read(memory.text)) if name and is_free_to_limit(memory) and is_english(memory.text) else None
