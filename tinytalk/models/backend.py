"""What the rest of TinyTalk needs from a chat model and from an embedder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from tinytalk.errors import TinyTalkError
from tinytalk.models.tools import Call, Tools

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


USUAL_TEMPERATURE = 0.6


class ModelError(TinyTalkError):
    """A model could not be fetched, loaded or reached, or was lost in mid-reply."""


def well_formed(text: str) -> str:
    """JSON and file names can carry half of a surrogate pair, which no tokenizer takes."""
    return text.encode(errors="replace").decode()


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"


@dataclass(frozen=True)
class Message:
    role: Role
    text: str


@dataclass(frozen=True)
class Prompt:
    """Messages in the model's own template: the exact text that it receives, and its length in tokens."""

    messages: tuple[Message, ...]
    text: str
    tokens: int
    thinks: bool = False
    """Whether the model is left free to think before it answers."""
    tools: Tools | None = None
    """Counted in `tokens`. The last message ends with their results."""


@dataclass(frozen=True, kw_only=True)
class ModelInfo:
    name: str
    window: int
    window_source: str
    """Where the window came from, in a few words: "the model's metadata", "--window"."""
    counting: str
    """How tokens are counted, in a few words: "the model's tokenizer", "a pessimistic estimate"."""
    slots: int = 1
    """How many replies it can write at once."""
    substitution: str | None = None
    """Which default this model stands in for, and why."""
    remote_host: str | None = None
    """Set when prompts leave this machine."""
    continues: bool = False
    """Whether `generate` takes `opening` and `forbidden`."""
    calls_tools: bool = False


def check_fit(prompt_tokens: int, max_tokens: int, info: ModelInfo) -> None:
    """Libraries and servers would cut the prompt or the reply without a word."""
    if max_tokens < 1 or prompt_tokens < 1:
        raise ModelError("A reply needs a prompt, and room for at least one token.")
    if prompt_tokens + max_tokens > info.window:
        raise ModelError(
            f"A prompt of {prompt_tokens:,} tokens and a reply of {max_tokens:,} do not fit the window of "
            f"{info.window:,} that {info.name} has. Raise --window, or lower --max-reply."
        )


def check_continuation(info: ModelInfo, *, with_schema: bool) -> None:
    if not info.continues:
        raise ModelError(f"{info.name} cannot go on from the middle of a reply.")
    if with_schema:
        raise ModelError("A reply that is held to a JSON schema cannot go on from the middle.")


@dataclass(frozen=True)
class Reading:
    """The model has read `done` of the `total` tokens that were not in its cache."""

    done: int
    total: int


@dataclass(frozen=True)
class Thought:
    """A piece of a reasoning model's thinking, which is no part of the reply."""

    text: str


@dataclass(frozen=True)
class Words:
    """A piece of the reply."""

    text: str


class Ending(StrEnum):
    COMPLETE = "complete"
    CUT = "cut"
    STOPPED = "stopped"
    FAILED = "failed"


@dataclass(frozen=True)
class Finished:
    ending: Ending
    evaluated_tokens: int
    """Prompt tokens that had to be read for this reply."""
    written_tokens: int
    warnings: tuple[str, ...] = ()


class ChatModel(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    def count(self, text: str) -> int:
        """Tokens in a piece of plain text."""

    def render(self, messages: Sequence[Message], *, brief: bool = False) -> Prompt:
        """The prompt that asks for the next reply. Template markers inside a message stay plain text.

        A `brief` job, such as a summary, gets no thinking even where the person has turned that on.
        """

    def generate(
        self,
        prompt: Prompt,
        max_tokens: int,
        *,
        stop: Event | None = None,
        schema: Mapping[str, Any] | None = None,
        temperature: float | None = None,
        opening: str = "",
        forbidden: Sequence[str] = (),
    ) -> Iterator[Reading | Thought | Words | Call | Finished]:
        """Stream a reply that ends with `Finished`, or raise `ModelError`. `schema` holds it to a JSON schema.

        Where `info.continues`, the reply goes on from `opening`, which is not yielded again and not counted in
        `max_tokens`, and what comes next starts with none of `forbidden`, ignoring case and leading space.
        Closing the iterator stops the model.
        """

    def read_ahead(self, messages: Sequence[Message]) -> None:
        """Start reading what the next prompt will open with. Returns at once, and gives way to any other call."""

    def forget(self) -> None:
        """Drop everything cached, because some of it may no longer be shown to the model."""

    def close(self) -> None: ...


@runtime_checkable
class OwnsCache(Protocol):
    """A model whose cache is in this application's hands. What reads ahead gives way to any other call."""

    def read_start(self, messages: Sequence[Message]) -> None:
        """As `read_ahead`, where the last of the messages is the start of the next one."""

    def read_draft(self, prompt: Prompt, typed: str) -> None:
        """Start reading the prompt for a draft. Only what the real one starts with, token for token, is used."""

    def start_from(self, file: Path) -> None:
        """From now on, take from this saved cache whatever a prompt starts with, for as long as the file is there."""

    def save_cache(self, file: Path, stamp: str, messages: Sequence[Message]) -> None:
        """Save what the cache holds of these messages and nothing else, in a file that only this account can read.

        Nothing is saved unless the model has replied since it last forgot.
        """


@runtime_checkable
class Weighs(Protocol):
    def chance_of_no(self, prompt: Prompt, stop: Event | None = None) -> float:
        """That the reply opens with "No" rather than "Yes". It is 0 if that was stopped."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Identifies the weights: vectors made under another name cannot be compared with these."""

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row for each text, of unit length, or zero when the model knows none of its words."""
