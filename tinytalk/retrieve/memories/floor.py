"""The score below which nothing is sent: the floor, and above it the point at which the scores fall away."""

import math
from collections.abc import Mapping

import numpy as np

from tinytalk.language.instructions.occasion import Purpose
from tinytalk.language.intents.closeness import Asking, is_personal
from tinytalk.retrieve.keywords import Numbers
from tinytalk.retrieve.memories import tuning


def traits_of(
    request: str, purpose: Purpose, *, impersonal: float, names_someone: bool, searched: int
) -> dict[str, float]:
    """What makes a request more or less likely to need any memory."""
    return {
        "base": 1,
        # The best chance match grows with the number of tries.
        "size": math.log(min(max(searched, tuning.SMALL_VAULT), tuning.LARGE_VAULT) / tuning.LARGE_VAULT),
        "impersonal": math.log((impersonal + tuning.BY_CHANCE) / (1 - impersonal + tuning.BY_CHANCE)),
        "question": request.rstrip().endswith("?"),
        "general question": purpose is Purpose.FACTS and not is_personal(request) and not names_someone,
        # A small model works whatever it is sent into a letter or a post.
        "writing": purpose in (Purpose.WRITING, Purpose.EXACT),
        "names someone": names_someone,
    }


def floor_for(traits: Mapping[str, float], fit: tuning.Fit, searched: int) -> float:
    if not traits:
        return tuning.ANY_SHARED_WORD
    lowest = fit.lowest_floor + tuning.IN_A_NEW_VAULT * max(1 - searched / tuning.SMALL_VAULT, 0) ** 2
    return max(sum(weight * traits[name] for name, weight in fit.floor.items()), lowest)


def _shares(scores: Numbers) -> Numbers:
    """About how likely each is to be the one that is needed."""
    raised = np.exp(tuning.SHARPNESS * (scores - scores.max()))
    found: Numbers = raised / raised.sum()
    return found


def cut_for(best: Numbers, floor: float, fit: tuning.Fit, asking: Asking) -> float:
    """The score that has too small a share beside these. One strong match leaves few above it, and many alike, all."""
    if not len(best):
        return floor
    least = fit.least_share_for_advice if asking is Asking.ADVICE else fit.least_share
    cut = float(best.max() + math.log(least / _shares(best).max()) / tuning.SHARPNESS)
    has_room = asking is not Asking.FACT and len(best) < tuning.SHORTLIST
    return max(floor, min(cut, tuning.STRONG_IN_A_SMALL_VAULT) if has_room else cut)
