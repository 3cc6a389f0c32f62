"""Which of the tokens in the model's cache can serve the next prompt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_SHORTEST_RUN = 8
_PLACES_TRIED = 64


class Run(NamedTuple):
    start: int
    length: int


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    return next(
        (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def runs_to_keep(held: Sequence[int], wanted: Sequence[int], movable: range) -> list[Run]:
    """Stretches of `held`, in order, that spell the start of `wanted` once the gaps between them are closed.

    A token that moves was computed beside text that is now gone. That is harmless for old turns, and wrong for the
    system message and the new message, so only the positions of `wanted` in `movable` are filled that way.
    """
    filled = shared_length(held, wanted)
    runs = [Run(0, filled)]
    if filled < movable.start:
        return runs
    tokens = np.asarray(held)
    while filled + _SHORTEST_RUN <= min(movable.stop, len(wanted)):
        rest, last = wanted[filled : movable.stop], runs[-1]
        places = np.arange(last.start + last.length + 1, len(held) - _SHORTEST_RUN + 1)
        for n in range(_SHORTEST_RUN):
            places = places[tokens[places + n] == rest[n]]
        if not len(places):
            break
        found = (Run(place, shared_length(held[place:], rest)) for place in places[:_PLACES_TRIED].tolist())
        run = max(found, key=lambda run: run.length)
        # Two turns can open with the same words: take those from the turn that stays.
        back = shared_length(held[: run.start][::-1], wanted[max(movable.start, filled - last.length) : filled][::-1])
        runs[-1:] = [Run(last.start, last.length - back), Run(run.start - back, run.length + back)]
        filled += run.length
    return runs
