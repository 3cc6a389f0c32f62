"""The memories that limit what a reply may suggest. They go with a request whatever their rank."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.verdict import Guess
from tinytalk.language.instructions.areas import home_of
from tinytalk.language.instructions.bans import Ban, bans_of_a_guess
from tinytalk.language.instructions.circumstances import circumstance_named
from tinytalk.language.instructions.guessing import MAY_TELL, SURELY_TELLS, circumstances_like, guess
from tinytalk.language.instructions.occasion import RequestOccasion
from tinytalk.language.languages import is_english
from tinytalk.language.reading import About, Reading
from tinytalk.language.subjects import topics
from tinytalk.language.subjects.classifier import chances
from tinytalk.prompt.limiting import as_close_to, bans_of, binding_bans, is_free_to_limit, leaves_it_open, named_bans
from tinytalk.retrieve.keywords import Mask, highest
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
        self._top = ranking.total[among].max(initial=0)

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
        near = total >= max(tuning.A_BANS_FLOOR * self._ranking.floor, self._top - tuning.A_BAN_BEHIND)
        return [m for m in self._best(near & ~self._ranking.withheld, tuning.SEEDS) if named_bans(m, occasion)]

    def far_bans(self, occasion: RequestOccasion) -> list[Memory]:
        """Orders to leave a thing out. Nothing in "five board games" leads to "Monopoly is banned"."""
        best = self._best(~self._ranking.withheld, tuning.LIMITS_READ) if occasion.asks_for_advice else ()
        settled = (memory for memory in best if memory.status is Status.CURRENT and not memory.private)
        return [m for m in settled if any(not ban.suggested_only for ban in named_bans(m, occasion))]

    def guessed(self, occasion: RequestOccasion, read: Callable[[str], Reading]) -> Iterator[tuple[Memory, Guess]]:
        """Circumstances in loose words. Only a sure guess brings up a matter that is far off."""
        layer, total = self._index.layers.get(ENCODER), self._ranking.total
        if layer is None or not occasion.is_understood:
            return
        rows = highest(total, self._among, tuning.KNOWN_LIMITS_READ)
        likely = zip(rows, circumstances_like(layer.matrix[rows]), strict=True)
        worth_reading = ((row, *like) for row, like in likely if self._is_worth_reading(row, *like, occasion))
        for row, name, chance in islice(worth_reading, tuning.MOST_OPEN_LIMITS_READ):
            memory = self._index.memory_at[row]
            found = guess(name, chance, read(memory.text))
            if found and self._bears(found, memory, occasion) and not binding_bans(bans_of(memory), occasion):
                yield memory, found

    def _is_near(self, row: int) -> bool:
        score = self._ranking.total[row]
        close = score >= self._top - tuning.A_DELICATE_LIMIT_BEHIND
        return bool(score >= tuning.LEAST_FOR_A_LIMIT and (close or not self._ranking.withheld[row]))

    def _is_worth_reading(self, row: int, name: str, chance: float, occasion: RequestOccasion) -> bool:
        memory, one, sure = self._index.memory_at[row], circumstance_named(name), chance >= SURELY_TELLS
        if chance < MAY_TELL or not (sure or self._is_near(row)):
            return False
        if self._ranking.total[row] < tuning.WEAK and not any(map(occasion.raises, (*one.dangers, *one.rules_out))):
            return False
        open_to_it = self._passes(memory) and is_free_to_limit(memory) and is_english(memory.text)
        return open_to_it and (sure or not bans_of(memory))

    def _bears(self, found: Guess, memory: Memory, occasion: RequestOccasion) -> bool:
        row, bans = self._index.rows_of[memory.id].start, bans_of_a_guess(found, memory.text)
        if self._ranking.total[row] >= max(tuning.WEAK, self._top - tuning.A_LIMIT_BEHIND):
            occasion = as_close_to(bans, occasion)
        return any(self._is_near(row) or _is_raised_in_words(ban, occasion) for ban in binding_bans(bans, occasion))

    def open(self, occasion: RequestOccasion, read: Callable[[str], Reading]) -> list[Memory]:
        """One that no table explains, for the model to work out. Told of a needless one, it builds its reply on it."""
        if not occasion.asks_for_advice:
            return []
        total = self._ranking.total
        behind = np.where(self._ranking.withheld, tuning.A_DELICATE_LIMIT_BEHIND, tuning.A_LIMIT_BEHIND)
        least = np.maximum(self._top - behind, tuning.AN_OPEN_LIMITS_FLOOR * self._ranking.floor)
        close = self._best(total >= np.maximum(least, min(self._top, tuning.WEAK)), tuning.MOST_OPEN_LIMITS_READ)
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
