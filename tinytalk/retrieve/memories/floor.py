"""The score below which nothing is sent: the floor, and above it the point at which the scores fall away."""

import math

import numpy as np

from tinytalk.language.instructions.occasion import Purpose
from tinytalk.language.intents.closeness import Closeness
from tinytalk.retrieve.keywords import Numbers

_FLOORS = {Closeness.OWN_AFFAIRS: 0.58, Closeness.FAMILIAR: 0.5, Closeness.GENERAL: 0.5}
_FOR_THE_IMPERSONAL = {Closeness.OWN_AFFAIRS: 0.1, Closeness.FAMILIAR: 0.25, Closeness.GENERAL: 0.45}
"""How much the floor rises for a request that is surely small talk or general knowledge."""
_FOR_WRITING = 0.12
"""A small model works whatever it is sent into a letter or a post."""
_SMALL, _USUAL, _LARGE = 50, 200, 300
_RISE = 0.3
_SHARPNESS = 7.0
_LEAST_SHARE = {Closeness.OWN_AFFAIRS: 0.032, Closeness.FAMILIAR: 0.014, Closeness.GENERAL: 0.014}


def floor_for(closeness: Closeness, impersonal: float, searched: int, purpose: Purpose = Purpose.ADVICE) -> float:
    for_writing = _FOR_WRITING if purpose in (Purpose.WRITING, Purpose.EXACT) else 0
    return (
        for_writing + _FLOORS[closeness] * _crowding(searched) + _FOR_THE_IMPERSONAL[closeness] * math.sqrt(impersonal)
    )


def shares(scores: Numbers) -> Numbers:
    """About how likely each is to be the one that is needed."""
    raised = np.exp(_SHARPNESS * (scores - scores.max()))
    found: Numbers = raised / raised.sum()
    return found


def falling_away(best: Numbers, closeness: Closeness, searched: int) -> float:
    """The score that has too small a share beside these. One strong match leaves few above it, and many alike, all."""
    if not len(best):
        return 0.0
    least = _LEAST_SHARE[closeness] * min(_crowding(searched), 1) ** 2
    return float(best.max() + math.log(least / shares(best).max()) / _SHARPNESS)


def _crowding(searched: int) -> float:
    """The best chance match grows with the number of tries. It is 1 in a vault of the usual size."""
    return math.pow(min(max(searched, _SMALL), _LARGE) / _USUAL, _RISE)
