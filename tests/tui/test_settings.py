"""Themes, the model picker, the palette and help."""

from dataclasses import replace

import pytest

from tests.tui.driving import Scripted, hides, on_screen, say, shows, started, until
from tinytalk import places
from tinytalk.chat.commands import COMMANDS
from tinytalk.models import catalogue
from tinytalk.models.download.fetch import get_model
from tinytalk.settings import config_file, load_settings
from tinytalk.tui.themes import load_themes


def write_theme(name, source):
    file = places.config_folder() / "themes" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(source if isinstance(source, bytes) else source.encode())
    return file


def test_a_theme_is_read_as_people_save_it():
    write_theme("My Own.TOML", '\ufeffPrimary = " #FF0000"\r\n\r\nDARK = false\r\n')
    themes, faults = load_themes()
    assert faults == []
    assert {theme.name for theme in themes} == {"dark", "light", "high-contrast", "my-own"}
    assert (themes[-1].primary, themes[-1].dark) == ("#FF0000", False)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('primary = "red"\naccent = "reddish"', "line 2: accent: 'reddish' is not a colour"),
        ('primary = "red"\n\nacent = "red"', "line 3: acent"),
        ('primary = "red"\ndark = "maybe"', "line 2: dark"),
        ('primary = "red"\n[variables]\ntext = "{"', "line 3: text"),
        ('primary = "red"\n[variables]\nlink-style = "red"', "line 3: link-style"),
        ("dark = true\nprimary = #fff\n", "line 2"),
        ("", "needs a primary colour"),
        (b"\xff\xfe", "utf-8"),
    ],
)
def test_a_broken_theme_is_named_with_its_line(source, cause):
    file = write_theme("broken.toml", source)
    themes, [fault] = load_themes()
    assert fault.startswith(str(file))
    assert cause in fault
    assert len(themes) == 3


async def test_the_app_starts_with_a_broken_theme_and_config(running):
    write_theme("mine.toml", 'primary = "nope"')
    config_file().write_text('theme = "mine"\nwindow = "wide"')
    settings = load_settings()
    async with running(theme=settings.theme, warnings=settings.warnings, size=(300, 30)) as pilot:
        for text in ("mine.toml: line 1", "config.toml: line 2", "There is no theme 'mine'"):
            assert text in on_screen(pilot)
        assert pilot.app.theme == "dark"


async def test_a_theme_chosen_in_the_palette_is_remembered(running):
    async with running() as pilot:
        assert not config_file().exists()
        await pilot.press("ctrl+p", *"theme")
        await shows(pilot, "the choice is remembered")
        await pilot.press("enter", *"high-c")
        await until(pilot, lambda: "high-contrast" in on_screen(pilot) and "nord" not in on_screen(pilot))
        await pilot.press("enter")
        await until(pilot, lambda: load_settings().theme == "high-contrast")


async def test_the_palette_and_the_help_offer_every_command(running):
    async with running(size=(150, 120)) as pilot:
        await pilot.press("f1")
        assert all(name in on_screen(pilot) for name in COMMANDS)
        await pilot.press("escape", "ctrl+p", *"/tidy")
        await hides(pilot, "Start afresh")
        await shows(pilot, COMMANDS["/tidy"].summary[:30])
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.chat.composer.text == "/tidy ")


async def test_no_color_draws_only_greys(running, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running() as pilot:
        await say(pilot, "Remember this: I like tea")
        styles = [s.style for strip in pilot.app.screen._compositor.render_strips() for s in strip if s.style]
        assert all(len(set(style.color.get_truecolor())) == 1 for style in styles if style.color)


async def test_switching_model_keeps_the_conversation_and_recomputes_the_budget(running):
    file = str(get_model("smollm2-135m"))
    async with running(Scripted("I see.", window=999), model_windows={file: 512}) as pilot:
        assert (await say(pilot, "Name a fruit")).budget.window == 999
        await pilot.press("f4", "o")
        pilot.app.screen.query_one("Input").value = file
        await pilot.press("enter")
        await shows(pilot, "The budget is now out of 512 tokens")
        turn = await say(pilot, "Another?")
        assert turn.budget.window == 512
        assert "Name a fruit" in turn.prompt
        assert load_settings().model == file


async def test_the_picker_opens_only_on_a_first_run_with_no_model_given(running, monkeypatch):
    listings = [replace(m, fetched=False, default=False) for m in catalogue.list_models() if m.name == "smollm2-135m"]
    monkeypatch.setattr(catalogue, "list_models", lambda: listings)
    async with running() as pilot:
        assert pilot.app.focused is pilot.app.chat.composer
    async with running(model=None, wait=False) as pilot:
        await shows(pilot, "smollm2-135m  145 MB · fits this machine")
        await pilot.press("enter")
        await started(pilot)
        assert pilot.app.focused is pilot.app.chat.composer
        assert (await say(pilot, "Hello")).answered_by == "model"
