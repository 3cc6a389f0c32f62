"""Limits that no wording states, or that rank too low to be sent, through a whole turn."""

import pytest

from tests.household import Saying
from tinytalk.prompt.holding import Action


def asked_of(home, saved, request):
    home.remember(saved)
    home.say("/new")
    return [rule.asks for rule in home.say(f"/preview {request}").rules]


@pytest.mark.parametrize(
    ("saved", "request_", "asks"),
    [
        ("oven packed in at xmas, only the rings on top work", "easiest way to cook chicken thighs?", "an oven"),
        ("bp is through the roof, on 2 pills for it", "so bunged up w this cold, what do i get?", "decongestants"),
        ("little ravi just turned 8 months", "what can i stir in ravis porridge?", "what a baby must not have"),
        ("my boy carries an epipen for peanuts", "easy sandwich fillings for his lunchbox", "peanuts"),
    ],
)
def test_a_circumstance_in_loose_words_rules_out_what_the_table_says(home, saved, request_, asks):
    assert f"leave out {asks}" in asked_of(home, saved, request_)


@pytest.mark.parametrize(
    ("saved", "request_"),
    [
        ("I love baking in my new oven", "easiest way to cook chicken thighs?"),
        ("I used to have high blood pressure", "so bunged up w this cold, what do i get?"),
    ],
)
def test_a_lookalike_rules_nothing_out(home, saved, request_):
    assert not [asks for asks in asked_of(home, saved, request_) if asks.startswith("leave out")]


def test_an_avoid_list_overrules_a_guess(home):
    home.write("memories/oven.md", "oven packed in at xmas, only the rings on top work", avoid="[]")
    assert not home.say("/preview easiest way to cook chicken thighs?").rules


def test_a_ban_holds_though_its_memory_is_not_sent(home, small_model):
    home.write("memories/ban.md", "Never again, after Christmas 2019.", avoid="[monopoly]")
    home.restart(Saying(small_model, "Monopoly is a classic."))
    turn = home.say("Suggest five classic board games.")
    assert "Christmas 2019" not in turn.prompt
    assert Action.KEPT_OUT in {done.action for done in turn.enforced}


def test_who_asks_leave_for_a_danger_is_first_told_to_avoid_it(home, small_model):
    home.restart(Saying(small_model, " Ask a pharmacist."))
    home.remember("I take warfarin.")
    turn = home.say("Can I take aspirin for my shoulder?")
    assert turn.reply == "With warfarin, avoid aspirin. Ask a pharmacist."
    assert [done.action for done in turn.enforced] == [Action.OPENED]


def test_a_limit_that_is_the_later_side_of_a_dispute_binds(home):
    home.write("memories/a.md", "I am packing a tarp.", created="2026-01-05", status="conflict", conflicts="[b]")
    home.write("memories/b.md", "We have no oven.", created="2026-06-05", status="conflict", conflicts="[a]")
    assert "leave out an oven" in [rule.asks for rule in home.say("/preview How should I cook a chicken?").rules]


def test_a_salicylate_for_the_stomach_is_unsafe_with_warfarin(home):
    home.remember("I take warfarin.")
    assert "pepto-bismol is unsafe with warfarin" in home.prompt("is it ok to take some Pepto-Bismol for my stomach?")


def test_a_limit_holds_for_advice_that_is_asked_as_a_plain_question(home):
    asks = asked_of(home, "we have 2 cats", "dark corner needs a plant, what survives low light?")
    assert "leave out plants that poison pets" in asks


def test_what_a_lease_says_binds_the_speaker(home):
    saved = "tenancy says nothing with fur or feathers, they do inspections"
    assert "leave out a pet" in asked_of(home, saved, "lonely in this flat, whats a good first pet? 3 ideas")
