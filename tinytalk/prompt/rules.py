"""Which of the things that memories ask of replies bind this one."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from tinytalk.domain.memory import Memory, Side, Status
from tinytalk.domain.verdict import STANDING, Guess, Verdict
from tinytalk.language.instructions import binding
from tinytalk.language.instructions.bans import Ban, bans_of_a_guess
from tinytalk.language.instructions.binding import Grip
from tinytalk.language.instructions.demands import Demands, may_be_a_known_limit, read_demands
from tinytalk.language.instructions.glossary import words_for
from tinytalk.language.instructions.groups import Group
from tinytalk.language.instructions.manner import Convention, Manner, Mark
from tinytalk.language.instructions.occasion import RequestOccasion, read_occasion
from tinytalk.language.instructions.watches.allergens import AllergenWatch
from tinytalk.language.instructions.watches.claims import ClaimWatch, wider_than
from tinytalk.language.instructions.watches.conventions import ConventionWatch
from tinytalk.language.instructions.watches.dates import DatesWatch
from tinytalk.language.instructions.watches.length import LengthWatch
from tinytalk.language.instructions.watches.marks import ClosingQuestionWatch, MarksWatch
from tinytalk.language.instructions.watches.name import NameWatch
from tinytalk.language.instructions.watches.opening import OpeningWatch, PreambleWatch, as_the_person, with_the_date
from tinytalk.language.instructions.watches.things import ThingsWatch
from tinytalk.language.instructions.watches.translated import TranslatedWatch
from tinytalk.language.instructions.watches.units import UnitsWatch
from tinytalk.language.instructions.watches.watch import NoWatch, Watch
from tinytalk.language.languages import ENGLISH, language_of
from tinytalk.prompt.limiting import OWN, as_close_to, named_bans
from tinytalk.text import in_a_row

_ASKS_TO_SIGN = re.compile(r"\bsign(?:ed)? (?:it|off|from|as|with)\b|\bmy name\b")
_IN_ANY_LANGUAGE = frozenset({Convention.LOWER_CASE, Convention.CLOCK})
KEEP_WITHIN = "keep within it"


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
    blind: bool = False
    """The request is in a language that TinyTalk has no words for, so it may be about anything."""
    tells: str = ""
    """What the model is told after the message, since steering alone would only make it invent something."""

    @property
    def vital(self) -> bool:
        return bool(self.ban and self.ban.vital)

    @property
    def warning(self) -> str:
        """For one who asks whether they may have it. TinyTalk says this itself, since a model may hedge."""
        if not (self.ban and self.unsafe and isinstance(self.watch, AllergenWatch) and self.watch.asks_leave):
            return ""
        return f"{'For' if self.ban.passing else 'With'} {self.ban.cause}, avoid {self.unsafe[0]}."

    @property
    def is_of_a_circumstance(self) -> bool:
        return bool(self.ban.because) if self.ban else self.asks == KEEP_WITHIN


def rules_for(
    verdicts: Sequence[Verdict],
    message: str,
    earlier: Sequence[str] = (),
    subjects: frozenset[str] = frozenset(),
    open_limits: Mapping[str, Guess | None] = MappingProxyType({}),
) -> tuple[Rule, ...]:
    """Only the person's own words bind, and only while nothing that was sent with them says otherwise."""
    sent = [v for v in verdicts if v.sent and v.memory.source in OWN]
    named = [v.memory for v in sent if "name" in v.memory.values and v.memory.status is Status.CURRENT]
    undoubted = open_limits.keys() - {v.later_than for v in sent}
    limits = [(v.memory, open_limits[v.memory.id]) for v in sent if v.memory.id in undoubted]
    guessed = {memory.id: bans_of_a_guess(guess, memory.text) for memory, guess in limits if guess}
    asking = [(v.memory, demands) for v in sent if (demands := _demands_of(v.memory, guessed.get(v.memory.id, ())))]
    rules = [Rule(memory, KEEP_WITHIN, NoWatch(), reminds=True) for memory, guess in limits if not guess]
    if not asking and not named:
        return tuple(rules)
    occasion = read_occasion(message, earlier, subjects)
    for memory in named[:1] if binding.is_to_be_signed(occasion) else ():
        tells = f"My name is {memory.values['name']}." * bool(_ASKS_TO_SIGN.search(occasion.words))
        rules.append(Rule(memory, "use your name", NameWatch(memory.values["name"], message), tells=tells))
    for memory, demands in asking:
        news = [v.memory.text for v in sent if v.later_than == memory.id]
        met = as_close_to(demands.bans, occasion) if memory.id in guessed else occasion
        # The model is told to go by the later side of a dispute, so that side binds.
        is_last = memory.status is Status.CONFLICT and memory.side_among(v.memory for v in sent) is Side.LATER
        rules += _of_memory(replace(memory, status=Status.CURRENT) if is_last else memory, demands, news, met, message)
    return tuple(rules)


def _demands_of(memory: Memory, guessed: Sequence[Ban]) -> Demands:
    demands = read_demands(memory.text, memory.avoid)
    worded = {(ban.group.name, ban.whose) for ban in demands.bans}
    return replace(demands, bans=(*demands.bans, *(b for b in guessed if (b.group.name, b.whose) not in worded)))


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
            for wider in wider_than(ban.group) if grip is Grip.REMIND else ():
                yield Rule(memory, f"no false claim about {wider.name}", ClaimWatch(wider, message))


def allergy_rules(
    memories: Iterable[Memory], message: str, earlier: Sequence[str] = (), *, as_json: bool = False
) -> tuple[Rule, ...]:
    """For memories that are not on the page: a poor score is no reason to show advice to eat an allergen."""
    likely = [m for m in memories if m.source in OWN and may_be_a_known_limit(m.text)]
    # One watch serves all the memories that rule out the same thing.
    allergies = {(ban, m.private): m for m in likely for ban in read_demands(m.text, m.avoid).bans if ban.vital}
    if not allergies:
        return ()
    occasion, rules = read_occasion(message, earlier), []
    for (ban, _), memory in allergies.items():
        if (grip := binding.grip_of(ban, occasion)) is not Grip.NONE:
            watch = binding.watch_for(ban, grip, occasion, sources="", sent=False, as_json=as_json)
            steers = grip is not Grip.WARN and not as_json and not memory.private
            rules.append(Rule(memory, f"leave out {ban.group.name}", watch, ban, steers))
    return tuple(rules)


def plain_opening(verdicts: Sequence[Verdict], message: str, *, can_go_back: bool) -> tuple[Rule, ...]:
    """Memories tempt a model to open with "Based on your notes", or to go on with their list as if it were the person.

    The strongest of them answers for that.
    """
    sent = sorted((verdict for verdict in verdicts if verdict.sent), key=lambda verdict: verdict.reason in STANDING)
    watches: list[Watch] = [PreambleWatch(), *map(OpeningWatch, ("- I ", "- I'", "- My ") * can_go_back)]
    watches += with_the_date(message) if can_go_back else ()
    watched = [(verdict.memory, watch) for verdict in sent[:1] for watch in watches]
    if can_go_back:
        own = (verdict.memory for verdict in sent if verdict.memory.source in OWN)
        watched += [(memory, watch) for memory in own for watch in as_the_person(memory.text, message)]
    return tuple(Rule(memory, "a plain opening", watch) for memory, watch in watched)


def far_rules(memories: Iterable[Memory], message: str, occasion: RequestOccasion) -> list[Rule]:
    """The model is told nothing, so a ban that has no bearing costs nothing."""
    return [_of_ban(m, ban, Grip.STEER, occasion, message) for m in memories for ban in named_bans(m, occasion)]


def _of_ban(memory: Memory, ban: Ban, grip: Grip, occasion: RequestOccasion, message: str) -> Rule:
    steers = grip is not Grip.WARN
    watch = binding.watch_for(ban, grip, occasion, sources=message, sent=True, as_json=False)
    asks = f"{'leave out' if steers else 'warn of'} {ban.group.name}"
    rule = Rule(memory, asks, watch, ban, steers, grip is Grip.REMIND, occasion.asks_what_goes_in, occasion.ready_made)
    rule = replace(rule, blind=not occasion.is_understood)
    warns = not steers and memory.status is Status.CURRENT
    return replace(rule, unsafe=binding.members_named(ban, occasion)) if warns else rule


def _of_manner(memory: Memory, asked: Manner, occasion: RequestOccasion, message: str) -> Iterator[Rule]:
    manner = binding.manner_for(asked, occasion)
    for mark in manner.marks:
        closing = mark is Mark.CLOSING_QUESTION
        yield Rule(memory, f"no {mark}", ClosingQuestionWatch(message) if closing else MarksWatch(mark, message))
    for word in manner.words:
        yield Rule(memory, f"never “{word}”", ThingsWatch(Group(word.lower(), (word,)), message, literal=True))
    for words in manner.openings:
        yield Rule(memory, f"never open with “{words}”", OpeningWatch(words))
    for convention in manner.conventions if occasion.language == ENGLISH else {*manner.conventions} & _IN_ANY_LANGUAGE:
        yield Rule(memory, f"use {convention}", ConventionWatch(convention, message))
    if manner.length:
        yield Rule(memory, str(manner.length), LengthWatch(manner.length), reminds=True)
    if manner.dates:
        yield Rule(memory, f"dates as {manner.dates}", DatesWatch(manner.dates, message))
    if manner.units:
        yield Rule(memory, f"use {in_a_row(manner.units)}", UnitsWatch(manner.units, message))


def unchecked(rules: Sequence[Rule], reply: str) -> list[Rule]:
    """The allergies, dangers and diets whose watches could not read this reply."""
    language = language_of(reply)

    def was_read(rule: Rule, group: Group) -> bool:
        """One that the request does not raise is missed only if no word of the reply could be read."""
        if isinstance(rule.watch, TranslatedWatch) and rule.watch.language == language:
            return not rule.reminds or bool(words_for(group, language))
        return language == ENGLISH and (not rule.reminds or bool(group.members))

    return [r for r in rules if r.ban and (r.vital or r.ban.suits) and not was_read(r, r.ban.group)]
