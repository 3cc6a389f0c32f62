from textual.events import Paste

from tests.tui.driving import Scripted, answered, on_screen, say, shows, until, write_memory


async def test_a_message_takes_several_lines_and_history_keeps_the_draft(running):
    async with running(Scripted("Yes.")) as pilot:
        composer = pilot.app.chat.composer
        await pilot.press("a", "ctrl+j", "b", "enter")
        await answered(pilot)
        assert pilot.app.link.session.conversation.turns[-1].message == "a\nb"
        await pilot.press("c", "up")
        assert composer.text == "a\nb"
        await pilot.press("down")
        assert composer.text == "c"


async def test_commands_and_memory_ids_are_completed(running, vault):
    write_memory(vault, "food/no olives", "I hate olives.")
    write_memory(vault, "tea", "I drink green tea.")
    async with running() as pilot:
        await pilot.press(*"/forg", "tab")
        assert pilot.app.chat.composer.text == "/forget "
        await pilot.press(*"oli")
        await shows(pilot, "I hate olives.")
        assert "green tea" not in on_screen(pilot)
        await pilot.press("tab", "enter")
        await answered(pilot)
        assert [memory.id for memory in pilot.app.link.session.memory.scan()] == ["tea"]


async def test_a_megabyte_paste_is_folded_sent_whole_and_given_back_when_refused(running):
    pasted = "A line of a long log file.\r" * 40_000
    async with running() as pilot:
        composer = pilot.app.chat.composer
        pilot.app.post_message(Paste(pasted))
        await shows(pilot, "[text 1: 1,080,000 characters]")
        await pilot.press("enter")
        await answered(pilot)
        assert pilot.app.chat.transcript.turns[-1].answered_by == "refused"
        assert composer.draft == pasted.replace("\r", "\n")
        await pilot.press("shift+tab", "v")
        await shows(pilot, "The whole turn")


async def test_the_editor_rewrites_the_draft_and_a_missing_one_is_named(running, editor, monkeypatch):
    editor("cat", "dog")
    async with running() as pilot:
        composer = pilot.app.chat.composer
        await pilot.press(*"cat", "ctrl+g")
        await until(pilot, lambda: composer.text == "dog")
        monkeypatch.setenv("EDITOR", "no-such-editor")
        await pilot.press("ctrl+g")
        await shows(pilot, "'no-such-editor' could not be started")
        assert composer.text == "dog"


async def test_an_unknown_command_comes_back_to_the_input(running):
    async with running() as pilot:
        await say(pilot, "/nonsense here")
        assert pilot.app.chat.composer.text == "/nonsense here"


async def test_completed_ids_line_up_and_name_a_status_that_is_not_current(running, vault):
    write_memory(vault, "a", "Gates open at noon.")
    write_memory(vault, "b" * 60, "Gates are green.")
    write_memory(vault, "c" * 30, "Gates are heavy.", status="proposed")
    async with running(Scripted()) as pilot:
        pilot.app.chat.composer.put("/pin ")
        await shows(pilot, "proposed · Gates are heavy.")
        lines = on_screen(pilot).splitlines()
        columns = {line.find(text) for line in lines for text in ("Gates open", "Gates are green", "proposed ·")}
        assert len(columns - {-1}) == 1


async def test_a_screen_with_no_command_in_the_session_is_completed_and_opened_by_name(running):
    async with running(Scripted()) as pilot:
        await pilot.press(*"/the")
        await shows(pilot, "Choose the colours.")
        await pilot.press("tab", "enter")
        await shows(pilot, "Search for themes")
