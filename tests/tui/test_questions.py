import pytest

from tests.tui.driving import Scripted, answered, hides, on_screen, say, shows, write_memory
from tinytalk.settings import config_file

THREE_THINGS = "I am allergic to peanuts. I drive a green Fiesta. My sister lives in Leeds."
ASKED_ONCE = "or save them by itself?"


async def test_one_key_saves_all_that_a_message_told(running):
    async with running(Scripted("I see.")) as pilot:
        turn = await say(pilot, THREE_THINGS)
        await shows(pilot, "3 offers waiting")
        assert all(f"{n}. {text}" in on_screen(pilot) for n, text in enumerate(turn.suggestions, 1))
        await pilot.press("ctrl+s")
        await hides(pilot, "offers waiting")
        await answered(pilot)
        assert len(pilot.app.link.session.memory.scan()) == 3


async def test_an_offer_that_was_dismissed_in_the_review_is_not_saved_with_the_rest(running):
    async with running(Scripted("I see.")) as pilot:
        await say(pilot, THREE_THINGS)
        await pilot.press("f3")
        await shows(pilot, "Offers 3")
        await pilot.press("x", "escape")
        await shows(pilot, "2 offers waiting")
        await hides(pilot, "1. I am allergic")
        await say(pilot, "/keep")
        assert ["peanuts" in memory.text for memory in pilot.app.link.session.memory.scan()] == [False, False]


async def test_offers_wait_across_a_restart(running):
    async with running(Scripted("I see.")) as pilot:
        await say(pilot, THREE_THINGS)
    async with running(Scripted()) as pilot:
        await shows(pilot, "3 offers waiting")


@pytest.mark.parametrize(("keys", "stored"), [(["ctrl+k"], "true"), (["ctrl+s", "ctrl+s"], "false"), ([], None)])
async def test_a_new_user_is_asked_once_whether_to_offer_or_save(running, keys, stored):
    async with running(Scripted("I see.")) as pilot:
        await say(pilot, "I am allergic to peanuts.")
        for key in keys:
            assert ASKED_ONCE in on_screen(pilot)
            await pilot.press(key)
            await answered(pilot)
        assert (ASKED_ONCE in on_screen(pilot)) == (not keys)
        turn = await say(pilot, "My sister lives in Leeds.")
        assert ASKED_ONCE not in on_screen(pilot)
        assert bool(turn.suggestions) == (stored != "true")
        assert stored is None or f"auto_save = {stored}" in config_file().read_text()


async def test_a_conflict_says_under_the_reply_what_each_key_retires(running):
    async with running() as pilot:
        await say(pilot, "Remember this: I go running every morning")
        await say(pilot, "Remember this: I go swimming in the mornings now")
        assert "keep the new: retires “I go running every morning”" in on_screen(pilot)
        assert "keep the old: retires “I go swimming in the mornings now”" in on_screen(pilot)
        assert "keep both: retires nothing" in on_screen(pilot)


async def test_a_back_end_that_cannot_go_back_offers_to_try_again(running, vault):
    write_memory(vault, "cilantro", "Never suggest recipes with cilantro.")
    model = Scripted("Chop tomatoes and add cilantro.")
    async with running(model) as pilot:
        await say(pilot, "Give me a salsa recipe.")
        assert "^r try again" in on_screen(pilot)
        assert "✗ the reply has" in on_screen(pilot)
        model.script = ("Chop tomatoes and add lime.",)
        await pilot.press("ctrl+r")
        await answered(pilot)
        assert "try again" not in on_screen(pilot)
        assert [turn.reply for turn in pilot.app.link.session.conversation.turns] == list(model.script)
