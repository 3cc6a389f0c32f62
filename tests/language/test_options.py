import pytest

from tinytalk.language.options import chosen_from, options_in

ROUTES = ["Coast road", "Night train (sleeper)", "Day train: cheap"]


@pytest.mark.parametrize(
    "reply",
    [
        "Three ways:\n\n1. Bus\n2. Tram\n3. Ferry\n\nEnjoy!",
        "1) **Bus**\n   - cheap\n   - slow\n2) **Tram**\n3) `Ferry`",
        "### Option 1: Bus\nCheap.\n### Option 2: Tram\n### Option 3: Ferry",
        "**A.** Bus. It is cheap.\r\n**B.** Tram.\r\n**C.** Ferry:",
        "* Bus\n* Tram\n* Ferry",
        "You have three choices: Bus, Tram, or Ferry.",
    ],
)
def test_options_are_read_from_any_usual_list(reply):
    assert options_in(reply) == ["Bus", "Tram", "Ferry"]


@pytest.mark.parametrize("reply", ["Take the tram.", "1. Take the tram.", "It costs 3.50. Pay on board.", ""])
def test_a_reply_with_no_list_has_no_options(reply):
    assert options_in(reply) == []


@pytest.mark.parametrize(
    ("choice", "place"),
    [
        ("ok let's go with the second one", 1),
        ("option 3", 2),
        ("number one it is", 0),
        ("going with b", 1),
        ("fine, 2. locking it in", 1),
        ("the last one", 2),
        ("the middle one", 1),
        ("we'll take the night train", 1),
        ("the coast road, for the 3rd of May", 0),
        ("we'll take the train", None),
        ("the first or the second", None),
        ("not the coast road", None),
        ("the fifth", None),
        ("let's go with a taxi", None),
        ("we'll go with 2 suitcases", None),
        ("I'll pay the deposit first", None),
    ],
)
def test_a_choice_names_one_option_or_none(choice, place):
    assert chosen_from(ROUTES, choice) == (None if place is None else ROUTES[place])
