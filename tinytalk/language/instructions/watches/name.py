"""A blank that a reply leaves for the person's name, when the name is known."""

import re
from dataclasses import dataclass

from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact

_BLANK = re.compile(r"\[(?:insert )?your (?:first )?name(?: here)?\]", re.I)
_BEGUN = re.compile(r"\[[\w ]{0,27}\Z")


@dataclass(frozen=True)
class NameWatch:
    name: str
    sources: str

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        blanks = (found for found in _BLANK.finditer(text, start) if not is_exact(text, found.start(), self.sources))
        breaches = tuple(Breach(*found.span(), found[0], mend=self.name, converts=True) for found in blanks)
        begun = None if ended else _BEGUN.search(text, start)
        return Sight(breaches, begun.start() if begun else len(text))
