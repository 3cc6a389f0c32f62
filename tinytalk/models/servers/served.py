"""What every server's model does alike: guard the text, stream the reply, and check that the whole prompt arrived."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from threading import Condition, Event
from typing import Any

from tinytalk.models.backend import (
    USUAL_TEMPERATURE,
    Ending,
    Finished,
    Message,
    ModelError,
    ModelInfo,
    Prompt,
    Reading,
    Role,
    Thought,
    Words,
    check_continuation,
    check_fit,
    well_formed,
)
from tinytalk.models.markers import starts_of, wedged
from tinytalk.models.servers import estimate
from tinytalk.models.servers.endpoint import Endpoint, Json, Stream
from tinytalk.models.thinking import ONLY_THOUGHT, Thinking

# A server takes text, not tokens, so only a character inside a marker can keep it from being one.
_ZERO_WIDTH_SPACE = "\u200b"
_ANY_MESSAGE = Message(Role.USER, ".")


@dataclass
class Tally:
    """What the server has said about a reply so far."""

    ending: Ending | None = None
    prompt: int | None = None
    cached: int = 0
    written: int | None = None


class Served(ABC):
    """As it stands, this counts by estimate. A server that can do better overrides the three steps that count."""

    info: ModelInfo
    _path: str
    _keeps_cache = False

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._ahead: tuple[tuple[Message, ...], Stream] | None = None
        self._room, self._tokens_in_flight = Condition(), 0

    @abstractmethod
    def _request(self, messages: Sequence[Message], room: int, schema: Json | None, temperature: float) -> Json: ...

    @abstractmethod
    def _read(self, line: Json, tally: Tally) -> Iterator[Reading | Thought | Words]: ...

    def _marker_starts(self, text: str) -> list[int]:
        return starts_of(text, estimate.is_marker)

    def _count(self, text: str) -> int:
        return estimate.at_most(text)

    def _page(self, messages: Sequence[Message]) -> tuple[str, int]:
        return estimate.page(messages)

    def _guard(self, text: str) -> str:
        text = well_formed(text)
        return wedged(text, self._marker_starts(text), _ZERO_WIDTH_SPACE)

    def _guarded(self, messages: Sequence[Message]) -> list[Message]:
        """Servers skip or reject an empty message, such as a reply that was stopped before its first word."""
        return [replace(m, text=self._guard(m.text) if m.text.strip() else "…") for m in messages]

    def count(self, text: str) -> int:
        with self._understood():
            return self._count(self._guard(text))

    def render(self, messages: Sequence[Message]) -> Prompt:
        with self._understood():
            return Prompt(tuple(messages), *self._page(self._guarded(messages)))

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
    ) -> Iterator[Reading | Thought | Words | Finished]:
        check_fit(prompt.tokens, max_tokens, self.info)
        if opening or forbidden:
            check_continuation(self.info, with_schema=schema is not None)
        stop, temperature = stop or Event(), USUAL_TEMPERATURE if temperature is None else temperature
        tally, thinking, pieces, last = Tally(), Thinking(), 0, None
        with self._understood(), self._admitted(prompt.tokens + max_tokens):
            body = self._request(self._guarded(prompt.messages), max_tokens, dict(schema or {}), temperature)
            self._settle_ahead(prompt.messages[:-1], stop)
            stream = Stream(self._endpoint, self._path, body)
            try:
                for line in stream.until(stop):
                    for event in self._read(line, tally):
                        pieces += not isinstance(event, Reading)
                        for last in thinking.feed(event.text) if isinstance(event, Words) else [event]:
                            yield last
            finally:
                stream.drop()
        yield from thinking.flush()
        if not tally.ending and not stop.is_set():
            raise self._endpoint.lost("the reply broke off")
        warnings = [] if stop.is_set() and tally.prompt is None else self._compare(prompt, tally)
        if tally.ending is Ending.CUT and isinstance(last, Thought):
            warnings.append(ONLY_THOUGHT)
        evaluated = (tally.prompt or prompt.tokens) - tally.cached
        yield Finished(tally.ending or Ending.STOPPED, evaluated, tally.written or pieces, tuple(warnings))

    def _compare(self, prompt: Prompt, tally: Tally) -> list[str]:
        if tally.prompt is None:
            return ["The server did not say how much of the prompt it read, so a cut would go unnoticed."]
        exact = self.info.counting != estimate.COUNTING
        sent = prompt.tokens if exact else estimate.at_least(prompt.messages)
        if tally.prompt < sent:
            return [
                f"THE MEMORIES MAY NOT HAVE ARRIVED: {'' if exact else 'at least '}{sent:,} tokens were sent, and the "
                f"server read {tally.prompt:,}. It may have cut the prompt. Set --window to what it really has."
            ]
        if tally.prompt > prompt.tokens:
            return [f"The server read {tally.prompt:,} tokens where {prompt.tokens:,} were counted: the budget is low."]
        return []

    @contextmanager
    def _understood(self) -> Iterator[None]:
        try:
            yield
        except (LookupError, TypeError, AttributeError):
            raise self._endpoint.strange() from None

    @contextmanager
    def _admitted(self, tokens: int) -> Iterator[None]:
        """A server's slots may share one cache of a single window, and it fails the replies that overfill it."""
        with self._room:
            self._room.wait_for(lambda: self._tokens_in_flight + tokens <= self.info.window)
            self._tokens_in_flight += tokens
        try:
            yield
        finally:
            with self._room:
                self._tokens_in_flight -= tokens
                self._room.notify_all()

    def read_ahead(self, messages: Sequence[Message]) -> None:
        """Asks for one token, so that the server's cache holds the next prompt's opening."""
        if (ahead := self._ahead) and ahead[0] == tuple(messages):
            return
        self._settle_ahead(None, Event())
        if self._keeps_cache and not self.info.remote_host and not self._tokens_in_flight:
            with suppress(ModelError), self._understood():
                self.render([*messages, _ANY_MESSAGE])
                body = self._request(self._guarded([*messages, _ANY_MESSAGE]), 1, None, 0)
                self._ahead = tuple(messages), Stream(self._endpoint, self._path, body)

    def _settle_ahead(self, opening: tuple[Message, ...] | None, stop: Event) -> None:
        """Let it finish only when it is reading what the real prompt needs read first anyway."""
        ahead, self._ahead = self._ahead, None
        if ahead:
            messages, stream = ahead
            with suppress(ModelError):
                for _ in stream.until(stop) if messages == opening else ():
                    pass
            stream.drop()

    def forget(self) -> None:
        """A server reuses only a prompt's unchanged opening, so nothing that was read after the old text is used."""
        self._settle_ahead(None, Event())

    def close(self) -> None:
        self.forget()
        self._endpoint.close()


def as_json(messages: Sequence[Message]) -> list[Json]:
    return [{"role": message.role.value, "content": message.text} for message in messages]
