"""Which of the things that memories ask of replies bind this one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tinytalk.domain.memory import Memory, Source, Status
from tinytalk.domain.verdict import STANDING, Verdict
from tinytalk.language.instructions import binding
from tinytalk.language.instructions.bans import Ban
from tinytalk.language.instructions.binding import Grip
from tinytalk.language.instructions.demands import LONGEST, Demands, read_demands
from tinytalk.language.instructions.groups import Group
from tinytalk.language.instructions.manner import Manner, Mark
from tinytalk.language.instructions.occasion import RequestOccasion, read_occasion
from tinytalk.language.instructions.watches.length import LengthWatch
from tinytalk.language.instructions.watches.marks import ClosingQuestionWatch, MarksWatch
from tinytalk.language.instructions.watches.name import NameWatch
from tinytalk.language.instructions.watches.opening import OpeningWatch, PreambleWatch, as_the_person
from tinytalk.language.instructions.watches.things import ThingsWatch
from tinytalk.language.instructions.watches.units import UnitsWatch
from tinytalk.language.instructions.watches.watch import Watch

_MEMBERS_SHOWN = 3
_MOST_REMINDED = 3
_MAY_BE_AN_ALLERGY = re.compile(r"allerg|intoleran|anaphyla|react|sensitiv|eliac|epi-?pen|hives|swell|rash")
_OWN = (Source.EXPLICIT, Source.INFERRED)


@dataclass(frozen=True)
class Rule:
    """One thing that a memory asks of this reply."""

    memory: Memory
    asks: str
    watch: Watch
    ban: Ban | None = None
    steers: bool = True
    """False when the reply has to be free to name the thing, and the person is only warned."""
    reminds: bool = False
    as_a_version: bool = False
    """The reminder asks for a version without the thing, since the usual dish may have it."""
    ready_made: bool = False
    """The reply speaks of food that others make, where the model may be wrong about what is in it."""
    unsafe: tuple[str, ...] = ()
    """What the request names that holds the allergen. Left to itself, a small model calls it safe."""


def rules_for(verdicts: Sequence[Verdict], message: str, earlier: Sequence[str] = ()) -> tuple[Rule, ...]:
    """Only the person's own words bind, and only while nothing that was sent with them says otherwise."""
    sent = [v for v in verdicts if v.sent and v.memory.source in _OWN]
    asking = [(v.memory, demands) for v in sent if (demands := read_demands(v.memory.text, v.memory.avoid))]
    named = [v.memory for v in sent if "name" in v.memory.values and v.memory.status is Status.CURRENT]
    if not asking and not named:
        return ()
    occasion, rules = read_occasion(message, earlier), list[Rule]()
    for memory in named[:1] if binding.is_to_be_signed(occasion) else ():
        rules.append(Rule(memory, "use your name", NameWatch(memory.values["name"], message)))
    for memory, demands in asking:
        rules += _of_memory(
            memory, demands, [v.memory.text for v in sent if v.later_than == memory.id], occasion, message
        )
    return tuple(rules)


def _of_memory(
    memory: Memory, demands: Demands, news: Sequence[str], occasion: RequestOccasion, message: str
) -> Iterator[Rule]:
    settled = memory.status is Status.CURRENT
    if settled and not any(read_demands(text).manner for text in news):
        yield from _of_manner(memory, demands.manner, occasion, message)
    for ban in demands.bans if settled or memory.status is Status.CONFLICT else ():
        doubted = not settled or any(binding.may_lift(text, ban) for text in news)
        if (grip := binding.grip_of(ban, occasion, doubted=doubted)) is not Grip.NONE:
            yield _of_ban(memory, ban, grip, occasion, message)


def allergy_rules(
    memories: Iterable[Memory], message: str, earlier: Sequence[str] = (), *, as_json: bool = False
) -> tuple[Rule, ...]:
    """For memories that are not on the page: a poor score is no reason to show advice to eat an allergen."""
    likely = [m for m in memories if m.source in _OWN and _MAY_BE_AN_ALLERGY.search(m.text[:LONGEST].lower())]
    allergies = [(m, ban) for m in likely for ban in read_demands(m.text, m.avoid).bans if ban.allergy]
    if not allergies:
        return ()
    occasion, rules = read_occasion(message, earlier), []
    for memory, ban in allergies:
        if (grip := binding.grip_of(ban, occasion)) is not Grip.NONE:
            watch = binding.allergen_watch(ban, grip, occasion, sent=False, as_json=as_json)
            steers = grip is not Grip.WARN and not as_json and not memory.private
            rules.append(Rule(memory, f"leave out {ban.group.name}", watch, ban, steers))
    return tuple(rules)


def plain_opening(verdicts: Sequence[Verdict], message: str, *, can_go_back: bool) -> tuple[Rule, ...]:
    """Memories tempt a model to open with "Based on your notes", or to go on with their list as if it were the person.

    The strongest of them answers for that.
    """
    sent = sorted((verdict for verdict in verdicts if verdict.sent), key=lambda verdict: verdict.reason in STANDING)
    watches: list[Watch] = [PreambleWatch(), *map(OpeningWatch, ("- I ", "- I'", "- My ") * can_go_back)]
    watched = [(verdict.memory, watch) for verdict in sent[:1] for watch in watches]
    if can_go_back:
        own = (verdict.memory for verdict in sent if verdict.memory.source in _OWN)
        watched += [(memory, watch) for memory in own for watch in as_the_person(memory.text, message)]
    return tuple(Rule(memory, "a plain opening", watch) for memory, watch in watched)


def binds(memory: Memory, occasion: RequestOccasion) -> bool:
    """Whether it rules something out in the very area of a request, and so is needed whatever its score."""
    bans = read_demands(memory.text, memory.avoid).bans if memory.source in _OWN else ()
    return any(binding.grip_of(ban, occasion) is Grip.REMIND for ban in bans)


def _of_ban(memory: Memory, ban: Ban, grip: Grip, occasion: RequestOccasion, message: str) -> Rule:
    steers = grip is not Grip.WARN
    if ban.allergy:
        watch: Watch = binding.allergen_watch(ban, grip, occasion, sent=True, as_json=False)
    else:
        group, needs = binding.still_banned(ban.group, occasion), binding.areas_to_be_shown(ban, occasion)
        watch = ThingsWatch(group, message, needs=needs, by_sentence=occasion.ready_made)
    asks = f"{'leave out' if steers else 'warn of'} {ban.group.name}"
    rule = Rule(memory, asks, watch, ban, steers, grip is Grip.REMIND, occasion.asks_what_goes_in, occasion.ready_made)
    warns = not steers and memory.status is Status.CURRENT
    return replace(rule, unsafe=binding.members_named(ban.group, occasion)) if warns else rule


def _of_manner(memory: Memory, asked: Manner, occasion: RequestOccasion, message: str) -> Iterator[Rule]:
    manner = binding.manner_for(asked, occasion)
    for mark in manner.marks:
        closing = mark is Mark.CLOSING_QUESTION
        yield Rule(memory, f"no {mark}", ClosingQuestionWatch(message) if closing else MarksWatch(mark, message))
    for word in manner.words:
        yield Rule(memory, f"never “{word}”", ThingsWatch(Group(word.lower(), (word,)), message, literal=True))
    for words in manner.openings:
        yield Rule(memory, f"never open with “{words}”", OpeningWatch(words))
    if manner.length:
        yield Rule(memory, str(manner.length), LengthWatch(manner.length), reminds=True)
    if manner.units:
        yield Rule(memory, f"use {_in_a_row(manner.units)}", UnitsWatch(manner.units, message))


def reminder(rules: Sequence[Rule]) -> str:
    """The line after the message. It is read after Enter, so it holds only what steering alone does badly."""
    bans = [rule.ban for rule in rules if rule.reminds and rule.ban]
    ways = list(dict.fromkeys(ban.suits for ban in bans if ban.suits))
    names = list(dict.fromkeys(ban.group.name for ban in sorted(bans, key=lambda b: not b.allergy) if not ban.suits))
    lengths = [rule.asks for rule in rules if rule.reminds and not rule.ban]
    without = "Give a version without" if any(rule.as_a_version for rule in rules) else "Without"
    unsafe = [(member, rule.ban.group.name) for rule in rules if rule.ban for member in rule.unsafe]
    parts = [
        *(f"Note that {member} is unsafe with an allergy to {name}." for member, name in unsafe[:1]),
        f"It must be {_in_a_row(ways[:_MOST_REMINDED])}." if ways else "",
        f"{without} {_in_a_row(names[:_MOST_REMINDED], 'or')}." if names else "",
        f"Answer in {lengths[0]}." if lengths else "",
    ]
    return " ".join(" ".join(parts).split())


def asked_by(memory: Memory, *, whole: bool = False) -> str:
    """Nothing for a memory that is not the person's own words, since only those bind."""
    return asked_of_replies(memory.text, memory.avoid, whole=whole) if memory.source in _OWN else ""


def asked_of_replies(text: str, avoid: tuple[str, ...] | None = None, *, whole: bool = False) -> str:
    """What a memory asks, as a phrase: "replies leave out dairy (milk, butter, cream and 33 more)". Or else nothing."""
    demands = read_demands(text, avoid)
    manner, parts = demands.manner, []
    for whose in dict.fromkeys(ban.whose for ban in demands.bans):
        bans = [ban for ban in demands.bans if ban.whose == whose]
        shown = None if whole else _MEMBERS_SHOWN if len(bans) < 3 else 0
        things = [_with_members(ban.group, shown) + f" with {ban.dish}" * bool(ban.dish) for ban in bans]
        person = f" for {whose[-1].title() if len(whose) > 1 else binding.person(whose[0])}" if whose else ""
        verb = "do not suggest" if all(ban.suggested_only for ban in bans) else "leave out"
        parts.append(f"{verb} {_in_a_row(things)}{person}")
    parts += [f"have no {_in_a_row(manner.marks, 'or')}"] * bool(manner.marks)
    parts += [f"never say {_in_a_row([f'“{word}”' for word in manner.words], 'or')}"] * bool(manner.words)
    parts += [f"never open with “{words}”" for words in manner.openings]
    parts += [f"are {manner.length} long"] * bool(manner.length)
    parts += [f"use {_in_a_row(manner.units)}"] * bool(manner.units)
    caution = ", which is a help and no guarantee" * any(ban.allergy for ban in demands.bans)
    task = f"{manner.task} " if manner and manner.task else ""
    return f"{task}replies {_in_a_row(parts)}{caution}" if parts else ""


def _with_members(group: Group, most: int | None) -> str:
    others = [member for member in group.members if member.removesuffix("s") != group.name.removesuffix("s")]
    if not others or most == 0:
        return group.name
    if most and len(others) > most + 1:
        others = [*others[:most], f"{len(others) - most} more"]
    return f"{group.name} ({_in_a_row(others)})"


def _in_a_row(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
