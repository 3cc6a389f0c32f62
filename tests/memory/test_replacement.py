"""A change retires only what it changes."""

import random

import pytest

from tinytalk.domain.memory import Status

# A fact, a word that only it holds, and news that outdates it.
FACTS = [
    ("I live in Ghent", "Ghent", "I moved to Turin"),
    ("my dentist is Dr. Amari", "Amari", "my dentist is Dr. Voss"),
    ("my daughter is allergic to sesame", "sesame", "my daughter is no longer allergic to sesame"),
    ("my husband doesnt eat meat", "doesnt eat", "my husband eats meat now"),
    ("I drive a Mazda", "Mazda", "I sold my car"),
    ("I play the tuba", "play the tuba", "I gave up the tuba"),
    ("my left knee keeps playing up", "playing up", "my left knee has healed"),
    ("we keep four hens", "four hens", "we keep six hens now"),
    ("I love olives", "love olives", "I hate olives"),
]


def standing(home):
    return [text for text, status in home.statuses().items() if status in (Status.CURRENT, Status.CONFLICT)]


@pytest.mark.parametrize("seed", range(8))
def test_no_sequence_of_saves_changes_and_settlements_loses_an_untouched_fact(home, seed):
    chance = random.Random(seed)
    facts = chance.sample(FACTS, 7)
    for at, group in enumerate((facts[:2], facts[2:5], facts[5:])):
        text = chance.choice((" and ", ", and ", ". ", ", ", " but ")).join(fact for fact, _, _ in group)
        home.write(f"memories/old{at}.md", text) if chance.random() < 0.7 else home.remember(text)

    untouched = list(facts)
    for fact in chance.sample(facts, 4):
        untouched.remove(fact)
        if home.remember(fact[2]).outcome == "conflict" and chance.random() < 0.8:
            home.say(f"/settle {chance.choice(('new', 'new', 'old', 'both'))}")
        now = " | ".join(standing(home))
        assert [word for _, word, _ in untouched if word not in now] == []


def test_a_move_keeps_the_family_that_an_old_memory_holds(home):
    home.write("memories/me.md", "i live in derby with my wife jo and our son, max (4)", created="2025-01-05")
    if home.remember("we moved to swansea").outcome == "conflict":
        home.say("/settle new")
    now = " | ".join(standing(home))
    assert ("derby" in now, "wife jo" in now, "max (4)" in now) == (False, True, True)
    assert {m.created.year for m in home.session.memory.scan() if "jo" in m.text} == {2025}


@pytest.mark.parametrize(
    ("old", "news", "stays"),
    [
        ("i take sertraline 50mg and levothyroxine", "ive come off the sertraline", "i take levothyroxine"),
        ("my son is allergic to eggs and milk", "my son has outgrown the egg allergy", "my son is allergic to milk"),
        ("I have a cat called Miso and a rabbit called Bun", "I no longer have the rabbit", "I have a cat called Miso"),
        ("I play squash, golf and chess.", "i gave up golf", "I play squash and chess"),
        ("noa is allergic to wasps and ben doesnt eat pork", "ben eats pork now", "noa is allergic to wasps"),
        ("my names kiran, im 41", "im 42 now", "my names kiran"),
        ("My brother Tom doesnt eat meat", "Tom eats meat now", "My brother Tom"),
    ],
)
def test_a_change_to_one_item_keeps_the_others(home, old, news, stays):
    home.write("memories/a.md", old)
    if home.remember(news).outcome == "conflict":
        home.say("/settle new")
    assert sorted(standing(home)) == sorted([news, stays])


def test_settle_shows_exactly_what_would_be_retired(home):
    home.write("memories/a.md", "I am allergic to sesame and my laptop runs Ubuntu.")
    assert "may replace “my laptop runs Ubuntu.”" in home.remember("My laptop runs Fedora now.").line
    assert "retires “my laptop runs Ubuntu.”. Stays: “I am allergic to sesame”" in home.say("/settle").reply
    home.say("/settle new")
    assert sorted(standing(home)) == ["I am allergic to sesame", "My laptop runs Fedora now."]
    home.say("/undo")
    assert "I am allergic to sesame and my laptop runs Ubuntu." in standing(home)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("My name is Oona.", "I am Assamese."),
        ("My name is Oona.", "I'm Marcus."),
        ("I live in Ghent.", "I moved to Todoist."),
        ("my sister lives in leeds", "my sister lives in york"),
        ("My boss is Ingrid.", "My boss is Maori."),
    ],
)
def test_a_shared_wording_is_not_evidence_enough_to_replace(home, earlier, later):
    home.remember(earlier)
    assert home.remember(later).outcome in ("saved", "conflict")
    assert earlier in standing(home)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("I am on crutches.", "I can walk without crutches again."),
        ("im on 20mg of citalopram", "gp put the citalopram up to 40mg"),
    ],
)
def test_news_that_takes_judgement_is_asked_about(home, earlier, later):
    home.remember(earlier)
    assert home.remember(later).outcome in ("conflict", "replaced")


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ("I am allergic to kiwi.", "I'm allergic to kiwi", "unchanged"),
        ("I like jazz.", "I really love jazz!", "unchanged"),
        ("Never use bullet points.", "From now on, no bullet points.", "unchanged"),
        ("I take vitamin A.", "I take vitamin D.", "saved"),
        ("I write C.", "I write C++.", "saved"),
        ("I owe Jo 50 euros.", "Jo owes me 50 euros.", "saved"),
    ],
)
def test_only_the_same_thing_in_other_words_is_one_memory(home, first, second, outcome):
    home.remember(first)
    assert (home.remember(second).outcome == "unchanged") == (outcome == "unchanged")


def test_forgetting_forgets_the_rewordings_too(home):
    home.write("memories/a.md", "I like jazz.")
    home.write("memories/b.md", "I really love jazz")
    home.write("memories/c.md", "I like jazz clubs.")
    assert home.say("/forget a").memory.ids == ("a", "b")
    assert standing(home) == ["I like jazz clubs."]


def test_a_secret_is_private_unless_a_scope_is_given(home):
    assert "private" in home.remember("my router password is heronlantern.").line
    assert "heron" not in home.git("log", "--name-only", "--format=%s")
    assert "private" not in home.say("/remember --scope global the guest wifi password is welcome123").memory.line


def test_an_option_after_the_text_saves_nothing(home):
    assert home.say("/remember my locker is 42 --scope private").answered_by == "refused"
    assert home.statuses() == {}
    assert home.say("/remember -- I always run it with --scope all").memory.outcome == "saved"


def test_each_memory_is_tagged_with_whom_it_is_about(home):
    home.remember("my aunt Rosa lives in valencia, shes 74")
    assert {m.text: set(m.tags) & {"aunt", "rosa"} for m in home.session.memory.scan()} == {
        "my aunt Rosa lives in valencia": {"aunt", "rosa"},
        "my aunt Rosa: shes 74": {"aunt", "rosa"},
    }
