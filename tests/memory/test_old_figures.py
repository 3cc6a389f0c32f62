import pytest

from tests.household import Saying


def prompt_for(home, earlier, later, request):
    home.write("memories/earlier.md", earlier, owner="sam", created="2026-03-01")
    home.write("memories/later.md", later, owner="sam", created="2026-06-01")
    return home.prompt(request)


@pytest.mark.parametrize("asking", ["Make a plan to pay off my car loan.", "How much is left on my car loan in total?"])
def test_a_figure_that_has_changed_has_the_new_one_beside_it(home, asking):
    prompt = prompt_for(home, "I owe 5200 on the car loan.", "The car loan is down to 3900 now.", asking)
    assert "I owe 5200 [now 3900] on the car loan." in prompt


def test_only_the_figure_that_changed_is_updated(home):
    earlier, later = "I pay $30 a month for the gym and $25 for the pool.", "The pool has gone up to $40 a month."
    assert "$30 a month for the gym and $25 [now 40] for the pool" in prompt_for(
        home, earlier, later, "What do I pay for the gym and the pool in total?"
    )


def test_no_figure_is_updated_where_it_is_unclear_which_changed(home):
    earlier, later = "My two gym fees are $30 and $32.", "One gym fee has gone up to $40."
    assert earlier in prompt_for(home, earlier, later, "What are my gym fees in total?")


@pytest.mark.parametrize("later", ["put 900 on the Visa today.", "Paid 900 off the Visa."])
def test_a_difference_is_not_taken_for_the_new_figure(home, later):
    assert "I owe 2400 on the Visa." in prompt_for(home, "I owe 2400 on the Visa.", later, "What do I owe on the Visa?")


def test_two_figures_that_are_both_true_are_both_counted(home):
    prompt = prompt_for(
        home, "I owe 5200 on the car loan.", "I owe 3900 on my student loan.", "Make a plan to pay off my loans."
    )
    assert "I owe 5200 on the car loan." in prompt and "I owe 3900 on my student loan." in prompt


def test_a_new_figure_does_not_retire_the_other_one_that_was_told_with_the_old(home):
    home.remember("rent is £685 a month and the water rates are £42 a month.")
    home.remember("rent is £730 a month from now on.")
    assert "£42" in home.prompt("How much are my water rates?")


def test_settling_for_a_new_figure_keeps_the_other_that_was_told_with_the_old(home):
    home.remember("got the kayak off Dermot for £340 and the paddle was another £65")
    home.remember("turns out the paddle was actually £80, I misread the receipt")
    home.say("/settle new")
    prompt = home.prompt("What did the kayak and the paddle cost?")
    assert "£340" in prompt and "£80" in prompt and "£65" not in prompt


def test_a_reported_change_to_a_named_thing_updates_its_figure(home):
    earlier = "The pension brings in $2,840 and letting the casita brings in $650."
    later = "The casita has a new tenant and now brings in $725."
    prompt = prompt_for(home, earlier, later, "What do my pension and casita bring in?")
    assert "$2,840 and letting the casita brings in $650 [now 725]" in prompt


def test_an_old_figure_is_not_quoted_as_an_item_that_the_answer_left_out(home, small_model):
    home.restart(Saying(small_model, "You charge R150 for a cut from today, and R60 for a beard trim."))
    earlier, later = "i charge R120 for a cut and R60 for a beard trim.", "cuts are R150 from today, beard price stays."
    assert "[now 150]" in prompt_for(home, earlier, later, "what do i charge for a cut")
    assert "R120" not in home.say("what do i charge for a cut").reply
