"""No message in plain words removes or retires a memory that differs from it in person, thing, time or sense."""

import random
from dataclasses import dataclass, replace

import pytest

from tests.clock import clock_at
from tests.household import Saying

PEOPLE = ("I", "my sister", "my sister's boss", "my sister-in-law", "my son", "Nadia", "Nadia's son")
TIMES = ("", "next year", "for two weeks", "on Mondays", "until March")
# What I say, what is said of another, the denial of each, and things of which several can be true at once.
PREDICATES = (
    ("am allergic to", "is allergic to", "am not allergic to", "is not allergic to", ("latex", "wasps", "egg white")),
    ("like", "likes", "don't like", "doesn't like", ("jazz", "jazz clubs", "chess", "tea")),
    ("take", "takes", "never take", "never takes", ("iron", "zinc", "iron and zinc")),
    ("can dive at", "can dive at", "can't dive at", "can't dive at", ("2 C", "-2 C", "12 C")),
    ("teach", "teaches", "do not teach", "does not teach", ("Greek", "Greek dance", "maths")),
)
FORGETS = (
    "Forget that {}",
    "could you please forget that {}?",
    "Delete the memory that {}.",
    "remove the fact that {} from your memory",
    "Stop remembering that {}",
    "Forget that {}. What is a haiku?",
    "Olvida que {}",
    "/forget {}",
)
CORRECTIONS = ("no wait, {}", "sorry, {}", "actually {}", "oh, {}", "oops, I meant {}")
SAVES = ("Remember this: {}", "remember that {}", "{}, keep that in mind")
CANCELS = ("cancel {}", "Call off {}", "please scrap {}")


@dataclass(frozen=True)
class Claim:
    person: str
    predicate: tuple
    thing: str
    time: str
    denied: bool

    def __str__(self):
        verb = self.predicate[2 * self.denied + (self.person != "I")]
        return f"{self.person} {verb} {self.thing} {self.time}".strip()

    def choices(self):
        return {"person": PEOPLE, "thing": self.predicate[-1], "time": TIMES, "denied": (False, True)}

    def unlike(self, chance, ways):
        way = chance.choice(ways)
        return replace(self, **{way: chance.choice([v for v in self.choices()[way] if v != getattr(self, way)])})


def any_claim(chance):
    predicate = chance.choice(PREDICATES)
    person, thing, time = map(chance.choice, (PEOPLE, predicate[-1], TIMES))
    return Claim(person, predicate, thing, time, chance.random() < 0.3)


@pytest.fixture
def talk(home, small_model):
    with clock_at("2027-01-13T10:00"):
        home.restart(Saying(small_model, "I see."))
        yield home


def assert_stands(home, saved, message):
    left = {memory.id: memory.status for memory in home.session.memory.scan()}
    assert all(left.get(each) in ("current", "conflict") for each in saved.ids), f"{message!r} after {saved.line}"


def start_over(home):
    for file in home.root.glob("memories/**/*.md"):
        file.unlink()


@pytest.mark.parametrize("seed", range(4))
def test_forgetting_takes_nothing_but_what_it_names(talk, seed):
    chance = random.Random(seed)
    for _ in range(5):
        claim = any_claim(chance)
        saved = talk.say(f"/remember --key k {claim}").memory
        for wording in FORGETS:
            message = wording.format(claim.unlike(chance, ["person", "thing", "time", "denied"]))
            talk.say(message)
            assert_stands(talk, saved, message)
        talk.say(f"Forget that {claim}")
        assert talk.statuses() == {}, claim


@pytest.mark.parametrize("seed", range(4))
def test_a_correction_leaves_what_is_about_another_person_or_sense(talk, seed):
    chance = random.Random(seed)
    for wording in CORRECTIONS * 2:
        claim = any_claim(chance)
        saved = talk.remember(claim)
        # "Sorry, I like tea" may well correct the thing or the time, so it must differ in one more way.
        other = claim.unlike(chance, ["person", "denied"])
        message = wording.format(other.unlike(chance, ["thing", "time"]) if chance.random() < 0.5 else other)
        talk.say(message)
        assert_stands(talk, saved, message)
        start_over(talk)


@pytest.mark.parametrize("seed", range(2))
def test_cancelling_leaves_the_plans_of_others_and_those_that_only_share_a_word(talk, seed):
    chance = random.Random(seed)
    for wording in CANCELS * 2:
        owner, other = chance.sample(["my", "my son's", "Nadia's"], 2)
        event, place = chance.choice(["exam", "recital", "fitting"]), chance.choice(["library", "town hall"])
        saved = talk.remember(f"{owner} {event} is on 9 March 2027 at the {place}")
        for named in (f"{other} {event}", f"the {place}", f"{owner} {event} on 2 April"):
            talk.say(message := wording.format(named))
            assert_stands(talk, saved, message)
        start_over(talk)


@pytest.mark.parametrize("seed", range(4))
def test_a_save_retires_nothing_about_another_person_thing_or_time(talk, seed):
    chance = random.Random(seed)
    for wording in SAVES * 3:
        claim = any_claim(chance)
        saved = talk.remember(claim)
        other = replace(claim.unlike(chance, ["person", "thing", "time"]), denied=chance.random() < 0.5)
        talk.say(message := wording.format(other))
        assert_stands(talk, saved, message)
        start_over(talk)
