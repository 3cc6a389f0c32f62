"""Which areas of life a text touches, by its words."""

import re
from collections.abc import Iterable
from functools import cache

from tinytalk.language.instructions.groups import GROUPS, Area, Group
from tinytalk.language.vocabulary import any_of, word_set
from tinytalk.language.words import fold

_INGREDIENTS = word_set("""
    garlic ginger celery carrot broccoli cabbage spinach kale cucumber avocado banana strawberry raspberry blueberry
    pineapple mango peach kiwi melon raisin coconut chocolate cinnamon cumin basil parsley dill mint fennel mustard
    vinegar pickle caper leek asparagus sprouts cauliflower pumpkin corn pepper salt liquorice licorice apple cherry
    grape fig apricot pear plum sweetcorn radish turnip parsnip artichoke okra rosemary thyme oregano sage tarragon
    nutmeg vanilla liver offal sauerkraut gherkin""")
_WORDS = {
    Area.FOOD: """food eat ate meal dinner lunch lunchbox breakfast brunch supper snack dessert starter appetizer recipe
        cook bake baking roast fry grill barbecue bbq ingredient dish cuisine menu restaurant takeaway takeout picnic
        potluck hungry diet protein nutrition grocery topping filling sauce soup stew salad sandwich curry pizza burger
        taco burrito risotto paella sushi casserole pie cake cookie biscuit brownie muffin pancake waffle crepe pudding
        smoothie granola porridge dip salsa guacamole dressing marinade gravy vegetable veggie fruit herb spice
        seasoning tablespoon teaspoon tbsp tsp oven homemade tasty delicious flavour flavor savoury savory feast buffet
        platter charcuterie tapas canape dumpling carbonara bolognese ragu chowder coleslaw kebab fajita enchilada
        quesadilla biryani tiramisu crumble scone stuffing trail_mix pad_thai serve_with""",
    Area.DRINK: """drink beverage sip thirsty tea juice mocktail soda pub nightcap aperitif toast_with pair_with brew
        happy_hour""",
    Area.TRAVEL: """travel trip holiday vacation journey itinerary visit destination getaway abroad tour sightseeing
        commute transport transportation by_train bus taxi route hotel island honeymoon get_to get_from get_there
        get_around way_from go_from getting_to weekend_away city_break sights attraction""",
    Area.EXERCISE: """exercise exercising workout work_out cardio fitness get_fit keep_fit gym sport training_plan
        stamina endurance aerobic hiit muscle strength stretch warm_up lose_weight burn_calories in_shape stay_active
        more_active yoga pilates""",
    Area.SOFTWARE: """programming software framework app database coding code editor ide browser backend frontend
        operating_system python java javascript typescript php ruby rust react angular docker kubernetes linux vim emacs
        excel mysql mongodb""",
    Area.PASTIMES: """film movie watch tv series book novel author read music album playlist song podcast game hobby
        genre jazz""",
    Area.CLOTHES: "wear clothes clothing outfit fabric jacket coat sweater jumper shoes boots socks scarf wardrobe",
    Area.MEDICINE: """medicine medication painkiller pain ache headache migraine fever antibiotic infection tablet pill
        sore sprain toothache cramps""",
    Area.PETS: "pet adopt breed animal_companion",
}
# These members say too little about the area that they are in: one runs a script, and drives a point home.
_TELLING = frozenset({Area.FOOD, Area.DRINK, Area.MEDICINE})
_UNTELLING = frozenset({"turkey", "duck", "goose", "nuts", "cream", "spelt", "oranges", "chiles", "fish", "apple"})

TASKS = {
    task: re.compile(rf"\b(?:{words})\b")
    for task, words in {
        "tools": r"commands?|command line|terminal|shell|sudo|git|docker|tools?|cli|bash",
        "coding": r"(?<!dress )(?<!post )code|coding|programming|functions?|scripts?|python|javascript|typescript|rust"
        r"|java|sql|type hints|docstrings?|unit tests?|variables?|indent\w*|refactor\w*|commit messages?",
        "cooking": r"recipes?|cook\w*|bak(?:e|ing)|meals?|dish(?:es)?|ingredients?|dinners?|lunch(?:es)?|breakfasts?"
        r"|food",
        "planning": r"plan(?:s|ning)?|schedul\w+|itinerar(?:y|ies)|trips?|agendas?|calendar|meetings?|appointments?",
        "writing": r"e-?mails?|(?<!capital )letters?|essays?|draft\w*|blog|articles?|stor(?:y|ies)|poems?|prose"
        r"|proofread\w*|reports?|(?:my|when|for|in) writing",
    }.items()
}
"""The built-in kinds of task, as patterns for text that `spell_out` gives."""


def _pattern(words: Iterable[str]) -> re.Pattern[str]:
    """By spelling and not by stem, which would find a "topping" in "top"."""
    singular = (re.sub(r"(?<=o)es$|(?<![su])s$", "", word).replace("_", " ") for word in words)
    roots = frozenset(re.sub(r"(?<=\w{3})(?:y|ie)$", "(?:y|ie)", word) for word in singular)
    return re.compile(rf"\b{any_of(roots)}(?:e?s|ing|e?d)?\b")


@cache
def _signs(area: Area) -> re.Pattern[str]:
    members = {member for group in GROUPS if area in _TELLING and area is home_of(group) for member in group.members}
    return _pattern({*_WORDS[area].split(), *members, *(_INGREDIENTS if area is Area.FOOD else ())} - _UNTELLING)


@cache
def _things() -> re.Pattern[str]:
    edible = (member for group in GROUPS if Area.FOOD in group.areas for member in group.members)
    return _pattern({*_INGREDIENTS, *edible, *(name for group in GROUPS for name in (group.name, *group.aliases))})


def home_of(group: Group) -> Area | None:
    """Wine may come up with dinner, but it is a drink; milk may be drunk, but it is a food."""
    if group.name in ("alcohol", "wine", "beer"):
        return Area.DRINK
    return next((area for area in Area if area in group.areas), None)


def areas_of(text: str) -> frozenset[Area]:
    folded = fold(text)
    return frozenset(area for area in Area if _signs(area).search(folded))


def known_things(spelt: str) -> list[str]:
    """The foods and classes that a text names."""
    return _things().findall(spelt)
