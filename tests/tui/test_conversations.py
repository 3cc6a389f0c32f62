from tests.tui.driving import Scripted, answered, hides, on_screen, say, shows, until, write_memory
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.settings import Settings


async def test_a_conversation_is_found_and_resumed_with_its_sidebar(running, vault):
    write_memory(vault, "bike", "The bicycle lock opens with the brass key.")
    async with running(Scripted("Right.")) as pilot:
        await say(pilot, "How do I open the bicycle lock?")
        await pilot.press("ctrl+n")
        await answered(pilot)
        await say(pilot, "Explain volcanoes")
        await pilot.press("ctrl+o", *"bicycle", "enter")
        await shows(pilot, "● The bicycle lock")
        assert "volcanoes" not in on_screen(pilot)
        assert "How do I open" in (await say(pilot, "And then?")).prompt


async def test_a_conversation_is_renamed_exported_and_deleted(running, vault, tmp_path):
    async with running(Scripted("Lava.")) as pilot:
        await say(pilot, "Explain volcanoes")
        await pilot.press("ctrl+o")
        await shows(pilot, "1 conversation")
        await pilot.press("down", "r", *"Rocks", "enter")
        await shows(pilot, "▌ Rocks")
        await pilot.press("e")
        pilot.app.screen.query_one("Input").value = str(tmp_path / "out.md")
        await pilot.press("enter")
        await shows(pilot, "Exported to")
        assert "Lava." in (tmp_path / "out.md").read_text()
        await pilot.press("d", "y")
        await shows(pilot, "No conversation has been saved yet.")
        assert not list((vault / "conversations").rglob("*.md"))
        await pilot.press("escape")
        await hides(pilot, "Lava.")


async def test_continuing_mounts_the_latest_turns_and_earlier_ones_on_demand(running, vault):
    session = Session(Settings(vault=vault, user="sam"))
    session.switch_model(Scripted("Right."))
    for n in range(1, 21):
        take_turn(session, f"Question {n}?")
    session.close()
    async with running(resume_last=True, size=(80, 24)) as pilot:
        assert "Question 20?" in on_screen(pilot)
        assert len(pilot.app.screen.query("TurnView")) < 10
        while "Question 1?" not in on_screen(pilot):
            before = on_screen(pilot)
            await pilot.press("pageup")
            await until(pilot, lambda before=before: on_screen(pilot) != before)
        messages = [view.turn.message for view in pilot.app.screen.query("TurnView")]
        assert messages == [f"Question {n}?" for n in range(1, 21)]
