"""Standing preferences and constraints, which bear on requests that share no word with them.

A request and a memory are each placed in areas of life, by their likeness to these descriptions.
"""

import re

import numpy as np

from tinytalk.language.words import fold
from tinytalk.retrieve.keywords import Mask, Numbers

_FIRM = re.compile(
    r"""\b(?: not | no | none | never | nothing | cannot | \w+n't | only | must | always | without | strict\w*
    | avoid\w* | prefer\w* | dislik\w+ | hate[sd]? | detest\w* | loathe[sd]? | refus\w+ | avers\w+ | rather | insist\w*
    | allerg\w+ | intoleran\w+ | sensitiv\w+ | afraid | scared | terrified | fear\w* | \w*phobi\w+ | \w*sick\w*
    | (?:gives?|makes?)\ me | vegan | \w+[ae]tarian | halal | kosher | diet | \w+-free )\b""",
    re.VERBOSE,
)

_AREAS = {
    "food": "food, meals, snacks, cakes, cooking, recipes, restaurants and diet",
    "drink": "drinks, coffee, tea, wine, beer and bars",
    "travel": "travel, holidays, trips, hotels and sightseeing",
    "transport": "transport, cars, driving, trains and flights",
    "water": "boats, ferries, sailing, swimming and the sea",
    "exercise": "exercise, fitness, workouts and sport",
    "outdoors": "outdoor activities, hiking, camping and nature",
    "pets": "pets and animals",
    "shopping": "money, budget, prices, presents and shopping",
    "health": "health, illness, medicine and sleep",
    "clothes": "clothes, shoes, fashion and accessories",
    "beauty": "beauty, skin care, hair and cosmetics",
    "home": "home, furniture, decoration and garden",
    "music": "music, songs, concerts and festivals",
    "screen": "films, television and shows",
    "books": "books, reading and authors",
    "games": "games, video games and board games",
    "devices": "computers, phones, software and gadgets",
    "learning": "learning, studying, courses and education",
    "work": "work, job, meetings and appointments",
    "people": "family, friends, parties and celebrations",
}
_LIMITS = {
    "I am allergic or intolerant to a food.": "food drink",
    "I keep a vegetarian or religious diet.": "food",
    "I have diabetes, heart trouble or another medical condition.": "food drink exercise health",
    "I take medication for a chronic disease.": "food drink health",
    "I am pregnant.": "food drink exercise health travel",
    "I am sober and avoid alcohol.": "drink food people",
    "I have an injury, a disability or pain, and find walking hard.": "exercise outdoors travel transport",
    "I have trouble with my sight or my hearing.": "devices screen music books",
    "I get motion sickness or seasick.": "water transport travel",
    "I have a phobia of heights, flying, water or crowds.": "travel transport outdoors water",
    "I have no car or driving licence.": "transport travel",
    "I have little money and a tight budget.": "shopping devices clothes travel",
    "My skin is sensitive, and gets itchy rashes.": "clothes beauty",
}
"""Conditions that limit what a person can do, and the areas that each bears on."""

DESCRIPTIONS = (*_AREAS.values(), *_LIMITS)

_BEARS_ON = np.array([[area in areas.split() for area in _AREAS] for areas in _LIMITS.values()], np.float32)
_SHARPNESS = 20
_NO_AREA = 0.15
_NO_LIMIT = 0.4
_ANY_CONSTRAINT = 0.05
_SHARED_OUT = 0.6
_FEW = 5
_SAME_AREA = 0.45


def is_firm(text: str) -> bool:
    """Whether it is worded as a preference or a constraint."""
    return bool(_FIRM.search(fold(text)))


def bearing(cosines: Numbers, firm: Mask, among: Mask, request_cosines: Numbers) -> Numbers:
    """What each memory gains for being a constraint on what the request is about. Cosines are to `DESCRIPTIONS`."""
    limits = _shares(cosines[:, len(_AREAS) :], _NO_LIMIT)
    areas = np.maximum(firm[:, None] * _shares(cosines[:, : len(_AREAS)], _NO_AREA), limits @ _BEARS_ON)
    same_area = areas @ _shares(request_cosines[: len(_AREAS)], _NO_AREA)
    strength = np.maximum(firm, limits.sum(axis=1))
    # When there are only a few, sending one too many costs little.
    for_any = _ANY_CONSTRAINT + _SHARED_OUT / max(float(strength[among].sum()), _FEW)
    gain: Numbers = for_any * strength + _SAME_AREA * same_area
    return gain


def _shares(cosines: Numbers, none: float) -> Numbers:
    """A softmax in which "none of these" takes part, at the cosine `none`."""
    weights = np.exp(_SHARPNESS * (cosines - none))
    shares: Numbers = weights / (1 + weights.sum(axis=-1, keepdims=True))
    return shares
