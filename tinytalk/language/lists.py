"""A statement that lists several things after one verb: "I play squash and chess"."""

import re
from dataclasses import dataclass

from tinytalk.language.clauses import VERB

_JOINT = re.compile(r",? (?:and|&|plus|or) |, (?=[^,]+(?:,| and | or ))", re.I)
_STEM = re.compile(rf".*\b(?:{VERB}|am|got|stand|\w+ing|to|of|on|for|with)(?: (?:both|either))? (?=\S)", re.I)
_HAS_A_VERB = re.compile(r"\b(?:i|im|we|is|are|was|has|have|dont|doesnt)\b", re.I)
_LONGEST_ITEM = 6


@dataclass(frozen=True)
class Enumeration:
    stem: str
    items: tuple[str, ...]
    last_joint: str = " and "

    def of(self, items: list[str]) -> str:
        """The same statement, of only these items."""
        return self.stem + self.last_joint.join(filter(None, (", ".join(items[:-1]), items[-1])))


def read_listing(text: str) -> Enumeration | None:
    first, *rest = _JOINT.split(text.rstrip(".! "))
    stem = _STEM.match(first)
    if not rest or stem is None:
        return None
    items = (first[stem.end() :], *rest)
    if any(len(item.split()) > _LONGEST_ITEM or _HAS_A_VERB.search(item) for item in items):
        return None
    return Enumeration(stem[0], items, " or " if " or " in text else " and ")
