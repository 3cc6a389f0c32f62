"""A slash command, and one call of it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event

from tinytalk.chat.result import Listener, Turn
from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory, Status
from tinytalk.errors import TinyTalkError
from tinytalk.retrieve.memories import lookups
from tinytalk.text import excerpt, quoted

_NAME = re.compile(r"\s*+(/(?:[A-Za-z][\w-]{0,40}|\?))(?::?\s++|\Z)")
_OPTION = re.compile(r"--([A-Za-z][\w-]{0,40})?(?:=|\s++|\Z)")
_VALUE = re.compile(r"""(?:"([^"]*+)"|'([^']*+)'|“([^”]*+)”|(\S++))\s*+""")
_MOST_CANDIDATES = 8


@dataclass(frozen=True)
class Call:
    session: Session
    text: str
    options: Mapping[str, str]
    listen: Listener
    stop: Event | None

    def matching(self, words: str, among: Sequence[Memory] | None = None) -> list[Memory]:
        """Old values are meant only when nothing else matches."""
        found = lookups.find(words, self.session.memory.known() if among is None else among)
        return [memory for memory in found if memory.status is not Status.SUPERSEDED] or found

    def one(self, words: str | None = None, among: Sequence[Memory] | None = None) -> Memory:
        """The memory that an id or some words mean. A command that changes something never guesses."""
        words = self.text if words is None else words
        found = self.matching(words, among)
        if not found:
            raise unmatched(words)
        if len(found) > 1:
            raise ambiguous(words, found)
        return found[0]


def unmatched(words: str) -> TinyTalkError:
    return TinyTalkError(f"No memory matches {quoted(words)}. /memory lists them, with their ids.")


def ambiguous(words: str, found: Sequence[Memory]) -> TinyTalkError:
    lines = [f"  {memory.id}: {excerpt(memory.text)}" for memory in found[:_MOST_CANDIDATES]]
    return TinyTalkError("\n".join([f"{len(found):,} memories match {quoted(words)}. Name one by its id:", *lines]))


@dataclass(frozen=True)
class Command:
    name: str
    arguments: str
    """In square brackets when they may be left out."""
    summary: str
    run: Callable[[Call], Turn]
    takes_id: bool = False
    options: Mapping[str, str | None] = field(default_factory=dict)
    """Each option with the name of its value, or None for a switch."""
    spoken: bool = False
    """It is kept in the transcript and the live window, as a message is."""

    @property
    def usage(self) -> str:
        options = (f"[--{name} {value}]" if value else f"[--{name}]" for name, value in self.options.items())
        return " ".join(filter(None, [self.name, *options, self.arguments]))


def split_command(text: str) -> tuple[str, str] | None:
    found = _NAME.match(text)
    return (found[1].lower(), text[found.end() :].strip()) if found else None


def split_options(command: Command, text: str) -> tuple[dict[str, str], str]:
    """Options come first, so that what follows them stays exactly as it was typed."""
    options, at = dict[str, str](), 0
    while command.options and (option := _OPTION.match(text, at)):
        at, name = option.end(), (option[1] or "").lower()
        if not name:
            return options, text[at:]
        if name not in command.options:
            raise TinyTalkError(f"{command.name} has no option --{name}. Type it like this: {command.usage}")
        value = _VALUE.match(text, at) if command.options[name] else None
        if command.options[name] and value is None:
            raise TinyTalkError(f"--{name} needs a value. Type it like this: {command.usage}")
        options[name], at = (value[value.lastindex or 0], value.end()) if value else ("", at)
    rest = text[at:]
    # A late option is not memory text to be saved more widely than was meant, nor safe to guess at.
    late = next((name for name in command.options if re.search(rf"(?i)\s(?:--|[–—]){name}\b", rest)), None)
    if command.spoken and late:
        raise TinyTalkError(
            f"--{late} has to come before the text, so nothing was saved. Type it like this: {command.usage}. "
            f"If it is part of the text, put -- before the text."
        )
    # A switch may also follow a path, as it can in a shell. Never a memory's words, which may end in anything.
    while not command.spoken and (last := rest.rpartition(" --")[2]) in command.options and " --" in rest:
        if command.options[last]:
            break
        options[last], rest = "", rest.rpartition(" --")[0].rstrip()
    return options, rest
