"""Whether a memory limits what a reply may suggest, and whether it does so for one request."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tinytalk.domain.memory import REPLIES, Memory, Source, Status
from tinytalk.language.instructions import binding
from tinytalk.language.instructions.bans import Ban
from tinytalk.language.instructions.binding import Grip
from tinytalk.language.instructions.demands import read_demands
from tinytalk.language.instructions.groups import Group
from tinytalk.language.instructions.kinds import is_about_every_reply, is_instruction
from tinytalk.language.instructions.manner import Mark
from tinytalk.language.instructions.occasion import RequestOccasion
from tinytalk.language.instructions.things import is_known
from tinytalk.language.instructions.whose import whose_in
from tinytalk.language.sentences import spell_out

MOST_QUOTED = 200
OWN = (Source.EXPLICIT, Source.INFERRED)
"""Only the person's own words bind."""


def as_close_to(bans: Sequence[Ban], occasion: RequestOccasion) -> RequestOccasion:
    """The table cannot list every request that raises a class: "so bunged up" names no medicine."""
    if binding_bans(bans, occasion) or not occasion.asks_for_advice:
        return occasion
    return replace(occasion, close_to=frozenset(ban.because for ban in bans if ban.because and not ban.passing))


def bans_of(memory: Memory) -> tuple[Ban, ...]:
    return read_demands(memory.text, memory.avoid).bans if memory.source in OWN else ()


def binding_bans(bans: Iterable[Ban], occasion: RequestOccasion) -> list[Ban]:
    """Those that are in the very area of a request, so that their memory is needed whatever its score."""
    grips = [(ban, binding.grip_of(ban, occasion)) for ban in bans]
    return [b for b, grip in grips if grip is Grip.REMIND or (grip is Grip.WARN and binding.members_named(b, occasion))]


def named_bans(memory: Memory, occasion: RequestOccasion) -> list[Ban]:
    """The things that it names, and that this reply would be steered away from."""
    named = (ban for ban in bans_of(memory) if not (ban.because or ban.allergy or ban.suits))
    return [ban for ban in named if binding.grip_of(ban, occasion) is Grip.STEER]


def is_free_to_limit(memory: Memory) -> bool:
    """Whether it is the person's own short word, in force, and has no list of what it rules out."""
    own = memory.source in OWN and memory.status is Status.CURRENT and len(memory.text) <= MOST_QUOTED
    return own and not (memory.pinned or memory.avoid is not None or read_demands(memory.text).manner)


def leaves_it_open(memory: Memory, occasion: RequestOccasion) -> bool:
    """Whether it holds for this request, and no rule says all that it rules out."""
    bans, spelt = bans_of(memory), spell_out(memory.text)
    if not is_free_to_limit(memory) or binding_bans(bans, occasion):
        return False
    if any(ban.allergy or (not ban.because and is_known(ban.group)) for ban in bans):
        return False
    whose = whose_in(spelt, len(spelt), memory.text, (), opens_with_ban=False)
    return not whose or occasion.is_for(Ban(Group("", ()), whose))


def is_only_told(memory: Memory) -> bool:
    """Whether it is a short wish about replies that no rule can enforce."""
    if memory.source not in OWN or memory.status is not Status.CURRENT or len(memory.text) > MOST_QUOTED:
        return False
    demands = read_demands(memory.text, memory.avoid)
    enforced = demands and demands.manner.marks != (Mark.CLOSING_QUESTION,)
    return not enforced and (REPLIES in memory.tags or is_instruction(memory.text) or is_about_every_reply(memory.text))
