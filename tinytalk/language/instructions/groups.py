"""Classes of things that a person may rule out, and what belongs to each. lexicon/groups.toml lists them."""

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
    raised_by: tuple[str, ...] = ()
    """For one that is in no area: the words and subjects of the requests with which it comes up."""
    instead: str = ""
    """A sentence that tells the model what to offer in its place."""

    def __hash__(self) -> int:
        """Every turn looks up the classes of all of a vault's allergies, and their lists are long."""
        return hash(self.name)


def listed(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(item.split()) for item in text.split(",") if item.strip()))


def read_groups(file: str) -> Iterator[Group]:
    table = dict(lexicon.table(file))
    shared: dict[str, str] = {}
    for name, things in (lexicon.table("groups")["shared"] | table.pop("shared")).items():
        shared[name] = things.format_map(shared)
    for names, fields in table.items():
        name, *aliases = listed(names)
        areas = frozenset(map(Area, fields.get("areas", "").split()))
        lists = {field: listed(fields.get(field, "").format_map(shared)) for field in _LISTS}
        yield Group(name, areas=areas, aliases=tuple(aliases), instead=fields.get("instead", ""), **lists)


_LISTS = ("members", "lookalikes", "unless", "raised_by")
GROUPS = tuple(read_groups("groups"))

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
    r"teetotal(?:l?er)?": ("alcohol-free", ("alcohol",)),
}
"""What a person is or keeps, the word for what suits them, and the groups that it rules out."""
