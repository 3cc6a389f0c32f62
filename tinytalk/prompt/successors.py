"""Keeping a letter from going to someone whose place another has taken."""

import re
from collections.abc import Iterator, Sequence

from tinytalk.domain.memory import Side
from tinytalk.domain.verdict import Verdict
from tinytalk.language.instructions.groups import Group
from tinytalk.language.instructions.occasion import Purpose, RequestOccasion
from tinytalk.language.instructions.watches.things import ThingsWatch
from tinytalk.language.particulars import things
from tinytalk.language.words import is_uncommon, terms
from tinytalk.prompt.rules import Rule

_CAPITALISED = re.compile(r"\b[^\W\da-z_][^\W\dA-Z_]{2,}")
_TO_SOMEONE = re.compile(r"\bto (?:my|our|the) (\w+(?: \w+)?)", re.I)
_A_WORD = 10_000


def successor_rules(verdicts: Sequence[Verdict], message: str, occasion: RequestOccasion) -> Iterator[Rule]:
    """Told that "Mr Bello has retired, and Ms Oduya is my accountant", a small model still writes to Mr Bello."""
    sent = {verdict.memory.id: verdict for verdict in verdicts if verdict.sent}
    disputes = [(sent[name], new) for new in sent.values() for name in new.memory.conflicts if name in sent]
    addressed = things(message if occasion.purpose is Purpose.WRITING else " ".join(_TO_SOMEONE.findall(message)))
    for old, new in disputes:
        was, now = _names(old.text), _names(new.text)
        role = things(old.text) & things(new.text) & addressed
        succeeds = role and now - was and new.memory.side_among([old.memory]) is Side.LATER
        if succeeds and len(was & now) == 1 and things(message).isdisjoint(terms(name := min(was & now))):
            watch = ThingsWatch(Group(name.lower(), (name,)), message, literal=True)
            heir = " ".join(word for word in dict.fromkeys(_CAPITALISED.findall(new.text)) if word in now - was)
            yield Rule(new.memory, f"not to {name}", watch, tells=f"Address it to {heir}." * (heir in new.text))


def _names(text: str) -> set[str]:
    return {word for word in _CAPITALISED.findall(text) if any(is_uncommon(term, _A_WORD) for term in terms(word))}
