"""Separates the <think> block that opens a reasoning model's reply from the reply, as both stream in."""

from collections.abc import Iterator
from enum import Enum, auto

from tinytalk.models.backend import Thought, Words

OPEN, CLOSE = "<think>", "</think>"
ONLY_THOUGHT = "The model used the whole reply on thinking, and never began its answer. Raise --max-reply."


def way_to_reply(prompt: str) -> str:
    """What must follow the prompt for the next words to be the reply, and not thinking."""
    return f"\n{CLOSE}\n\n" if prompt[-20:].rstrip().endswith(OPEN) else ""


class _Place(Enum):
    START = auto()
    THINKING = auto()
    AFTER = auto()
    REPLY = auto()


class Thinking:
    def __init__(self, prompt: str = "") -> None:
        """Some templates open the block themselves, at the end of the prompt."""
        self._place = _Place.THINKING if prompt[-20:].rstrip().endswith(OPEN) else _Place.START
        self._held = self._fed = ""
        self.preamble: str | None = None
        """All that came before the reply's first word, once that has come."""

    @classmethod
    def over(cls) -> "Thinking":
        """For a reply that has already begun."""
        thinking = cls()
        thinking._place = _Place.REPLY
        return thinking

    @property
    def unfinished(self) -> bool:
        return self._place is _Place.THINKING

    def feed(self, piece: str) -> Iterator[Thought | Words]:
        text, self._held = self._held + piece, ""
        if self.preamble is None:
            self._fed += piece
        if self._place is _Place.START:
            if text.lstrip().startswith(OPEN):
                self._place, text = _Place.THINKING, text.lstrip().removeprefix(OPEN)
            elif OPEN.startswith(text.lstrip()):
                self._held = text
                return
            else:
                self._place = _Place.REPLY
        if self._place is _Place.THINKING:
            thought, closed, text = text.partition(CLOSE)
            if closed:
                self._place = _Place.AFTER
            elif begun := next((n for n in range(len(CLOSE), 0, -1) if thought.endswith(CLOSE[:n])), 0):
                thought, self._held = thought[:-begun], thought[-begun:]
            if thought:
                yield Thought(thought)
        if self._place is _Place.AFTER and (text := text.lstrip()):
            self._place = _Place.REPLY
        if text:
            if self.preamble is None:
                self.preamble = self._fed.removesuffix(text)
            yield Words(text)

    def flush(self) -> Iterator[Thought | Words]:
        if self._held:
            yield Thought(self._held) if self.unfinished else Words(self._held)
        self._held = ""
