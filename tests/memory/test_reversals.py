import pytest

from tinytalk.domain.memory import Memory
from tinytalk.language.facts.statements import read_facts
from tinytalk.memory.reversals import find_change
from tinytalk.models.embedders import load_encoder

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
]
UNCLEAR_BY_MEANING = [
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
    ("I love mushrooms. " + "The woods behind the house are full of them. " * 20, "I hate mushrooms."),
]
OTHERS = ["The attic is full of boxes.", "I studied physics.", "I cancelled the newspaper.", "My aunt paints."]


@pytest.fixture(scope="module")
def encoder():
    return load_encoder()


def change(olds, new, encoder):
    """The texts that the new statement unsettles, and whether that is clear."""
    texts = [*olds, *OTHERS]
    cosines = encoder.embed(texts) @ encoder.embed([new])[0] if encoder else [0.0] * len(texts)
    memories = [
        Memory(id=text, path="", text=text, owner="noor", values={f.key: f.value for f in read_facts(text) if f.key})
        for text in texts
    ]
    found = find_change(new, sorted(zip(memories, cosines, strict=True), key=lambda pair: -pair[1]), encoder)
    return found and ([memory.text for memory in found.memories], found.clear)


@pytest.mark.parametrize(("old", "new"), CLEAR)
def test_a_clear_change_of_mind_replaces_with_or_without_the_encoder(old, new, encoder):
    assert change([old], new, encoder) == change([old], new, None) == ([old], True)


@pytest.mark.parametrize(("old", "new"), UNCLEAR)
def test_a_change_that_might_lose_something_true_is_a_question(old, new, encoder):
    assert change([old], new, encoder) == change([old], new, None) == ([old], False)


@pytest.mark.parametrize(("old", "new"), UNCLEAR_BY_MEANING)
def test_meaning_alone_is_only_ever_enough_for_a_question(old, new, encoder):
    assert change([old], new, encoder) == ([old], False)


@pytest.mark.parametrize(("old", "new"), UNTOUCHED, ids=lambda text: text[:40])
def test_what_can_be_true_together_is_left_alone(old, new, encoder):
    assert change([old], new, encoder) is None
    assert change([old], new, None) is None


def test_of_several_memories_on_a_subject_the_opposed_one_is_chosen(encoder):
    olds = ["My husband loves olives.", "I love olives.", "I buy olives at the market."]
    assert change(olds, "I hate olives.", encoder) == (["I love olives."], True)


def test_two_equally_good_candidates_make_a_question():
    olds = ["I keep hens.", "We keep hens."]
    assert change(olds, "I no longer keep hens.", None) == (olds, False)
