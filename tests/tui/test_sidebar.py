from dataclasses import replace

import pytest
from textual.events import Paste

from tests.tui.driving import Scripted, answered, hides, on_screen, say, shows, unfold, until, write_memory
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.verdict import Reason, Scores, Verdict
from tinytalk.prompt.holding import Action, InForce, Intervention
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
        assert "window 2,048" in on_screen(pilot)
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


@pytest.mark.parametrize("size", [(130, 38), (80, 24)])
async def test_this_turns_memories_come_first_and_the_profile_takes_one_line(running, vault, size):
    for at, text in enumerate(("My name is Sam.", "I live in Porto.", "I work as a nurse.", "I speak Dutch.")):
        write_memory(vault, f"me-{at}", text)
    for at in range(6):
        write_memory(vault, f"pin-{at}", f"Parcel {at} is on its way.", pinned="true")
    write_memory(vault, "bike", "The bicycle lock opens with the brass key.")
    async with running(Scripted("Right."), size=size) as pilot:
        await say(pilot, "How do I open the bicycle lock?")
        if not pilot.app.chat.sidebar.display:
            await pilot.press("ctrl+t")
        await shows(pilot, "▸ Model")
        screen = on_screen(pilot)
        assert screen.index("● The bicycle lock") < screen.index("▸ Profile") < screen.index("▸ Pinned, 6")
        assert "● I live in Porto." not in screen
        await unfold(pilot, "Profile")
        await shows(pilot, "● I live in Porto.")


def test_what_was_enforced_stands_under_its_own_memory_even_one_of_the_profile():
    records = tuple(
        Verdict(Memory(id=name, path=f"memories/{name}.md", text=text, owner="sam"), reason)
        for name, text, reason in (
            ("quiet", "Never apologise.", Reason.PROFILE),
            ("emoji", "No emoji.", Reason.PROFILE),
            ("garlic", "No garlic.", Reason.MATCH),
        )
    )
    turn = Turn(
        answered_by=AnsweredBy.MODEL,
        prompt="",
        records=records,
        rules=(InForce("quiet", "no apologies"), InForce("emoji", "no emoji"), InForce("garlic", "leave out garlic")),
        enforced=(
            Intervention("garlic", Action.KEPT_OUT, "“garlic”", 2),
            Intervention("emoji", Action.LET_THROUGH, "emoji"),
        ),
    )
    garlic, emoji, profile = (row.text.plain.splitlines() for row in rows_for(turn) if row.opens)
    assert garlic == ["No garlic.", "match", "asks: leave out garlic", "✓ kept out “garlic” twice"]
    assert emoji == ["No emoji.", "profile", "asks: no emoji", "✗ the reply has emoji"]
    assert profile == ["Profile, 1  Never apologise."]


async def test_a_file_is_completed_or_dropped_and_the_sidebar_says_how_much_was_seen(running, tmp_path):
    (folder := tmp_path / "my papers").mkdir()
    (folder / "quote [b].md").write_text("The roof costs 4,200 euros.")
    (folder / "plan.md").write_text("Work starts in June.")
    async with running(Scripted("Right.")) as pilot:
        composer = pilot.app.chat.composer
        composer.put(f"/attach {tmp_path}/my")
        await shows(pilot, "my papers/")
        await pilot.press("tab", "q")
        await shows(pilot, "quote [b].md")
        await pilot.press("tab", "enter")
        await answered(pilot)
        pilot.app.post_message(Paste(f"'{folder}/plan.md' "))
        await until(pilot, lambda: composer.text == f"/attach '{folder}/plan.md'")
        await pilot.press("enter")
        await answered(pilot)
        turn = await say(pilot, "What does the roof cost?")
        for text in ("■ quote [b].md", "■ plan.md", "all of it", f"■ files {turn.budget.parts['files']}"):
            assert text in on_screen(pilot)
        composer.put("/detach p")
        await pilot.pause()
        await pilot.press("tab")
        assert composer.text == "/detach plan.md"


async def test_a_passage_names_its_conversation_and_day_and_opens_it_there(running, vault):
    said = [*(f"Name river number {n}." for n in range(30)), "I keep my passport in the blue folder.", "Name a bird."]
    messages = "".join(
        f'\n## sam · 2024-03-14 09:00:00 <!-- {{"id": "{n}"}} -->\n\n> {s}\n' for n, s in enumerate(said)
    )
    (vault / "conversations").mkdir(parents=True, exist_ok=True)
    (vault / "conversations/rivers.md").write_text(f"---\nowner: sam\ntitle: Rivers\n---\n{messages}")
    async with running(Scripted("Right.")) as pilot:
        await say(pilot, "where do I keep my passport?")
        await shows(pilot, "in “Rivers”")
        assert "sam said · 2024-03-14" in on_screen(pilot)
        await pilot.press("tab", "enter")
        await shows(pilot, "▶ sam, 2024-03-14")
        assert "Name a bird." in on_screen(pilot) and "river number 0." not in on_screen(pilot)
        await pilot.press("r")
        await until(pilot, lambda: pilot.app.link.opened.conversation.id == "rivers")
