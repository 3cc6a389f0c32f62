"""Classes of things that a person may rule out, and what belongs to each. lexicon/groups.toml lists them."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from tinytalk.language import lexicon


class Area(StrEnum):
    FOOD = "food"
    DRINK = "drink"
    TRAVEL = "travel"
    EXERCISE = "exercise"
    SOFTWARE = "software"
    PASTIMES = "pastimes"
    CLOTHES = "clothes"
    MEDICINE = "medicine"
    PETS = "pets"


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[str, ...]
    areas: frozenset[Area] = frozenset()
    """Where its members mean what they say: a "flight" outside travel may be of stairs. Empty for anywhere."""
    aliases: tuple[str, ...] = ()
    lookalikes: tuple[str, ...] = ()
    """Phrases that hold a member's name and are something else: "butter beans"."""
    unless: tuple[str, ...] = ()
    """Words that make the member after them harmless: "oat" milk."""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(item.split()) for item in text.split(",") if item.strip()))


def _read() -> Iterator[Group]:
    table = tomllib.loads((lexicon.FOLDER / "groups.toml").read_text(encoding="utf-8"))
    shared: dict[str, str] = {}
    for name, things in table.pop("shared").items():
        shared[name] = things.format_map(shared)
    for names, fields in table.items():
        name, *aliases = _listed(names)
        areas = frozenset(map(Area, fields.pop("areas").split()))
        lists = {field: _listed(things.format_map(shared)) for field, things in fields.items()}
        yield Group(name, areas=areas, aliases=tuple(aliases), **lists)


GROUPS = tuple(_read())

UNIONS = {
    "nuts": ("tree nuts", "peanuts"),
    "seafood": ("fish", "shellfish"),
    "animal products": ("meat", "fish", "shellfish", "dairy", "eggs", "honey"),
}
"""Words for several groups at once."""

WAYS_OF_LIFE = {
    r"vegan|plant[- ]based": ("vegan", UNIONS["animal products"]),
    r"(?:lacto-|ovo-)*vegetarian|veggie": ("vegetarian", ("meat", "fish", "shellfish")),
    r"pesc[ae]tarian": ("pescatarian", ("meat",)),
    r"halal": ("halal", ("pork", "alcohol")),
    r"kosher": ("kosher", ("pork", "shellfish")),
    r"co?eliac": ("gluten-free", ("gluten",)),
    r"keto(?:genic)?|low[- ]carb": ("low-carb", ("starch",)),
    r"teetotal(?:l?er)?|sober|recovering alcoholic|pregnant": ("alcohol-free", ("alcohol",)),
    r"sea ?sick": ("", ("boats",)),
}
"""What a person is or keeps, the word for what suits them, and the groups that it rules out."""
