"""Every key and command."""

from collections.abc import Iterable, Iterator

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalScroll
from textual.widgets import Static

from tinytalk.chat.commands import COMMANDS
from tinytalk.tui.display import plain
from tinytalk.tui.screens.full_screen import FullScreen
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.title_bar import TitleBar

_KEYS = {
    "Writing": (
        ("enter", "Send. A message sent while the model is busy waits its turn."),
        ("ctrl+j", "New line"),
        ("up, down", "Earlier messages"),
        ("/, tab", "Complete a command, a path or a memory's id"),
        ("/attach", "Show the model a file; or drop one on an empty input"),
        ("ctrl+g", "Write in $EDITOR"),
        ("esc", "Stop the reply, or take back a queued message"),
        ("ctrl+r", "Retry the last reply"),
        ("ctrl+e", "In an empty input: edit the last message and resend it"),
        ("ctrl+y", "Copy the reply"),
        ("ctrl+s, ctrl+x", "Save or dismiss the offers under a reply; keep the new or the old side of a conflict"),
        ("ctrl+k", "Keep both sides of a conflict"),
    ),
    "Looking back": (
        ("pgup, pgdn", "Scroll"),
        ("shift+tab", "Into the conversation: up and down choose a turn, and the sidebar follows"),
        ("c, b, t, v", "There: copy the reply, copy a code block, unfold the thinking, view all"),
        ("ctrl+t", "Show or hide the sidebar"),
        ("tab", "Into the sidebar: enter opens a source and its seven checks, or unfolds a line"),
        ("f2", "The exact prompt"),
    ),
    "Everything else": (
        ("ctrl+f", "Memories: filter, gather, edit, pin, forget. There, u undoes and ctrl+g edits the soul."),
        ("f5, /about", "People and projects: all that is known of each, and of you"),
        ("ctrl+o", "Conversations: search, resume, rename, export, delete"),
        ("ctrl+n", "New conversation"),
        ("f3, /review", "Review offers, conflicts, proposed memories, changes and likely pairs"),
        ("f4", "Choose the model"),
        ("/theme", "Choose the colours"),
        ("ctrl+p", "Search all of these"),
        ("ctrl+q", "Quit"),
    ),
}


class HelpScreen(FullScreen):
    def compose(self) -> ComposeResult:
        yield TitleBar("Help")
        with VerticalScroll():
            for heading, keys in _KEYS.items():
                yield from _section(heading, keys)
            yield from _section("Commands", ((c.usage, c.summary) for c in COMMANDS.values()))
        yield KeyBar()


def _section(heading: str, entries: Iterable[tuple[str, str]]) -> Iterator[Static | HorizontalGroup]:
    yield Static(plain(heading), classes="heading")
    for keys, effect in entries:
        yield HorizontalGroup(Static(plain(keys), classes="key"), Static(plain(effect), classes="effect"))
