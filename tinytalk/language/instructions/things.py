"""From the words for what is ruled out, such as "nuts or any kind of olives", to groups."""

import re
from functools import cache

from tinytalk.language.instructions.areas import areas_of
from tinytalk.language.instructions.groups import GROUPS, UNIONS, Area, Group
from tinytalk.language.instructions.manner import CALLED, PADDING, UNITS_CALLED
from tinytalk.language.instructions.phrases import key_of
from tinytalk.language.lexicon import word_class
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import FUNCTION_WORDS, NUMBERS, PEOPLE, VERBS, WEEKDAYS, any_of, word_set

_ALSO_PASTIMES = word_set("run swim cycle drive shop bake paint")
_NEW_CLAUSE = re.compile(rf"(?:i|we|it|only|exclusively|refuse|{any_of(VERBS - _ALSO_PASTIMES)}) ")
_DRESSING = re.compile(
    r"^(?:(?:i|have|has|got|am|is|a|an|any|all|the|more|both|also|even|severe|serious|mild|bad|deadly|\w+ly"
    r"|life-threatening|eating|consuming|including|drinking|doing|going|using|taking|wearing|watching|(?:taste"
    r"|smell|texture|kinds?) of) )+"
)
_SORT_OF_THING = re.compile(
    r" (?:recipes?|dish(?:es)?|meals?|foods?|products|stuff|films?|movies?|books|novels|music|exercises?|workouts?"
    r"|classes|shows|drinks|suggestions|ideas)$"
)
_AFTER_A_CLASS = re.compile(r"[ -](?:fruits?|vegetables?|veg|veggies|family|based|containing)$")
_VAGUE = FUNCTION_WORDS | word_class("things/vague")
_VAGUE |= NUMBERS | PEOPLE | WEEKDAYS | {f"{day}s" for day in WEEKDAYS}
_MOST_WORDS = 3


def groups_named(thing: str, source: str = "") -> list[Group]:
    """The classes that a word stands for, or else the thing alone. `source` has its capitals, and may tell its area."""
    if known := by_name().get(key_of(thing)):
        return list(known)
    written = re.search(rf"(?<=\w ){re.escape(thing)}\b", source, re.I)
    name = written[0] if written and not written[0].isupper() else thing
    areas = areas_of(thing) or areas_of(source)
    return [Group(name, (name,), areas | {Area.DRINK} if Area.FOOD in areas else areas)]


@cache
def by_name() -> dict[tuple[str, ...], tuple[Group, ...]]:
    named = {key_of(name): (group,) for group in GROUPS for name in (group.name, *group.aliases)}
    return named | {key_of(word): tuple(named[key_of(name)][0] for name in names) for word, names in UNIONS.items()}


def is_known(group: Group) -> bool:
    return group in GROUPS or bool(areas_of(group.name)) or not group.name.islower()


def groups_in(listed: str, before: str, text: str, *, from_the_end: bool = False) -> list[Group]:
    listed = re.sub(r"^the \w+ (?:and|or) \w+ of ", "", listed)
    items = [item.strip(" ,\"'") for item in re.split(r",? (?:or|and|nor) |, |/", listed)]
    found: list[list[Group]] = []
    plain = True
    for item in reversed(items) if from_the_end else items:
        if found and not from_the_end and _NEW_CLAUSE.match(item):
            break
        thing = _thing_in(item, before, text)
        plain = plain and bool(thing) and " " not in thing
        if not thing:
            break
        found.append(groups_named(thing, text))
    groups = [group for named in (found[::-1] if from_the_end else found) for group in named]
    # In "hybrid and electric cars" the lone word is half of a name, and banned alone it would be in every reply's way.
    return [group for group in groups if plain or " " in group.name or is_known(group)]


def _thing_in(item: str, before: str, text: str) -> str:
    thing = re.sub(r" (?:entire|complete|total|absolute)ly$| altogether$", "", _DRESSING.sub("", item))
    if thing in ("it", "them", "stuff"):
        thing = _meant_by_it(before, text)
    if key_of(thing) in by_name():
        return thing
    bare = _SORT_OF_THING.sub("", thing)
    if key_of(of_a_class := _AFTER_A_CLASS.sub("", bare)) in by_name():
        return of_a_class
    thing = bare if areas_of(bare) or f" {bare.title()}" in text else thing
    return thing if _is_a_thing(thing) else ""


def _is_a_thing(thing: str) -> bool:
    words = thing.split()
    if any(called.search(thing) for called in (*CALLED.values(), *UNITS_CALLED, PADDING)) or not key_of(thing):
        return False
    return len(words) <= _MOST_WORDS and _VAGUE.isdisjoint(words) and not re.search(r"\d|\"", thing)


def _meant_by_it(before: str, text: str) -> str:
    """The name, or else the word of a known area, that came last."""
    earlier = spell_out(text).partition(before)[0] + before if before else ""
    names = [name.lower() for name in re.findall(r"(?<=[\w,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*", text)]
    known = [word for word in re.findall(r"[a-z]+", earlier) if key_of(word) in by_name() or areas_of(word)]
    things = [word for word in known if not _SORT_OF_THING.search(f" {word}") and word not in _VAGUE]
    return next((name for name in reversed(names) if name in earlier), things[-1] if things else "")
