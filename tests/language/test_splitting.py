import pytest

from tests.household import reader
from tinytalk.language.splitting import split


def parts(text):
    return [statement.text for statement in split(text, reader())]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("my dad lives in seville, hes 81", ["my dad lives in seville", "my dad is 81"]),
        ("My sister is a vet. Her birthday is in May.", ["My sister is a vet.", "My sister's birthday is in May."]),
        ("rhys is allergic to sesame, owen plays cello", ["rhys is allergic to sesame", "owen plays cello"]),
        ("My aunt lives in Leeds. I am allergic to nuts.", ["My aunt lives in Leeds.", "I am allergic to nuts."]),
        ("I keep bees and I teach maths", ["I keep bees", "I teach maths"]),
        (
            "- I keep bees.\n- My son plays rugby.\n\n- I hate fennel.",
            ["I keep bees.", "My son plays rugby.", "I hate fennel."],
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
        "- flour\n- eggs\n- milk",
        "Start the server with:\n```\nmake run\n```",
    ],
)
def test_what_cannot_stand_apart_stays_as_it_was_typed(text):
    assert parts(text) == [text]


def test_a_pronoun_that_could_mean_two_people_is_not_guessed_at():
    assert not any(
        "is dyslexic" in part and "she" not in part for part in parts("my niece's teacher is my sister, shes dyslexic")
    )
