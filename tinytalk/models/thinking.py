"""Separates the thinking that opens a reasoning model's reply from the reply, as both stream in."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from tinytalk.models.backend import Thought, Words

ONLY_THOUGHT = "The model used the whole reply on thinking, and never began its answer. Raise --max-reply."

_BLOCKS = {"<think>": "</think>", "[THINK]": "[/THINK]", "<|channel>thought": "<channel|>"}
# gpt-oss writes a series of messages, each under a header that names its channel. The final one is the reply.
_SPEAKER, _CHANNEL, _MESSAGE, _END = "<|start|>assistant", "<|channel|>", "<|message|>", "<|end|>"
_HEADER = re.compile(r"(?:<\|start\|>assistant)?<\|channel\|>(\w*).{0,80}?<\|message\|>", re.DOTALL)
_LONGEST_HEADER = 140

SWITCH = re.compile(r"/(?=think|no_think|system_override)")
"""The start of a word that SmolLM3's template obeys, and deletes, wherever it stands in the system message."""
MARKERS = frozenset(
    re.findall(r"<.*?>|\[.*?]", "".join([*_BLOCKS, *_BLOCKS.values(), _SPEAKER, _CHANNEL, _MESSAGE, _END]))
)
"""The control tokens that must be spelled out for thinking to be told from the reply."""


def _open_block(prompt: str) -> str | None:
    """Some templates open the block themselves, at the end of the prompt. Returns what closes it."""
    end = prompt[-40:].rstrip()
    return next((close for opening, close in _BLOCKS.items() if end.endswith(opening)), None)


def way_to_reply(prompt: str) -> str:
    """What must follow the prompt for the next words to be the reply, and not thinking."""
    if close := _open_block(prompt):
        return f"\n{close}\n\n"
    return f"{_CHANNEL}final{_MESSAGE}" if prompt.endswith(_SPEAKER) else ""


class _Place(Enum):
    START = auto()
    AFTER_THINKING = auto()
    REPLY = auto()


class Thinking:
    def __init__(self, prompt: str = "") -> None:
        self._close = _open_block(prompt)
        self._place = _Place.START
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
        return self._close is not None

    def feed(self, piece: str) -> Iterator[Thought | Words]:
        text, self._held = self._held + piece, ""
        if self.preamble is None:
            self._fed += piece
        while text and self._place is not _Place.REPLY:
            if self._close:
                thought, text = self._think(text, self._close)
                if thought:
                    yield Thought(thought)
            else:
                text = self._begin(text)
        if text:
            if self.preamble is None:
                self.preamble = self._fed.removesuffix(text)
            yield Words(text)

    def _think(self, text: str, close: str) -> tuple[str, str]:
        thought, closed, rest = text.partition(close)
        if closed:
            self._close, self._place = None, _Place.AFTER_THINKING
        elif begun := next((n for n in range(len(close), 0, -1) if thought.endswith(close[:n])), 0):
            thought, self._held = thought[:-begun], thought[-begun:]
        return thought, rest

    def _begin(self, text: str) -> str:
        """Find out what the text opens with, or hold it until that can be told. Returns the rest."""
        bare = text.lstrip()
        if header := _HEADER.match(bare):
            if header[1] == "final":
                self._place = _Place.REPLY
            else:
                self._close = _END
            return bare[header.end() :]
        if opening := next((opening for opening in _BLOCKS if bare.startswith(opening)), None):
            self._close = _BLOCKS[opening]
            return bare.removeprefix(opening)
        in_header = bare.startswith((_SPEAKER, _CHANNEL)) and len(bare) < _LONGEST_HEADER
        if in_header or any(opening.startswith(bare) for opening in (*_BLOCKS, _SPEAKER, _CHANNEL)):
            self._held = text if self._place is _Place.START else bare
            return ""
        text = text if self._place is _Place.START else bare
        self._place = _Place.REPLY
        return text

    def flush(self) -> Iterator[Thought | Words]:
        held, self._held = self._held, ""
        if held and not held.lstrip().startswith((_SPEAKER, _CHANNEL)):
            yield Thought(held) if self.unfinished else Words(held)
