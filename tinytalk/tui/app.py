"""The terminal interface. Only what the first frame shows is imported before it is drawn."""

import asyncio
import atexit
import gc
import os
import signal
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, ClassVar

from textual import _xterm_parser, events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widgets import Input

from tinytalk.errors import TinyTalkError
from tinytalk.models.catalogue import display_name
from tinytalk.settings import Settings, store_setting
from tinytalk.text import counted, printable
from tinytalk.tui.chat.panes import WIDE
from tinytalk.tui.chat.screen import ChatScreen
from tinytalk.tui.jobs import JobFailed, Lane, job
from tinytalk.tui.palette import SlashCommands, chat_actions
from tinytalk.tui.session_bridge import Announced, CommandAsked, FilesChanged, Progressed, Rang, SessionBridge
from tinytalk.tui.themes import DEFAULT_THEME, load_themes, theme_name
from tinytalk.tui.widgets.line_input import as_one_line

_LONGEST_TOAST = 400

# Under the kitty protocol, an input method's whole phrase is one escape sequence. Textual stops at 32 bytes.
_xterm_parser._MAX_SEQUENCE_SEARCH_THRESHOLD = 4096


class TinyTalkApp(App[None]):
    CSS_PATH: ClassVar = ["styles/app.tcss", "styles/chat.tcss"]
    COMMANDS: ClassVar = App.COMMANDS | {SlashCommands}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", "Help"),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("ctrl+p", "command_palette", "Menu", priority=True),
    ]

    def __init__(self, settings: Settings, *, resume_last: bool = False) -> None:
        super().__init__()
        self.title = "TinyTalk"
        self.sub_title = display_name(settings.model)
        self.link = SessionBridge(self, settings)
        self.work_left_behind = False
        self._clipboard_lane = Lane("clipboard")
        warnings = [*settings.warnings, *self._choose_theme(settings.theme)]
        self.chat = ChatScreen(self.link, warnings, resume_last=resume_last)

    def get_default_screen(self) -> Screen[None]:
        return self.chat

    def on_mount(self) -> None:
        self.watch(self, "theme", self._remember_theme, init=False)
        if not self.is_headless and os.name == "posix":
            for ending in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(ending, self.exit)

    def close(self) -> None:
        """Call once the terminal has been given back."""
        self.chat.outbox.stop()
        self._clipboard_lane.close()
        self.work_left_behind = not self.link.close()

    def _choose_theme(self, chosen: str | None) -> list[str]:
        themes, faults = load_themes()
        for theme in themes:
            self.register_theme(theme)
        name = theme_name(chosen or DEFAULT_THEME)
        if name not in self.available_themes:
            faults.append(f"There is no theme {chosen!r}. Choose one with Ctrl+P, then Theme.")
            name = DEFAULT_THEME
        self.theme = name
        return faults

    def _remember_theme(self, name: str) -> None:
        try:
            store_setting("theme", name)
        except TinyTalkError as error:
            self.notify(str(error), severity="warning")

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        shown = message if len(message) <= _LONGEST_TOAST else message[:_LONGEST_TOAST] + "…"
        if any(toast.message == printable(shown) for toast in self._notifications):
            return
        super().notify(printable(shown), title=title, severity=severity, timeout=timeout, markup=False)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Paste) and isinstance(self.focused, Input):
            try:
                event.text = as_one_line(event.text)
            except TinyTalkError as error:
                self.notify(str(error), severity="warning")
                return
        await super().on_event(event)

    def on_job_failed(self, failure: JobFailed) -> None:
        self.chat.transcript.warn(failure.cause)
        if self.screen is not self.chat:
            self.notify(failure.cause, severity="error", timeout=10)

    def on_announced(self, news: Announced) -> None:
        self.chat.transcript.tell(news.text)

    def on_rang(self, news: Rang) -> None:
        from tinytalk.chat.ringing import HOW_TO_ANSWER

        self.bell()
        self.chat.transcript.remind(f"{news.text}\n{HOW_TO_ANSWER}")
        # The chat may be behind another screen, or scrolled up.
        self.notify(news.text, timeout=15)

    def on_progressed(self, news: Progressed) -> None:
        if news.step is None:
            self.link.steps.pop(news.job, None)
        else:
            self.link.steps[news.job] = news.step
        self.link.progressed.publish(None)

    def on_files_changed(self, _: FilesChanged) -> None:
        self.link.vault_changed.publish(None)
        self.chat.startup.files_changed()

    def on_command_asked(self, command: CommandAsked) -> None:
        self.chat.outbox.command(command.text)

    def copy_to_clipboard(self, text: str) -> None:
        self._clipboard = text
        self._copy(text)

    @job()
    async def _copy(self, text: str) -> None:
        import pyperclip

        def copy() -> bool:
            # pyperclip does not report a clipboard program that ran and failed, so read the text back.
            with suppress(pyperclip.PyperclipException, OSError):
                pyperclip.copy(text)
                return pyperclip.paste().split() == text.split()
            return False

        if await self._clipboard_lane.run(copy):
            self.notify(f"Copied {counted(len(text), 'character')}.", timeout=2)
        else:
            super().copy_to_clipboard(text)
            self.notify(
                "The copy could not be made here, so it was passed to the terminal, which may ignore it. "
                "On Linux, install wl-clipboard or xclip.",
                severity="warning",
                timeout=8,
            )

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is self.chat:
            yield from chat_actions(self.chat)
        yield SystemCommand("Theme", "Choose the colours; the choice is remembered", self.action_change_theme)
        yield SystemCommand("Help", "Every key and command (F1)", self.action_help)
        yield SystemCommand("Quit", "Leave TinyTalk (Ctrl+Q)", self.action_quit)

    def action_help(self) -> None:
        from tinytalk.tui.screens.help import HelpScreen

        if not isinstance(self.screen, HelpScreen):
            self.push_screen(HelpScreen())

    def action_help_quit(self) -> None:
        if not self.chat.outbox.stop():
            self.notify("Ctrl+Q quits.", timeout=3)

    async def action_quit(self) -> None:
        from tinytalk.tui.screens.dialogs import Confirm

        if self.chat.has_unsent_text and not isinstance(self.screen, Confirm):
            self.push_screen(Confirm("You have typed something that is not sent yet.", "quit anyway", self.exit))
        else:
            self.exit()


def run(settings: Settings, *, resume_last: bool = False) -> None:
    # Each frame makes thousands of short-lived objects, and collecting after every 700 is much of its cost.
    gc.set_threshold(20_000)
    app = TinyTalkApp(settings, resume_last=resume_last)
    try:
        app.run()
    finally:
        app.close()
    if app.work_left_behind:
        # A thread that is still inside native code can abort the interpreter as it shuts down.
        atexit.register(os._exit, app.return_code or 0)
    if app.return_code:
        raise SystemExit(app.return_code)
