"""Which areas of life a text touches, by its words."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from tinytalk.language.instructions.groups import GROUPS, Area, Group
from tinytalk.language.lexicon import word_class
from tinytalk.language.vocabulary import any_of
from tinytalk.language.words import fold

_INGREDIENTS = word_class("things/ingredients")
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
    return _pattern({*word_class(f"areas/{area}"), *members, *(_INGREDIENTS if area is Area.FOOD else ())} - _UNTELLING)


@cache
def _things() -> re.Pattern[str]:
    edible = (member for group in GROUPS if Area.FOOD in group.areas for member in group.members)
    return _pattern({*_INGREDIENTS, *edible, *(name for group in GROUPS for name in (group.name, *group.aliases))})


def home_of(group: Group) -> Area | None:
    """Wine may come up with dinner, but it is a drink; milk may be drunk, but it is a food."""
    if group.name in ("alcohol", "wine", "beer"):
        return Area.DRINK
    return next((area for area in Area if area in group.areas), None)


@lru_cache(maxsize=256)
def areas_of(text: str) -> frozenset[Area]:
    folded = fold(text)
    return frozenset(area for area in Area if _signs(area).search(folded))


def known_things(spelt: str) -> list[str]:
    """The foods and classes that a text names."""
    return _things().findall(spelt)
