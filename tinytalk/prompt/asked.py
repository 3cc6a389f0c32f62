"""What a memory asks of replies, in words for the person."""

from collections.abc import Iterator, Sequence

from tinytalk.domain.memory import Memory
from tinytalk.language.instructions import binding
from tinytalk.language.instructions.bans import Ban
from tinytalk.language.instructions.demands import read_demands
from tinytalk.language.instructions.groups import Group
from tinytalk.language.instructions.manner import Manner
from tinytalk.language.instructions.translated import UNKNOWN_ALLERGEN
from tinytalk.prompt.limiting import OWN
from tinytalk.text import in_a_row

_MEMBERS_SHOWN = 3


def asked_by(memory: Memory, *, whole: bool = False) -> str:
    """Nothing for a memory that is not the person's own words, since only those bind."""
    return asked_of_replies(memory.text, memory.avoid, whole=whole) if memory.source in OWN else ""


def asked_of_replies(text: str, avoid: tuple[str, ...] | None = None, *, whole: bool = False) -> str:
    """What a memory asks, as a phrase: "replies leave out dairy (milk, butter, cream and 33 more)". Or else nothing."""
    demands = read_demands(text, avoid)
    manner = demands.manner
    unknown = any(ban.group.name == UNKNOWN_ALLERGEN for ban in demands.bans)
    every = [ban for ban in demands.bans if (whole or not ban.passing) and ban.group.name != UNKNOWN_ALLERGEN]
    parts = [*_things_asked(every, whole=whole), *_manner_asked(manner)]
    caution = ", which is a help and no guarantee" * any(ban.allergy for ban in every)
    caution = ", which is a help and no medical advice" if any(ban.harmful for ban in every) else caution
    task = f"{manner.task} " if manner and manner.task else ""
    said = [f"{task}replies {in_a_row(parts)}{caution}"] * bool(parts)
    return "; ".join(said + ["replies cannot be checked for an allergen that TinyTalk does not know"] * unknown)


def _things_asked(every: Sequence[Ban], *, whole: bool) -> Iterator[str]:
    """A phrase for each person."""
    for whose in dict.fromkeys(ban.whose for ban in every):
        bans = [ban for ban in every if ban.whose == whose]
        shown = None if whole else _MEMBERS_SHOWN if len(bans) < 3 else 0
        things = [_with_members(ban.group, shown) + f" with {ban.dish}" * bool(ban.dish) for ban in bans]
        person = f" for {whose[-1].title() if len(whose) > 1 else binding.person(whose[0])}" if whose else ""
        verb = "do not suggest" if all(ban.suggested_only for ban in bans) else "leave out"
        yield f"{verb} {in_a_row(things)}{person}"


def _manner_asked(manner: Manner) -> Iterator[str]:
    if manner.marks:
        yield f"have no {in_a_row(manner.marks, 'or')}"
    if manner.words:
        yield f"never say {in_a_row([f'“{word}”' for word in manner.words], 'or')}"
    yield from (f"never open with “{words}”" for words in manner.openings)
    if manner.length:
        yield f"are {manner.length} long"
    if manner.dates:
        yield f"give dates as {manner.dates}"
    if manner.units or manner.conventions:
        yield f"use {in_a_row([*manner.units, *manner.conventions])}"


def _with_members(group: Group, most: int | None) -> str:
    others = [member for member in group.members if member.removesuffix("s") != group.name.removesuffix("s")]
    if not others or most == 0:
        return group.name
    if most and len(others) > most + 1:
        others = [*others[:most], f"{len(others) - most} more"]
    return f"{group.name} ({in_a_row(others)})"
