import re

import pytest
from textual.events import Paste

from tests.tui.driving import Scripted, on_screen, say, shows, write_memory
from tinytalk.memory.service import MemoryService

NASTY = "[/tmp/x] [bold]b \x1b[2J\x1b]0;title\x07 漢字 שלום \u202eevil"
STEERING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


def assert_sound(pilot):
    strips = pilot.app.screen._compositor.render_strips()
    assert {sum(segment.cell_length for segment in strip) for strip in strips} == {pilot.app.size.width}
    assert not STEERING.search(on_screen(pilot))


@pytest.mark.parametrize("size", [(80, 24), (150, 45)])
async def test_markup_escapes_and_other_scripts_stay_text_on_every_screen(running, vault, size):
    async with running(Scripted(NASTY, "\n\n&#x202e; <http://a/%1b> <b>\n\n|a|\n|-|\n|[/tmp/x]|"), size=size) as pilot:
        write_memory(vault, "[bold] 漢字", f"The parcel {NASTY}")
        await say(pilot, f"/project {NASTY}")
        await say(pilot, f"Where is the parcel {NASTY}")
        assert "<b>" in on_screen(pilot)
        assert_sound(pilot)
        sources = ["ctrl+t"] if size[0] < 100 else ["tab"]
        for keys in (["f2"], ["ctrl+f"], ["ctrl+o"], ["f3"], [*"/pin "], [*sources, "enter"]):
            await pilot.press(*keys)
            await pilot.pause(0.3)
            await shows(pilot, "[/tmp/x] [bold]b")
            assert_sound(pilot)
            await pilot.press("escape")


async def test_a_megabyte_memory_or_reply_is_shortened_on_screen_and_says_so(running, vault):
    async with running(Scripted("word " * 200_000), second_step=False) as pilot:
        await say(pilot, "Go on")
        await shows(pilot, "970,000 more characters")
        write_memory(vault, "huge", "x" * 1_000_000)
        await pilot.press("ctrl+f")
        await shows(pilot, "▌ xxxx")
        assert_sound(pilot)


async def test_a_missing_model_is_a_notice_and_saving_still_works(running, tmp_path):
    async with running(model=str(tmp_path / "gone.gguf")) as pilot:
        assert "gone (not loaded)" in on_screen(pilot)
        assert (await say(pilot, "Remember this: I like tea")).memory.outcome == "saved"
        await say(pilot, "Tell me a story")
        assert pilot.app.chat.composer.text == "Tell me a story"


async def test_a_vault_that_cannot_be_opened_is_a_notice_and_the_message_is_kept(running, vault):
    vault.write_text("A file, not a folder.")
    async with running() as pilot:
        assert "Warning:" in on_screen(pilot)
        await say(pilot, "Hello")
        assert pilot.app.chat.composer.text == "Hello"


async def test_a_failed_background_job_is_a_notice(running, monkeypatch):
    monkeypatch.setattr(MemoryService, "index", lambda *_: 1 / 0)
    async with running() as pilot:
        assert "A background job failed" in on_screen(pilot)
        assert (await say(pilot, "Remember this: I like tea")).memory.outcome == "saved"


async def test_a_paste_into_a_filter_or_the_palette_is_made_safe_or_refused(running):
    async with running() as pilot:
        for key in ("ctrl+f", "ctrl+p"):
            await pilot.press(key)
            pilot.app.post_message(Paste(NASTY))
            await shows(pilot, "[/tmp/x] [bold]b ␛[2J")
            pilot.app.post_message(Paste("x" * 1_000_000))
            await shows(pilot, "too long for this field")
            assert_sound(pilot)
