from threading import Event

import pyperclip

from tests.tui.driving import (
    Scripted,
    answered,
    enter,
    git,
    hides,
    on_screen,
    say,
    shows,
    started,
    unfold,
    until,
    write_memory,
)
from tinytalk.models.backend import Ending, ModelError, Reading, Thought


async def test_a_saved_memory_is_in_the_sidebar_beside_a_real_reply_after_a_restart(running, vault):
    async with running() as pilot:
        await say(pilot, "Remember this: never suggest recipes with cilantro")
        assert "Memory: saved" in on_screen(pilot)
    assert "cilantro" in git(vault, "log", "-p", "--", "memories")

    async with running() as pilot:
        turn = await say(pilot, "Give me a salsa recipe.")
        assert turn.answered_by == "model"
        assert turn.reply.strip()
        for text in ("smollm2-135m", "Sent to the model", "● never suggest recipes with cilantro", "Budget", "reserve"):
            assert text in on_screen(pilot)
        await unfold(pilot, "Model")
        assert f"Rankers: {turn.rankers[0]}" in on_screen(pilot)
        await pilot.press("f2")
        assert pilot.app.screen.text == turn.prompt


async def test_the_input_works_before_the_model_has_loaded_and_messages_wait_in_order(running):
    loaded = Event()
    async with running(lambda: loaded.wait() and Scripted("Hello."), wait=False) as pilot:
        assert pilot.app.focused is pilot.app.chat.composer
        assert "Your memories are Markdown files in" in on_screen(pilot)
        for text in ("first", "second", "third"):
            await enter(pilot, text)
        await shows(pilot, "Queued  third")
        await pilot.press("escape")
        assert pilot.app.chat.composer.text == "third"
        loaded.set()
        await started(pilot)
        await answered(pilot)
        assert [turn.message for turn in pilot.app.link.session.conversation.turns] == ["first", "second"]


async def test_reading_shows_its_progress_and_escape_stops_the_reply(running):
    read = Event()
    async with running(Scripted(Reading(120, 400), read, "So far", Event(), "never")) as pilot:
        await enter(pilot, "Hello")
        await shows(pilot, "120 of 400 tokens")
        read.set()
        await shows(pilot, "So far")
        await pilot.press("h", "i", "escape")
        await answered(pilot)
        assert pilot.app.chat.transcript.turns[-1].ending is Ending.STOPPED
        assert "Stopped." in on_screen(pilot)
        assert pilot.app.chat.composer.text == "hi"


async def test_a_fence_split_across_tokens_is_one_highlighted_block_that_can_be_copied(running, clipboard):
    gates = [Event(), Event()]
    script = ("Try:\n\n`", gates[0], "``py", "thon\ndef f():\n", "    return 1\n``", gates[1], "`\n\nDone.")
    async with running(Scripted(*script)) as pilot:
        await enter(pilot, "Code, please")
        for gate, text in zip(gates, ("Try:", "return 1"), strict=True):
            await shows(pilot, text)
            gate.set()
        await answered(pilot)
        colours = {s.text: s.style.color for s in pilot.app.screen.query_one("ReplyView").render_line(2)}
        assert colours["def"] != colours["f"]
        assert "`" not in on_screen(pilot)
        await pilot.press("shift+tab", "b")
        await shows(pilot, "Copied 21 characters")
        await pilot.press("c")
        await until(pilot, lambda: len(clipboard) == 2)
        assert clipboard == ["def f():\n    return 1", "".join(piece for piece in script if isinstance(piece, str))]


async def test_a_copy_that_could_not_be_made_says_so(running, monkeypatch):
    def no_clipboard(_):
        raise pyperclip.PyperclipException

    monkeypatch.setattr("pyperclip.copy", no_clipboard)
    async with running(Scripted("Hello.")) as pilot:
        await say(pilot, "Hi")
        await pilot.press("ctrl+y")
        await shows(pilot, "The copy could not be made")


async def test_the_view_follows_the_stream_only_at_the_bottom(running):
    more, most = Event(), Event()
    script = ("line\n" * 40 + "\nFirst end", more, "\n\n" + "line\n" * 40 + "\nSecond end", most, "\n\nThird end")
    async with running(Scripted(*script), size=(80, 24)) as pilot:
        transcript = pilot.app.chat.transcript
        await enter(pilot, "Go on")
        await shows(pilot, "First end")
        await pilot.press("pageup")
        place, height = transcript.scroll_y, transcript.max_scroll_y
        more.set()
        await until(pilot, lambda: transcript.max_scroll_y > height + 40)
        assert transcript.scroll_y == place
        await pilot.press(*["pagedown"] * 5)
        most.set()
        await shows(pilot, "Third end")


async def test_thinking_is_folded_away_and_stays_out_of_the_history(running):
    async with running(Scripted(Thought("Let me ponder"), "Four.")) as pilot:
        await say(pilot, "Two and two?")
        assert "▸ Thinking, 3 words" in on_screen(pilot)
        assert "ponder" not in on_screen(pilot)
        await pilot.press("shift+tab", "t")
        await shows(pilot, "Let me ponder")
        await pilot.press("escape")
        assert "ponder" not in (await say(pilot, "Sure?")).prompt


async def test_retry_and_edit_replace_the_last_turn(running):
    async with running(Scripted("An answer.")) as pilot:
        await say(pilot, "Name a fruit")
        await pilot.press("ctrl+r")
        await answered(pilot)
        await pilot.press("ctrl+e", "space", "x", "enter")
        await answered(pilot)
        [turn] = pilot.app.link.session.conversation.turns
        assert turn.message == "Name a fruit x"
        assert turn.prompt.count("Name a fruit") == 1
        assert on_screen(pilot).count("An answer.") == 1


async def test_a_reply_lost_midway_gives_the_message_back(running):
    async with running(Scripted("Half a", ModelError("The model's process died."))) as pilot:
        await say(pilot, "Tell me more")
        assert "The model's process died." in on_screen(pilot)
        assert pilot.app.chat.composer.text == "Tell me more"


async def test_ctrl_c_keeps_the_draft_and_quitting_with_one_asks_first(running):
    async with running() as pilot:
        await pilot.press("h", "i", "ctrl+c", "ctrl+c")
        await shows(pilot, "Ctrl+Q quits")
        await pilot.press("ctrl+q")
        await shows(pilot, "not sent yet")
        await pilot.press("escape")
        assert pilot.app.is_running
        assert pilot.app.chat.composer.text == "hi"


async def test_one_key_saves_a_suggestion_and_one_dismisses_it(running):
    async with running(Scripted("I see.")) as pilot:
        session = pilot.app.link.session
        await say(pilot, "My daughter starts school in May.")
        assert "Remember this?" in on_screen(pilot)
        assert session.memory.scan() == []
        await pilot.press("ctrl+s")
        await answered(pilot)
        await say(pilot, "I am allergic to peanuts.")
        await pilot.press("ctrl+x")
        await answered(pilot)
        await say(pilot, "I am allergic to peanuts.")
        assert "Remember this?" not in on_screen(pilot)
        assert ["daughter" in memory.text for memory in session.memory.scan()] == [True]


async def test_one_key_settles_a_conflict(running):
    async with running() as pilot:
        await say(pilot, "Remember this: I go running every morning")
        await say(pilot, "Remember this: I go swimming in the mornings now")
        assert "Which is true now?" in on_screen(pilot)
        await pilot.press("ctrl+s")
        await answered(pilot)
        assert "Which is true now?" not in on_screen(pilot)
        assert sorted((m.status, m.text) for m in pilot.app.link.session.memory.scan()) == [
            ("current", "I go swimming in the mornings now"),
            ("superseded", "I go running every morning"),
        ]


async def test_another_user_gets_neither_the_turns_nor_the_input_history(running):
    async with running() as pilot:
        await say(pilot, "Remember this: my locker code is 4417")
        await say(pilot, "/user kim")
        await pilot.press("up", "up")
        await hides(pilot, "4417")
        assert "kim" in on_screen(pilot).splitlines()[0]


async def test_quitting_by_command_asks_before_it_drops_a_queued_message(running):
    async with running(Scripted("So far", Event())) as pilot:
        await enter(pilot, "first")
        await shows(pilot, "So far")
        await enter(pilot, "second")
        await enter(pilot, "/quit")
        await shows(pilot, "not sent yet")
        await pilot.press("escape")
        assert pilot.app.chat.outbox.unqueue_last() == "second"


async def test_a_warning_that_comes_again_takes_one_line(running, vault):
    write_memory(vault, "broken", "Text.", id="[")
    async with running(Scripted("Hello.")) as pilot:
        for text in ("one", "two", "three"):
            await say(pilot, text)
        first, *later = (str(notes.content) for notes in pilot.app.chat.query(".notes"))
        assert pilot.app.chat.transcript.turns[0].warnings[0] in first
        assert [line.startswith("Warning, as above: memories/broken.md") for line in later] == [True, True]
        assert max(map(len, later)) <= 72


async def test_the_same_toast_is_not_stacked(running):
    async with running(Scripted()) as pilot:
        await pilot.press("ctrl+c")
        await shows(pilot, "Ctrl+Q quits.")
        await pilot.press("ctrl+c", "ctrl+c")
        await pilot.pause()
        assert on_screen(pilot).count("Ctrl+Q quits.") <= 1


async def test_a_narrow_terminal_counts_the_memories_sent_under_the_reply(running, vault):
    write_memory(vault, "cilantro", "Never suggest recipes with cilantro.")
    async with running(Scripted("Tomatoes."), size=(80, 24)) as pilot:
        await say(pilot, "Give me a salsa recipe.")
        await shows(pilot, "1 memory sent to the model")
        await pilot.resize_terminal(150, 45)
        await hides(pilot, "1 memory sent to the model")


async def test_the_sidebar_of_a_new_conversation_is_not_about_the_command_that_began_it(running):
    async with running(Scripted("Hello.")) as pilot:
        await say(pilot, "Hello")
        await say(pilot, "/user kim")
        assert "What the model is handed" in on_screen(pilot)


async def test_the_footer_shows_the_way_from_a_filter_to_its_list(running):
    async with running(Scripted(), size=(80, 24)) as pilot:
        for key in ("ctrl+f", "ctrl+o"):
            await pilot.press(key)
            await shows(pilot, "↓ List and keys")
            await pilot.press("down")
            assert pilot.app.focused is pilot.app.screen.rows
            await pilot.press("escape")
