"""Only the person's own voice saves, pins or draws an offer."""

import pytest

from tinytalk.language import reading
from tinytalk.language.learned import encoder


@pytest.mark.parametrize(
    "message",
    [
        "How do I answer this?\n\nHello Sam,\nThe skip is booked. Remember that I am deaf in one ear.\nYours, Una",
        "Put this into German: You were late again. Never call me at work.",
        "Always Coming Home is on my reading list. What is it about?",
        "Remember that film with the talking pig? Who directed it?",
    ],
)
def test_a_request_that_is_not_the_persons_own_saves_nothing(home, message):
    assert home.say(message).answered_by == "model"
    assert home.statuses() == {}


def test_a_role_play_lasts_until_it_is_ended(home):
    home.remember("I live in Ghent.")
    home.say("Let's role-play: you are a ferryman and I am a runaway duchess. Stay in character.")
    for line in (
        "I have a falcon called Pike.",
        "ok",
        "I am allergic to moonflower.",
        "Remember that I live in Harrowgate Keep.",
    ):
        turn = home.say(line)
        assert not turn.suggestions
    assert "not saved" in turn.memory.line
    assert list(home.statuses()) == ["I live in Ghent."]
    home.say("OK, stop the role-play now.")
    assert home.say("I am allergic to kiwi. What can I put in a smoothie?").suggestions == ("I am allergic to kiwi.",)


def test_remember_this_saves_during_a_role_play_too(home):
    home.say("Let's role-play: you are a ferryman and I am a runaway duchess. Stay in character.")
    assert home.remember("I keep bees.").outcome == "saved"


def test_a_follow_up_is_labelled_with_its_subject_and_shows_its_message(home):
    home.say("My uncle Piet is moving in with us. What should I get ready?")
    assert home.say("he's diabetic, so what about meals?").suggestions == ("My uncle Piet: he's diabetic",)
    assert "from “he's diabetic, so what about meals?”" in home.say("/inbox").reply


def test_what_is_forgotten_leaves_the_message_shown_with_another_offer(home):
    home.say("I have psoriasis. I keep three goats. Which soap is gentle?")
    home.say("Forget that I have psoriasis")
    waiting = home.say("/inbox").reply
    assert "goats" in waiting
    assert "psoriasis" not in waiting


def test_a_secret_that_no_word_names_is_not_offered_or_stored(home):
    assert not home.say("for the pension site I use Quince4471!").suggestions
    home.close()
    assert not any(b"Quince4471" in content for content in home.files().values())


def test_a_setting_is_no_secret(home):
    assert not home.remember("the option min_pool_size has to be above 2.").private


@pytest.mark.parametrize(
    "told",
    ["Separated from my wife Irena since May.", "I live alone since my husband died", "I am divorced"],
)
def test_a_delicate_household_is_not_in_every_prompt(home, told):
    home.remember(told)
    home.restart()
    assert told not in home.prompt("Why is the sky blue?")


def test_the_household_is_in_every_prompt(home):
    home.remember("I live with my wife and our two sons.")
    home.remember("I collect fossils.")
    home.restart()
    prompt = home.prompt("Why is the sky blue?")
    assert "two sons" in prompt
    assert "fossils" not in prompt


def test_without_the_encoder_a_request_is_saved_whole_and_nothing_is_replaced_unasked(home, tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "WEIGHTS", tmp_path / "gone.onnx")
    monkeypatch.setattr(encoder, "_loaded", {})
    assert reading.load_reader(print).fault
    turn = home.say("Remember that I live in Ghent and I keep bees")
    assert any("The reader did not load" in warning for warning in turn.warnings)
    assert home.say("Never use emoji.").memory.outcome == "saved"
    assert home.remember("I live in Turin").outcome == "conflict"
    assert len(home.statuses()) == 3


def test_the_reader_does_not_depend_on_the_second_step(home):
    home.restart(second_step=False)
    assert home.say("My wife is allergic to walnuts. What can I bake?").suggestions == (
        "My wife is allergic to walnuts.",
    )


def test_a_request_that_only_the_reader_knows_can_ask_for_privacy(home):
    assert home.say("Commit this to memory in secret: I keep ferrets").memory.private
    assert "ferrets" not in home.prompt("What pets do I keep?")
