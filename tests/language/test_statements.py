import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.household import reader
from tinytalk.language.statements import split

FACTS = [
    "my son Tomas plays oboe",
    "he is nine",
    "I rent a garage",
    "Agnes lives in Tartu",
    "if it rains I take the tram",
]


def parts(text):
    return [statement.text for statement in split(text, reader())]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("my dad lives in seville, hes 81", ["my dad lives in seville", "my dad: hes 81"]),
        ("My sister is a vet. Her birthday is in May.", ["My sister is a vet.", "My sister: Her birthday is in May."]),
        ("rhys is allergic to sesame, owen plays cello", ["rhys is allergic to sesame", "owen plays cello"]),
        ("My aunt lives in Leeds. I am allergic to nuts.", ["My aunt lives in Leeds.", "I am allergic to nuts."]),
        ("I keep bees and I teach maths", ["I keep bees", "I teach maths"]),
        (
            "- I keep bees.\n- My son plays rugby.\n\n- I hate fennel.",
            ["I keep bees.", "My son plays rugby.", "I hate fennel."],
        ),
        (
            "Gran's tablets:\n- bisoprolol each morning\n- calcium with lunch",
            ["Gran's tablets: bisoprolol each morning", "Gran's tablets: calcium with lunch"],
        ),
        ("About me:\n1. I keep bees\n2. I work nights", ["I keep bees", "I work nights"]),
    ],
)
def test_each_fact_becomes_a_statement_that_stands_alone(text, wanted):
    assert parts(text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "I am allergic to nuts, sesame and kiwi.",
        "My boss, Karen, hates slides.",
        "haircut with jo on 8 jan 11:30, costs 35 quid",
        "I sold the van and got a hatchback",
        "I have a Vespa and it is my only transport",
        "Packing list:\n- socks\n- torch\n- map",
        "If the river is over a metre, I take the top road and I leave the trailer at home.",
        "While the kitchen is being done, we eat at my sister's and we don't have guests.",
        "I'm left-handed, and so is my niece.",
        "I used to keep ferrets and I showed them every summer.",
        "My neighbour claims that I block his light and I owe him a fence.",
        "- flour\n- eggs\n- milk",
        "Start the server with:\n```\nmake run\n```",
    ],
)
def test_what_cannot_stand_apart_stays_as_it_was_typed(text):
    assert parts(text) == [text]


@given(
    st.lists(st.sampled_from(FACTS), min_size=1, max_size=4, unique=True), st.sampled_from([", ", " and ", ". ", "\n"])
)
def test_a_statement_is_unchanged_words_behind_a_label_and_no_fact_is_dropped(facts, joint):
    text = joint.join(facts)
    found = parts(text)
    assert all(piece in text for part in found for piece in part.split(": "))
    assert all(word in " ".join(found) for fact in facts for word in fact.split())


def test_plans_under_a_heading_keep_it():
    assert all("Mirela" in part for part in parts("Mirela's lessons:\n- judo on Tuesdays\n- flute on Fridays"))


def test_a_pronoun_that_could_mean_two_people_is_not_guessed_at():
    assert not any(
        "is dyslexic" in part and "she" not in part for part in parts("my niece's teacher is my sister, shes dyslexic")
    )
