"""The options that a reply sets out, and the one that a message chooses."""

import re
from collections.abc import Sequence

from tinytalk.language.lexicon import in_order
from tinytalk.language.sentences import sentences, spell_out
from tinytalk.language.words import terms

DECISION = "Decision: "
"""It opens the memory of an option that was chosen."""

_NUMBERED = re.compile(r"^(?:#+ *)?\**(?:(?:option )?(?:\d\d?|[a-h])[.):])\** +(\S.*)", re.M | re.I)
_BULLETED = re.compile(r"^[-*•] +(\S.*)", re.M)
_IN_A_ROW = re.compile(r"(?<=: )([^.:?!\n]+, [^.:?!\n]+? (?:or|and) [^.:?!,\n]+)")
_NAME_ENDS = re.compile(r": | [-–—] | \(|, ")
_CLAUSE_ENDS = re.compile(r", | but | (?=not |rather than|instead of|over )")
_DENIES = re.compile(r"\b(?:not|never|against|without|rather than|instead of|over)\b")
_ENDS = r"(?=\W*$|[.,!;] | (?:it is|then|please)\b)"
_PLACE = re.compile(rf"(?:\b(?:option|number|idea|plan) |#)(\d\d?|[a-h])\b|\b(\d\d?|[a-h]){_ENDS}")
_RANKED = re.compile(
    rf"\bthe (\w+)(?:{_ENDS}| (?:one|option|idea|plan|name|suggestion|choice|way|or)\b)|^(\w+) (?:one|option)"
)
_RANKS, _NUMBERS = in_order("grammar/ranks"), in_order("grammar/numbers")


def options_in(reply: str) -> list[str]:
    """The first sentence of each item of a list, without Markdown's marks."""
    in_a_row = _IN_A_ROW.search(reply)
    items = _NUMBERED.findall(reply) or _BULLETED.findall(reply)
    items = items or (re.split(r",? (?:or|and) |, ", in_a_row[1]) if in_a_row else [])
    found = [sentences(plain)[0].rstrip(".:") for item in items if (plain := re.sub(r"\*\*|__|`", "", item).strip())]
    return found if len(found) > 1 else []


def chosen_from(options: Sequence[str], choice: str) -> str | None:
    """By its name or else by its place. Words that fit two options choose neither."""
    # What is turned down is named too, so only the clauses that deny nothing count.
    choice = ", ".join(clause for clause in _CLAUSE_ENDS.split(choice) if not _DENIES.search(spell_out(clause)))
    said = set(terms(choice))
    names = [set(terms(_NAME_ENDS.split(option)[0])) for option in options]
    own = [name - set[str]().union(*names[:at], *names[at + 1 :]) for at, name in enumerate(names)]
    places = {at for at, name in enumerate(own) if 2 * len(name & said) >= len(name) > 0}
    places = places or places_in(choice, len(options))
    return options[min(places)] if len(places) == 1 and 0 <= min(places) < len(options) else None


def places_in(choice: str, count: int) -> set[int]:
    """Counted from zero."""
    named = {"last": count - 1, "latter": count - 1, "former": 0} | ({"middle": 1} if count == 3 else {})
    named |= {rank: at for at, rank in enumerate(_RANKS)} | {"1st": 0, "2nd": 1, "3rd": 2}
    named |= {f"{number}th": number - 1 for number in range(4, 20)}
    spelt = choice.casefold()
    for number, word in enumerate(_NUMBERS[:10], 1):
        spelt = re.sub(rf"\b(option|number) {word}\b", rf"\1 {number}", spelt)
    marks = ["".join(groups) for groups in _PLACE.findall(spelt)]
    ranks = ("".join(groups) for groups in _RANKED.findall(spelt))
    places = {int(mark) - 1 if mark.isdigit() else ord(mark) - ord("a") for mark in marks}
    return places | {named[rank] for rank in ranks if rank in named}
