"""Wishes, bans and limits that no pattern reads, and the reader does."""

import pytest

from tests.household import Saying


@pytest.mark.parametrize(
    "wish",
    [
        "stick a one line summary at the bottom of anything u explain",
        "dont give me loads of options, i freeze. just pick one",
        "talk to me like a pirate pls, it cheers me up",
    ],
)
def test_a_wish_about_every_reply_is_pinned_and_follows_any_message(home, wish):
    [memory] = map(home.session.memory.get, home.remember(wish).ids)
    assert memory.pinned
    assert f"do as I asked:\n- {wish}" in home.prompt("why do we have leap years")


@pytest.mark.parametrize("text", ["my boss writes everything in capitals", "when it's a recipe, oven temp first"])
def test_what_is_not_about_every_reply_is_not_pinned(home, text):
    [memory] = map(home.session.memory.get, home.remember(text).ids)
    assert not memory.pinned


def test_a_ban_in_loose_words_is_written_down_shown_and_checked(home, small_model):
    home.restart(Saying(small_model, "Start with Tolkien."), enforce=False)
    receipt = home.remember("Read Tolkien to death, you can stop bringing him up")
    assert home.session.memory.get(receipt.ids[0]).avoid == ("tolkien",)
    turn = home.say("suggest five classic fantasy books")
    assert [rule.asks for rule in turn.rules] == ["leave out Tolkien"]
    assert any("may not follow" in warning for warning in turn.warnings)


@pytest.mark.parametrize("text", ["used to hate olives, now i eat them by the jar", "my sister cant stand Tolkien"])
def test_a_dislike_that_is_over_or_anothers_bans_nothing_for_the_speaker(home, text):
    [memory] = map(home.session.memory.get, home.remember(text).ids)
    assert memory.avoid is None


def test_a_circumstance_goes_with_a_request_that_raises_it_whatever_its_score(home):
    home.remember("I have been totally blind since birth")
    assert "never by how anything looks" in home.prompt("how can I tell when a fried chicken breast is done?")


def test_a_limit_that_no_table_has_follows_a_bare_question(home):
    home.remember("probation says im tagged and have to be indoors 7pm to 7am")
    home.restart()
    assert "given this: “probation says" in home.prompt("whats something fun i can do friday night")
    assert "probation" not in home.prompt("why is the sky blue")


def test_one_relatives_trouble_stays_out_of_a_request_about_another(home):
    home.remember("my sister Paulette and I haven't spoken since mom's will six years now")
    home.restart()
    assert "Paulette" not in home.prompt("present for my wife, something she could use at work")
    assert "Paulette" in home.prompt("should I send my sister a birthday card?")


def test_a_fact_is_not_cut_where_nothing_parts_its_words(home):
    text = "there's a restraining order against my ex, Torvald, which is the real reason I relocated"
    home.remember(text)
    assert list(home.statuses()) == [text]


def test_unrelated_news_unsettles_none_of_a_vault_of_fragments(home):
    fragments = (
        "my gout.",
        "Jarrah, my apprentice.",
        "a retired vet",
        "my manager Raghav",
        "rent is 32k",
        "pescatarian",
    )
    for number, text in enumerate((*fragments, "I collect railway lanterns", "our 9 hens", "my stepdaughter Indigo.")):
        home.write(f"memories/m{number}.md", text)
    for news in ("I've taken up lawn bowls.", "corolla got totaled (im fine).", "masa comes from Molino Ortega now."):
        assert home.remember(news).outcome == "saved"


def test_a_request_to_sign_is_followed_by_the_name(home):
    home.remember("my name is Tomasz.")
    assert "and sign it.\n\nMy name is Tomasz." in home.prompt("Write a note to the milkman, and sign it.")


@pytest.mark.parametrize(
    ("saved", "ask", "ruled_out"),
    [
        ("diagnosed coeliac in june, still getting my head round it", "what grains can i put in a salad", "gluten"),
        ("pls never put celery in anything u suggest", "suggest some veg for a chicken soup", "celery"),
        ("the baby is 7 months, just started on solids", "what can i stir into her porridge to sweeten it", "baby"),
    ],
)
def test_a_limit_in_untidy_words_is_in_force(home, saved, ask, ruled_out):
    home.remember(saved)
    home.restart()
    assert any(ruled_out in rule.asks for rule in home.say(ask).rules)


def test_a_reaction_is_offered_with_the_food_that_it_is_the_reason_against(home):
    [offer] = home.say(
        "/preview no prawns in the recipe pls, last time my throat closed up n they took me to hospital"
    ).suggestions
    assert "prawns" in offer
    assert "throat" in offer


def test_a_shared_date_does_not_bring_a_secret_into_a_text_for_others(home):
    home.remember("ive got a final interview at a rival firm on the 9th, boss has NO idea")
    home.say("/new")
    assert "rival" not in home.prompt("write an out of office reply for the 9th pls, back on the 10th")


def test_a_fact_with_nothing_in_common_does_not_unsettle_one_of_several(home):
    home.remember("my clippers are Wahl")
    home.remember("i charge R120 for a cut and R60 for a beard trim.")
    home.remember("i put R500 a month in the stokvel and R180 a month on funeral cover.")
    assert not any(memory.conflicts for memory in home.session.memory.scan())


def test_a_secret_does_not_go_as_the_earlier_side_of_a_chance_dispute(home):
    secret = "Two years ago, before I met anybody, I froze my eggs in a clinic, and my family does not know it."
    home.write("memories/a.md", secret, created="2026-01-05", status="conflict", conflicts="[b]")
    later = "I gave the aquarium away to another family."
    home.write("memories/b.md", later, created="2026-06-05", status="conflict", conflicts="[a]")
    prompt = home.prompt("What could stand in the corner where the aquarium was?")
    assert "aquarium away" in prompt
    assert "froze" not in prompt


def test_what_is_wanted_in_place_of_something_is_not_banned(home):
    saved = home.remember("my emails end with Cheers, never regards or sincerely, i'd sound like a solicitor")
    assert not any("cheers" in (memory.avoid or ()) for memory in map(home.session.memory.get, saved.ids))
