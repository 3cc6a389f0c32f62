"""Completion of slash commands, memory ids and paths, in a menu above the input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from textual.content import Content
from textual.widgets import OptionList

from tinytalk.tui.display import MUTED, one_line
from tinytalk.tui.jobs import job
from tinytalk.tui.session_bridge import SessionBridge

if TYPE_CHECKING:
    from tinytalk.domain.memory import Memory

_MOST_IDS = 40
_LONGEST_COMMAND = 1000
_WIDEST_NAME = 34
_PATHS = ("PATH", "FILE")


class _ScreenCommand(NamedTuple):
    action: str
    summary: str


SCREEN_COMMANDS = {
    "/review": _ScreenCommand("review", "Open the review screen, as F3 does."),
    "/theme": _ScreenCommand("app.change_theme", "Choose the colours."),
}
"""For the screens that no command of the session stands for."""


class Completions(OptionList, can_focus=False):
    def __init__(self, link: SessionBridge) -> None:
        super().__init__(markup=False, compact=True)
        self.display = False
        self._link = link
        self._texts: list[str] = []
        self._typed = ""
        self._stepped = False
        self._memories: list[Memory] | None = None

    @property
    def chosen(self) -> str | None:
        return self._texts[self.highlighted or 0] if self.display else None

    def wanted_for(self, text: str) -> bool:
        """Should Enter complete this text? Only a choice made with the arrows, or half of a command's name."""
        if not self.display or text != self._typed:
            return False
        return self._stepped or (" " not in text and f"{text.lower()} " not in self._texts)

    def step(self, rows: int) -> None:
        self._stepped = True
        self.highlighted = ((self.highlighted or 0) + rows) % len(self._texts)

    def close(self) -> None:
        self.display = False
        self._typed, self._memories = "", None

    def follow(self, text: str) -> None:
        if not text.startswith("/") or "\n" in text or len(text) > _LONGEST_COMMAND or self._link.session is None:
            self.close()
            return
        from tinytalk.chat.commands import COMMANDS

        self._typed = text
        name, space, words = text.partition(" ")
        name = name.lower()
        if not space:
            known = {c.name: (f"{c.name} {c.arguments}", c.summary) for c in COMMANDS.values()}
            known |= {command: (command, screen.summary) for command, screen in SCREEN_COMMANDS.items()}
            names = sorted((command for command in known if command.startswith(name)), key=lambda c: c != name)
            self._offer(_in_columns({f"{command} ": known[command] for command in names}))
        elif name in COMMANDS and COMMANDS[name].arguments.strip("[]") in _PATHS:
            from tinytalk.chat.attachments.paths import completions

            self._offer_names(name, words, completions(words.lstrip()))
        elif name == "/detach":
            attached = (file.path.name for file in self._link.session.conversation.attachments.files)
            self._offer_names(name, words, [each for each in attached if each.casefold().startswith(words.casefold())])
        elif name not in COMMANDS or not COMMANDS[name].takes_id:
            self._offer({})
        else:
            self._offer_ids(name, words, _choices(COMMANDS[name].arguments))

    def _offer_ids(self, name: str, words: str, choices: Sequence[str]) -> None:
        """After one of the `choices`, if the command has any."""
        if choices and " " not in words:
            self._offer({f"{name} {word} ": Content(word) for word in choices if word.startswith(words.lower())})
        elif self._memories is None:
            self._offer({})
            self._fetch_memories()
        else:
            if choices:
                choice, _, words = words.partition(" ")
                name = f"{name} {choice}"
            wanted = words.casefold().split()
            found = (m for m in self._memories if all(word in f"{m.id} {m.text}".casefold() for word in wanted))
            rows = _in_columns({f"{name} {m.id}": (m.id, _summary(m)) for m in islice(found, _MOST_IDS)})
            self._offer({} if self._typed.rstrip() in rows else rows)

    @job(latest_only=True)
    async def _fetch_memories(self) -> None:
        from tinytalk.domain.memory import Status

        memories = await self._link.read(lambda session: session.memory.scan())
        if self._typed:
            self._memories = sorted(memories, key=lambda memory: memory.status is Status.SUPERSEDED)
            self.follow(self._typed)

    def _offer_names(self, command: str, typed: str, paths: Sequence[str]) -> None:
        """Each is shown by its last part, since the folder is already in the input."""
        rows = {f"{command} {path}": one_line(path[path.rfind("/", 0, -1) + 1 :]) for path in paths}
        self._offer({} if paths == [typed] else rows)

    def _offer(self, rows: dict[str, Content]) -> None:
        self._texts, self._stepped = list(rows), False
        self.set_options(rows.values())
        self.highlighted = 0 if rows else None
        self.display = bool(rows)


def _choices(arguments: str) -> list[str]:
    """The fixed words that come before the id, as in "new|old|both [ID]"."""
    first = arguments.split()[0]
    return first.split("|") if first.islower() else []


def _summary(memory: Memory) -> str:
    from tinytalk.domain.memory import Status
    from tinytalk.tui.labels import STATUS_WORDS

    return memory.text if memory.status is Status.CURRENT else f"{STATUS_WORDS[memory.status]} · {memory.text}"


def _in_columns(rows: Mapping[str, tuple[str, str]]) -> dict[str, Content]:
    """Each completed text with its name and summary, the summaries in line."""
    width = min(max((one_line(name).cell_length for name, _ in rows.values()), default=0), _WIDEST_NAME)
    return {
        text: Content.assemble(one_line(name).truncate(width, ellipsis=True, pad=True), "  ", one_line(summary, MUTED))
        for text, (name, summary) in rows.items()
    }
