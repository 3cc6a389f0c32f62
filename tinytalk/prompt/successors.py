"""Keeping a letter from going to someone whose place another has taken."""

import re
from collections.abc import Iterator, Sequence

from tinytalk.domain.verdict import Verdict
from tinytalk.language.instructions.groups import Group
from tinytalk.language.instructions.occasion import Purpose, read_occasion
from tinytalk.language.instructions.watches.things import ThingsWatch
from tinytalk.language.particulars import things
from tinytalk.language.words import is_uncommon, terms
from tinytalk.prompt.rules import Rule

_CAPITALISED = re.compile(r"\b[^\W\da-z_][^\W\dA-Z_]{2,}")
_TO_SOMEONE = re.compile(r"\bto (?:my|our|the) (\w+(?: \w+)?)", re.I)
_A_WORD = 10_000


def successor_rules(verdicts: Sequence[Verdict], message: str) -> Iterator[Rule]:
    """Told that "Mr Bello has retired, and Ms Oduya is my accountant", a small model still writes to Mr Bello."""
    sent = {verdict.memory.id: verdict for verdict in verdicts if verdict.sent}
    disputes = [(sent[name], new) for new in sent.values() for name in new.memory.conflicts if name in sent]
    for old, new in disputes:
        was, now = _names(old.text), _names(new.text)
        role = things(old.text) & things(new.text) & _addressed(message)
        succeeds = role and now - was and old.memory.created_at < new.memory.created_at
        if succeeds and len(was & now) == 1 and things(message).isdisjoint(terms(name := min(was & now))):
            yield Rule(new.memory, f"not to {name}", ThingsWatch(Group(name.lower(), (name,)), message, literal=True))


def _addressed(message: str) -> set[str]:
    is_writing = read_occasion(message).purpose is Purpose.WRITING
    return things(message if is_writing else " ".join(_TO_SOMEONE.findall(message)))


def _names(text: str) -> set[str]:
    return {word for word in _CAPITALISED.findall(text) if any(is_uncommon(term, _A_WORD) for term in terms(word))}
