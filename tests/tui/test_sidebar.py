from dataclasses import replace

from tests.tui.driving import Scripted, answered, hides, on_screen, say, shows, until, write_memory
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.verdict import Reason, Scores, Verdict
from tinytalk.tui.chat.sources import rows_for


async def test_selecting_an_earlier_turn_shows_its_sources(running, vault):
    write_memory(vault, "bike", "The bicycle lock opens with the brass key.")
    async with running(Scripted("Right.")) as pilot:
        await say(pilot, "How do I open the bicycle lock?")
        await say(pilot, "Explain how volcanoes form, in the simplest possible words.")
        assert "1 earlier turn" in on_screen(pilot)
        await pilot.press("shift+tab", "up")
        await shows(pilot, "for “How do I open")
        assert "● The bicycle lock" in on_screen(pilot)
        await pilot.press("escape")
        await shows(pilot, "for “Explain how")


async def test_one_key_collapses_it_and_a_narrow_terminal_gets_an_overlay(running):
    async with running() as pilot:
        chat = pilot.app.chat
        assert "Window: 2,048" in on_screen(pilot)
        await pilot.press("ctrl+t")
        await hides(pilot, "Budget")
        await pilot.press("ctrl+t")
        await shows(pilot, "Budget")
        await pilot.resize_terminal(80, 24)
        await hides(pilot, "Budget")
        width = chat.transcript.size.width
        await pilot.press("ctrl+t")
        await shows(pilot, "Budget")
        assert chat.transcript.size.width == width
        await pilot.press("escape")
        await hides(pilot, "Budget")
        assert chat.composer.has_focus


async def test_a_source_opens_to_the_seven_checks_and_can_be_pinned_edited_and_forgotten(running, vault, editor):
    file = write_memory(vault, "bike", "The bicycle lock opens with the brass key.")
    editor("brass", "steel")
    async with running(Scripted("Right.")) as pilot:
        await say(pilot, "How do I open the bicycle lock?")
        await pilot.press("tab", "enter")
        await shows(pilot, " 7. ")
        assert "Score" in on_screen(pilot)
        await pilot.press("p")
        await shows(pilot, "p unpin")
        assert "pinned: true" in file.read_text()
        await pilot.press("e")
        await shows(pilot, "It now reads “The bicycle lock opens with the steel key.”")
        await pilot.press("f", "y")
        await until(pilot, lambda: not file.exists())
        await answered(pilot)


def test_near_misses_conflicts_and_paths_are_said_in_words():
    memory = Memory(id="a", path="memories/a.md", text="A fact.", owner="sam")
    records = (
        Verdict(replace(memory, status=Status.CONFLICT), Reason.MATCH, Scores(0.5, 0.34)),
        Verdict(replace(memory, status=Status.PENDING), Reason.UNFINISHED),
        Verdict(memory, Reason.LINKED, via=("charge()", "billing.py")),
        Verdict(memory, Reason.BELOW_FLOOR, Scores(0.31, 0.34)),
        Verdict(memory, Reason.BELOW_FLOOR, Scores(0.02, 0.34)),
    )
    rows = rows_for(Turn(answered_by=AnsweredBy.MODEL, prompt="", records=records))
    conflict, unfinished, linked, near, far = (row.text.plain for row in rows if row.opens)
    assert "not settled" in conflict
    assert "unfinished" in unfinished
    assert "via charge() → billing.py" in linked
    assert "near miss: the floor is 0.34" in near
    assert "near miss" not in far
