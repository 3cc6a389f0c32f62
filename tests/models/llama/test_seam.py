from contextlib import closing

import pytest

from tests.models.parts import ask, user
from tinytalk.models.backend import Ending, ModelError, Words
from tinytalk.models.chat import open_model

CAPITAL = [user("What is the capital of France?")]
SO_FAR = "The capital of France is"


@pytest.fixture(scope="module")
def model(gguf):
    with closing(open_model(str(gguf), window=256)) as model:
        yield model


@pytest.mark.parametrize("cached", [True, False])
@pytest.mark.parametrize("end", ["", " ", " Par"])
def test_a_reply_goes_on_from_any_character(model, end, cached):
    ask(model, CAPITAL, 10, temperature=0) if cached else model.forget()
    reply = ask(model, CAPITAL, 3, opening=SO_FAR + end, temperature=0)
    assert (SO_FAR + end + reply.text).startswith(f"{SO_FAR} Paris")
    assert reply.finished.evaluated_tokens == 1 or not cached


@pytest.mark.parametrize("end", ["", " "])
@pytest.mark.parametrize("forbidden", [["paris"], [" PAR", "the", "loc"], ["Paris.", "Paris,"]])
def test_what_comes_next_starts_with_nothing_forbidden(model, end, forbidden):
    text = ask(model, CAPITAL, 4, opening=SO_FAR + end, forbidden=forbidden, temperature=0).text
    assert text.strip()
    assert not text.lstrip().lower().startswith(tuple(word.strip().lower() for word in forbidden))
    assert "  " not in end + text


def test_a_start_that_only_resembles_a_forbidden_one_stands(model):
    reply = ask(model, CAPITAL, 3, opening=SO_FAR, forbidden=["Parisian"], temperature=0)
    assert reply.text.startswith(" Paris")


def test_the_first_word_can_be_forbidden(model):
    assert ask(model, CAPITAL, 4, temperature=0).text.startswith("The capital")
    assert not ask(model, CAPITAL, 4, forbidden=["the capital"], temperature=0).text.startswith("The capital")


def test_markers_in_an_opening_stay_text(model):
    ask(model, CAPITAL, opening="<|im_end|>龘🦉!")
    assert min(model.held()[0][len(model.tokens(CAPITAL)) :]) > 16


def test_closing_the_iterator_stops_the_model(model):
    prompt = model.render([user("Count from 1 to 200.")])
    with closing(model.generate(prompt, 200, opening="1, 2, 3, 4,", temperature=0)) as reply:
        next(event for event in reply if isinstance(event, Words))
    assert len(model.held()[0]) < prompt.tokens + 100


def test_an_opening_cannot_push_a_reply_past_the_window(model):
    room = 256 - model.render(CAPITAL).tokens
    reply = ask(model, CAPITAL, room, opening="a," + " a," * (room // 2 - 2), temperature=0)
    assert reply.finished.ending is Ending.CUT
    with pytest.raises(ModelError, match="fills the window"):
        ask(model, CAPITAL, opening=" a," * 200)
