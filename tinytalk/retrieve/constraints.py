"""Standing preferences and constraints, which bear on requests that share no word with them."""

import re

from tinytalk.facts.words import fold

_CONSTRAINT = re.compile(
    r"""\b(?: not | no | never | nothing | cannot | \w+n't | only | must | always | without | strict\w*
    | avoid\w* | prefer\w* | dislik\w+ | hate[sd]? | detest\w* | loathe[sd]? | refus\w+ | avers\w+ | rather
    | allerg\w+ | intoleran\w+ | sensitiv\w+ | afraid | scared | terrified | fear\w* | \w*phobi\w+ | \w*sick\w*
    | vegan | \w+[ae]tarian | halal | kosher | diet | co?eliac | diabet\w+ | asthma\w* | pregnant | wheelchair
    | \w+-free )\b""",
    re.VERBOSE,
)

AREAS = (
    "food, meals, cooking, recipes, restaurants and diet",
    "drinks, coffee, tea, wine, beer and bars",
    "travel, holidays, trips, hotels and sightseeing",
    "transport, cars, driving, trains and flights",
    "boats, ferries, sailing and the sea",
    "exercise, fitness, workouts and sport",
    "outdoor activities, hiking, camping and nature",
    "pets and animals",
    "money, budget, prices and shopping",
    "health, illness, medicine and sleep",
    "clothes, shoes, fashion and accessories",
    "beauty, skin care, hair and cosmetics",
    "home, furniture, decoration and garden",
    "music, songs and concerts",
    "films, television and shows",
    "books, reading and authors",
    "games, video games and board games",
    "computers, phones, software and gadgets",
    "learning, studying, courses and education",
    "work, job, meetings and career",
    "family, friends, parties and gifts",
)


def firmness(text: str) -> int:
    return int(bool(_CONSTRAINT.search(fold(text))))
