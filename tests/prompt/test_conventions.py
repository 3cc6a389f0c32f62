import pytest

from tests.prompt.test_holding import play
from tinytalk.language.instructions.kinds import is_about_every_reply
from tinytalk.prompt.asked import asked_of_replies

LOWER, CLOCK, BRITISH, FULL = (
    "Write in lower case.",
    "Use the 24-hour clock.",
    "Use British spelling.",
    "No contractions.",
)


@pytest.mark.parametrize(
    ("saved", "asked"),
    [
        ("write everything in lowercase pls, capitals feel like being shouted at", "lower case"),
        ("Never use capital letters.", "lower case"),
        ("24 hour clock always, none of that am/pm business (ex railway)", "the 24-hour clock"),
        ("I hate am/pm", "the 24-hour clock"),
        ("use british spelling with me, my tutor docks marks for the american ones", "British spelling"),
        ("i'm a brit so spell things the british way", "British spelling"),
        ("Use American spelling, not British spelling.", "American spelling"),
        ("American spellings annoy me.", "British spelling"),
        ("Please don't use contractions.", "full forms for contractions"),
        ("im in NZ, kilometres only. miles mean nothing to me", "metric lengths"),
        ("i dont have measuring cups, give me amounts in grams always", "metric weights and volumes"),
    ],
)
def test_a_wish_for_a_convention_binds_every_reply(saved, asked):
    assert asked_of_replies(saved) == f"replies use {asked}"
    assert is_about_every_reply(saved)


@pytest.mark.parametrize(
    "saved",
    [
        "Never write in lowercase.",
        "The wifi password is all lowercase, no capitals.",
        "Always use lowercase for variable names.",
        "Don't use the 24-hour clock.",
        "I teach British English and I like it.",
        "I am not having contractions yet.",
        "No contractions yet, the midwife says it could be days.",
        "I can't remember the capitals of Europe.",
        "Please don't capitalise every word of a heading.",
        "My watch uses the 24-hour clock only.",
        "The station clock only shows 24 hour time.",
        "My car shows speed in km, not miles.",
    ],
)
def test_talk_of_a_convention_is_no_wish_for_it(saved):
    assert "replies use" not in asked_of_replies(saved)


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("saved", "reply", "shown"),
    [
        (LOWER, "Sydney, NSW. Élan too.", "sydney, nsw. élan too."),
        (LOWER, "Run `ls -R` or see https://a.example/Aa now.", "run `ls -R` or see https://a.example/Aa now."),
        (LOWER, "It makes 5 MW from 20 mA.", "it makes 5 MW from 20 mA."),
        (CLOCK, "Gym at 9:30 AM, lunch at 12 pm and bed at 12am.", "Gym at 09:30, lunch at 12:00 and bed at 00:00."),
        (
            CLOCK,
            "From 7 p.m. until late, or at 8.15 p.m. Bring food.",
            "From 19:00 until late, or at 20:15. Bring food.",
        ),
        (CLOCK, "Try 7-9 PM, 11 to 1 pm or 9 am–5 pm.", "Try 19:00-21:00, 11:00 to 13:00 or 09:00–17:00."),
        (CLOCK, "**10:00 - 11:30 PM**: read", "**22:00 - 23:30**: read"),
        (CLOCK, "Day 2 - 3 pm: rest, with 5 amps and 3 apples.", "Day 2 - 15:00: rest, with 5 amps and 3 apples."),
        (BRITISH, "Gray is my favorite color, I realized.", "Grey is my favourite colour, I realised."),
        (BRITISH, "Labor Day at the Kennedy Center.", "Labor Day at the Kennedy Center."),
        (
            BRITISH,
            "Resize it, seize the prize, and emphasize `color`.",
            "Resize it, seize the prize, and emphasise `color`.",
        ),
        (
            BRITISH,
            "A humorous laboratory, with vigorous travelers.",
            "A humorous laboratory, with vigorous travellers.",
        ),
        (
            "American spelling only please.",
            "The centre is a grey colour, I promise.",
            "The center is a gray color, I promise.",
        ),
        (FULL, "I can't come, but I'd love to. It's a pity.", "I cannot come, but I would love to. It is a pity."),
        (FULL, "Won't you stay? Sam's here and we’re not.", "Will you not stay? Sam's here and we are not."),
    ],
)
def test_a_convention_is_kept_by_code(saved, reply, shown, size):
    assert play(saved, reply, size=size)[:2] == (shown, None)


def test_the_model_rewords_a_contraction_that_has_two_meanings():
    assert play(FULL, "Well, it's taken years.")[1] == "Well, "


def test_a_request_outranks_a_convention():
    assert play(CLOCK, "At 7 pm.", "When is 19:00 in am/pm?")[0] == "At 7 pm."
    assert play(LOWER, "Cobalt is Co.", "whats the symbol for cobalt")[0] == "Cobalt is Co."
