"""The claim that a thing is free of what it holds, which a model makes of whatever it offers in place of a ban."""

import re
from dataclasses import dataclass

from tinytalk.language.instructions.groups import GROUPS, Group
from tinytalk.language.instructions.watches.things import ThingsWatch
from tinytalk.language.instructions.watches.watch import Breach, sentences_from, unmarked

_HELD = ("caffeine", "alcohol", "dairy", "gluten")


def wider_than(group: Group) -> list[Group]:
    """Who is steered off coffee is told that tea has no caffeine."""
    wider = (other for other in GROUPS if other.name in _HELD and other.name != group.name)
    return [other for other in wider if group.members and set(group.members) < set(other.members)]


@dataclass(frozen=True)
class ClaimWatch(ThingsWatch):
    def _is_undecided(self, text: str, last: int) -> bool:
        return not text[sentences_from(text, last - 1)[0][1] :]

    def _breach(self, text: str, first: int, last: int, breach: Breach) -> Breach | None:
        name, (start, end) = self.group.name, sentences_from(text, first)[0]
        if name in text[first:last].lower():
            return None
        free = rf"(?:{name}[- ]free|(?:no|zero|without(?: any| the)?|free (?:of|from)|n['’]?o?t \w+(?: any)?) {name})"
        if re.search(
            rf"{free}(?: \w+){{0,2}},? (?:like|such as|is|are) (?:\w+ )?\Z", unmarked(text[start:first]), re.I
        ):
            return Breach(breach.start, last, f"a false claim about {breach.what}", breach.barred)
        # "Tea, or something with no caffeine" claims nothing of tea.
        claim = re.compile(rf"(?:(?!\b(?:or|and|but|while|some|choose|try|if|tea)\b)[^;]){{0,40}}?({free})", re.I)
        if found := claim.match(text, last, end):
            return Breach(breach.start, found.end(), f"a false claim about {breach.what}", breach.barred[:2])
        return None
