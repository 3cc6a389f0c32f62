"""The score below which nothing is sent: the floor, and above it the point at which the scores fall away."""

import math

import numpy as np

from tinytalk.language.instructions.occasion import Purpose
from tinytalk.language.intents.closeness import Closeness
from tinytalk.retrieve.keywords import Numbers

_FLOORS = {Closeness.OWN_AFFAIRS: 0.53, Closeness.FAMILIAR: 0.47, Closeness.GENERAL: 0.47}
_FOR_THE_IMPERSONAL = {Closeness.OWN_AFFAIRS: 0.1, Closeness.FAMILIAR: 0.25, Closeness.GENERAL: 0.45}
"""How much the floor rises for a request that is surely small talk or general knowledge."""
_FOR_WRITING = 0.12
"""A small model works whatever it is sent into a letter or a post."""
_IN_A_NEW_VAULT = 0.08
"""With a handful of memories, too little is known of what they all share for that to be taken off their scores."""
_SMALL, _USUAL, _LARGE = 50, 200, 300
_RISE = 0.3
_SHARPNESS = 7.0
_ALWAYS_ENOUGH = 0.6
"""A question can have two parts, and the answer to one must not hide that to the other."""
_LEAST_SHARE = {Closeness.OWN_AFFAIRS: 0.036, Closeness.FAMILIAR: 0.02, Closeness.GENERAL: 0.02}


def floor_for(closeness: Closeness, impersonal: float, searched: int, purpose: Purpose = Purpose.ADVICE) -> float:
    raised = _FOR_WRITING if purpose in (Purpose.WRITING, Purpose.EXACT) else 0
    raised += _IN_A_NEW_VAULT * max(1 - searched / _SMALL, 0)
    return raised + _FLOORS[closeness] * _crowding(searched) + _FOR_THE_IMPERSONAL[closeness] * math.sqrt(impersonal)


def shares(scores: Numbers) -> Numbers:
    """About how likely each is to be the one that is needed."""
    raised = np.exp(_SHARPNESS * (scores - scores.max()))
    found: Numbers = raised / raised.sum()
    return found


def cut_for(
    best: Numbers, floor: float, closeness: Closeness, searched: int, purpose: Purpose = Purpose.ADVICE
) -> float:
    """The score that has too small a share beside these. One strong match leaves few above it, and many alike, all."""
    if not len(best):
        return floor
    least = _LEAST_SHARE[closeness] * min(_crowding(searched), 1)
    falls_away = float(best.max() + math.log(least / shares(best).max()) / _SHARPNESS)
    # A small vault is given the benefit of the doubt, but not in something to be written.
    enough = _ALWAYS_ENOUGH * _crowding(searched) ** (1 if purpose is Purpose.WRITING else 2)
    return min(max(floor, falls_away), floor + enough)


def _crowding(searched: int) -> float:
    """The best chance match grows with the number of tries. It is 1 in a vault of the usual size."""
    return math.pow(min(max(searched, _SMALL), _LARGE) / _USUAL, _RISE)
