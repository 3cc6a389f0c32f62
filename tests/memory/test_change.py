import pytest

from tests.household import reader
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.reading import Kind
from tinytalk.memory.change import Relation, Words, compare, may_replace_unannounced

CLEAR = [
    ("Always answer in British English.", "From now on, reply in French."),
    ("I love mushrooms.", "I can’t stand mushrooms."),
    ("I don't like beer.", "I like beer."),
    ("I'm a vegan.", "im not vegan"),
    ("I don't eat fish.", "I eat fish now."),
    ("I'm afraid of needles.", "I'm not afraid of needles anymore."),
    ("I take melatonin to sleep.", "I no longer take melatonin."),
    ("I bite my nails.", "I've stopped biting my nails."),
    ("I have a Netflix subscription.", "I cancelled Netflix."),
    ("I drive a Mazda.", "I sold my car."),
    ("I live in Ghent.", "I no longer live in Ghent."),
    ("We have a goldfish.", "Our goldfish died."),
    ("I use Vim.", "I switched from Vim to Helix."),
    ("I use Spotify.", "I use Tidal now, not Spotify."),
    ("I'm a big fan of Coldplay.", "I've gone right off Coldplay."),
    ("I really like westerns.", "I used to love westerns, but they bore me these days."),
    ("I tried opera once, and I hate it.", "I used to hate opera, but I've grown to love it."),
    ("My daughter is afraid of the dark.", "My daughter isn't afraid of the dark any more."),
    ("Piano lessons are on Monday.", "Piano lessons have changed to Wednesday."),
    ("I have three cats.", "I have four cats now."),
    ("I park on level 2.", "I park on level 4 now."),
    ("I'm pescatarian.", "I'm fully vegan now."),
    ("Give temperatures in Celsius.", "From now on, give temperatures in Fahrenheit."),
]
UNCLEAR = [
    ("I live in Canada.", "I live in Halifax, Nova Scotia."),
    ("I live in Lyon.", "I live in France."),
    ("I love ramen.", "I didn't like the ramen at that new place."),
    ("I support Celtic.", "I've had it with Celtic's defending."),
    ("I have a dog and two cats.", "My dog died."),
    ("I love tea and coffee.", "I don't like coffee any more."),
    ("I keep goats. I play chess. I live alone.", "I no longer play chess."),
    ("I love green olives.", "I hate olives."),
    ("I play the tuba.", "I used to play the tuba."),
    ("I can swim.", "I don't swim."),
    ("Recycling goes out on Tuesday.", "Recycling goes out on Friday."),
    ("I have three cats.", "I have four cats."),
    ("My laptop runs Ubuntu.", "My laptop runs Fedora now."),
    ("I drink alcohol at weekends.", "I've stopped drinking."),
    ("I use Windows.", "I've switched to Linux."),
    ("I eat meat.", "I've gone vegetarian."),
]
UNTOUCHED = [
    ("I'm allergic to peanuts.", "I'm no longer allergic to eggs."),
    ("I'm scared of dogs.", "I'm not scared of heights any more."),
    ("I speak French.", "I speak German."),
    ("Always answer in French.", "Write my invoices in German."),
    ("Crate 1 holds part X17.", "Crate 2 holds part X27."),
    ("Room 12 has a projector.", "Room 14 has no projector."),
    ("I am allergic to latex.", "I am allergic to kiwi."),
    ("I am allergic to latex.", "I'm now allergic to kiwi as well."),
    ("I am allergic to cats.", "I'm not allergic to dogs."),
    ("My sister is Ana.", "My sister is Eva."),
    ("I have two brothers.", "I have two sisters."),
    ("I have a dog.", "I got a cat."),
    ("I like cheese.", "I don't like blue cheese."),
    ("I like sci-fi films.", "I don't like sci-fi books."),
    ("I drink herbal tea.", "I drink kombucha now and then."),
    ("I like red wine.", "I dislike white wine."),
    ("I like trains.", "My train was cancelled."),
    ("I love sushi.", "I love ramen now."),
    ("I play the guitar.", "I no longer play chess."),
    ("I go hiking on Sundays.", "I no longer work on Sundays."),
    ("I teach on Mondays.", "I also teach on Thursdays."),
    ("My brother smokes.", "I quit smoking."),
    ("I like hiking.", "My wife doesn't like hiking."),
    ("I like hiking.", "Priya hates hiking."),
    ("I do Pilates.", "I'm thinking of quitting Pilates."),
    ("I do Pilates.", "I haven't given up Pilates."),
    ("I keep goats.", "I wish I didn't keep goats."),
    ("I keep goats.", "If I move, I no longer keep goats."),
    ("I drink wine.", "I'm not drinking tonight."),
    ("I volunteer at the library.", "I left my umbrella at the library."),
    ("I live in Ghent.", "I used to live in Oslo."),
    ("I used to live in Oslo.", "I live in Ghent now."),
    ("I never drink coffee.", "I no longer drink coffee."),
    ("Never use emoji.", "From now on, answer in Spanish."),
]


def told(text):
    return Words(text, {fact.key: fact.value for fact in read_facts(text) if fact.key})


def relations(pairs):
    return {pair: compare(*map(told, pair), reader()).relation for pair in pairs}


def having(pairs, *wanted):
    return [pair for pair, relation in relations(pairs).items() if relation in wanted]


# The reader is learned, so what it notices is held to a rate. What it may never do is held to none.
def test_a_plain_change_is_noticed_and_mostly_needs_no_question():
    assert len(having(CLEAR, Relation.REPLACES, Relation.ASK)) >= 0.9 * len(CLEAR), relations(CLEAR)
    assert len(having(CLEAR, Relation.REPLACES)) >= 0.65 * len(CLEAR), relations(CLEAR)


def test_the_quick_test_passes_over_nothing_that_would_be_replaced():
    unannounced = [pair for pair in having(CLEAR, Relation.REPLACES) if not reader().read(pair[1]).has(Kind.CHANGE)]
    assert unannounced and all(may_replace_unannounced(*map(told, pair), reader()) for pair in unannounced)
    assert not may_replace_unannounced(told("Crate 4 holds nails."), told("Crate 5 holds screws."), reader())


def test_a_change_that_might_lose_something_true_never_replaces():
    assert having(UNCLEAR, Relation.REPLACES) == []


def test_what_can_be_true_together_is_never_replaced_and_mostly_not_questioned():
    assert having(UNTOUCHED, Relation.REPLACES) == []
    assert len(having(UNTOUCHED, Relation.ASK)) <= 0.25 * len(UNTOUCHED), having(UNTOUCHED, Relation.ASK)


def test_of_several_memories_on_a_subject_the_opposed_one_is_replaced(home):
    for at, text in enumerate(["My husband loves olives.", "I love olives.", "I buy olives at the market."]):
        home.write(f"memories/m{at}.md", text)
    home.remember("I hate olives.")
    assert [text for text, status in home.statuses().items() if status != "current"] == ["I love olives."]


@pytest.mark.parametrize(
    "later",
    [
        "I'm living in Graz until the end of the month.",
        "Next year I live in Graz.",
        "If I get the post, I live in Graz.",
        "My brother lives in Graz.",
        "I used to live in Graz.",
        "None of this holds any more:\n- I live in Graz\n- I work at Spar",
    ],
)
def test_another_time_or_person_does_not_retire_my_home(home, later):
    home.remember("I live in Ghent.")
    home.remember(later)
    assert home.statuses()["I live in Ghent."] in ("current", "conflict")


@pytest.mark.parametrize(
    ("earlier", "later", "key"),
    [("I am a farrier.", "I'm a glazier now.", "job"), ("I live in Ghent.", "We are based in Graz now.", "home")],
)
def test_a_slot_needs_no_list_of_jobs_or_verbs(home, earlier, later, key):
    home.remember(earlier)
    assert home.remember(later).outcome == "replaced"
    assert [m.text for m in home.session.memory.scan() if key in m.values and m.status == "current"] == [later]


@pytest.mark.parametrize(
    "later", ["I'm also a glazier.", "I'm a glazier now too", "They made me a first aider as well"]
)
def test_a_second_job_retires_nothing(home, later):
    home.remember("I am a farrier.")
    assert home.remember(later).outcome != "replaced"


def test_two_chatty_changes_that_share_only_talk_replace_nothing():
    old = "I actually used to be keen on sea shanties, but my tastes have really shifted and I prefer fado now."
    new = "Well, I actually used to love gothic novels, but my tastes have really shifted and they bore me."
    assert having([(old, new)], Relation.REPLACES) == []


def test_one_person_does_not_unsettle_another(home):
    home.remember("my mate Denise")
    assert home.remember("Terry (husband)").outcome == "saved"


def test_what_some_people_call_someone_does_not_replace_their_name(home):
    home.remember("My name is Theodora.")
    assert home.remember("My nephews call me Dodo.").outcome != "replaced"


@pytest.mark.parametrize(("to", "moves"), [("Chur", True), ("Aarau", True), ("Notion", False), ("Proton", False)])
def test_a_move_to_a_small_town_replaces_the_home_and_one_to_a_product_does_not(home, to, moves):
    home.remember("I live in Basel.")
    assert (home.remember(f"I moved to {to}.").outcome == "replaced") is moves


def test_talk_round_an_old_memory_is_no_reason_to_ask():
    old = "It really does! Speaking of older things, I actually really love music from the 1960s, it has such a vibe."
    new = "I used to love music from the 1960s, but I don't like it any more."
    assert having([(old, new)], Relation.REPLACES)
