"""What every server's model does alike: guard the text, stream the reply, and check that the whole prompt arrived."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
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
from tinytalk.models.continuing import NO_ROOM_TO_GO_ON
from tinytalk.models.markers import starts_of, wedged
from tinytalk.models.servers import estimate
from tinytalk.models.servers.continuation import Pieces, go_on
from tinytalk.models.servers.endpoint import Declined, Endpoint, Json, Stream
from tinytalk.models.thinking import ONLY_THOUGHT, SWITCH, Thinking, way_to_reply
from tinytalk.models.tools import NO_TOOLS, Call, Tools

# A server takes text, not tokens, so only a character inside a marker can keep it from being one.
_ZERO_WIDTH_SPACE = "\u200b"
_ANY_MESSAGE = Message(Role.USER, ".")
_ALTERNATIVES = 20
# The token that is chosen for the server, and one that its tokenizer may split there.
_TOKENS_AT_A_SEAM = 2


@dataclass
class Tally:
    """What the server has said about a reply so far."""

    ending: Ending | None = None
    prompt: int | None = None
    cached: int = 0
    written: int | None = None
    calls: dict[int, Call] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def add_to_call(self, index: int, id: str | None, name: str | None, arguments: str) -> None:
        """A call may come in pieces, and without an id."""
        call = self.calls.get(index) or Call(id or f"call_{secrets.token_hex(8)}", "", "")
        self.calls[index] = replace(call, name=name or call.name, arguments=call.arguments + arguments)


class Served(ABC):
    """As it stands, this counts by estimate. A server that can do better overrides the three steps that count."""

    info: ModelInfo
    _path: str
    _keeps_cache = False

    def __init__(self, endpoint: Endpoint, think: bool) -> None:
        self._endpoint, self._think = endpoint, think
        self._ahead: tuple[tuple[Message, ...], Stream] | None = None
        self._room, self._tokens_in_flight = Condition(), 0

    @abstractmethod
    def _request(
        self, messages: Sequence[Message], room: int, schema: Json | None, temperature: float, think: bool = False
    ) -> Json: ...

    @abstractmethod
    def _read(self, line: Json, tally: Tally) -> Iterator[Reading | Thought | Words]: ...

    @abstractmethod
    def _offering(self, body: Json, tools: Tools) -> Json:
        """The request with these tools, and with the calls so far after its messages."""

    def _plain_request(self, text: str, room: int, temperature: float, alternatives: int = 0) -> tuple[str, Json]:
        """The route and the request that go on from a text, with no template. Needed where `info.continues`."""
        raise NotImplementedError

    def _alternatives(self, line: Json) -> list[str]:
        """The likeliest tokens that a line of the answer to such a request names, best first."""
        return []

    def _marker_starts(self, text: str) -> list[int]:
        return starts_of(text, estimate.is_marker)

    def _count(self, text: str) -> int:
        return estimate.at_most(text)

    def _page(self, messages: Sequence[Message], think: bool) -> tuple[str, int]:
        return estimate.page(messages)

    def _guard(self, text: str) -> str:
        text = well_formed(text)
        return wedged(text, self._marker_starts(text), _ZERO_WIDTH_SPACE)

    def _guarded(self, messages: Sequence[Message]) -> list[Message]:
        """Servers skip or reject an empty message, such as a reply that was stopped before its first word."""
        messages = [
            replace(m, text=SWITCH.sub(f"/{_ZERO_WIDTH_SPACE}", m.text)) if m.role is Role.SYSTEM else m
            for m in messages
        ]
        return [replace(m, text=self._guard(m.text) if m.text.strip() else "…") for m in messages]

    def count(self, text: str) -> int:
        with self._understood():
            return self._count(self._guard(text))

    def render(self, messages: Sequence[Message], *, brief: bool = False) -> Prompt:
        think = self._think and not brief
        with self._understood():
            return Prompt(tuple(messages), *self._page(self._guarded(messages), think), think)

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
        check_fit(prompt.tokens, max_tokens, self.info)
        if continued := bool(opening or forbidden):
            check_continuation(self.info, with_schema=schema is not None)
        stop, temperature = stop or Event(), USUAL_TEMPERATURE if temperature is None else temperature
        tally, thinking, pieces, last = Tally(), Thinking.over() if opening else Thinking(), 0, None
        with self._understood(), self._admitted(prompt.tokens + max_tokens):
            self._settle_ahead(prompt.messages[:-1], stop)
            if continued:
                given = way_to_reply(prompt.text) + self._guard(opening)
                least, most = self._expected(prompt)
                most += self._count(given) + _TOKENS_AT_A_SEAM
                room = min(max_tokens, self.info.window - most)
                if room < 1:
                    raise ModelError(NO_ROOM_TO_GO_ON)
                events = self._continue(prompt.text + given, forbidden, room, temperature, tally, stop)
            else:
                body = self._request(
                    self._guarded(prompt.messages), max_tokens, dict(schema or {}), temperature, prompt.thinks
                )
                least, most = self._expected(prompt)
                events = self._reply(prompt, body, tally, stop)
            least = estimate.at_least(prompt.messages) if prompt.tools else least
            with closing(events):
                for event in events:
                    pieces += not isinstance(event, Reading)
                    for last in thinking.feed(event.text) if isinstance(event, Words) else [event]:
                        yield last
        yield from thinking.flush()
        if not tally.ending and not stop.is_set():
            raise self._endpoint.lost("the reply broke off")
        if tally.ending is Ending.COMPLETE:
            yield from tally.calls.values()
        warnings = self._warnings(tally, least, most, stopped=stop.is_set(), in_thought=isinstance(last, Thought))
        evaluated = (tally.prompt or prompt.tokens) - tally.cached
        yield Finished(tally.ending or Ending.STOPPED, evaluated, tally.written or pieces, warnings)

    def _warnings(self, tally: Tally, least: int, most: int, *, stopped: bool, in_thought: bool) -> tuple[str, ...]:
        miscounted = [] if stopped and tally.prompt is None else self._compare(least, most, tally)
        only_thought = [ONLY_THOUGHT] if tally.ending is Ending.CUT and in_thought else []
        return (*tally.warnings, *miscounted, *only_thought)

    def _reply(self, prompt: Prompt, body: Json, tally: Tally, stop: Event) -> Pieces:
        """Most servers do not say whether they take tools, so one that refuses them is asked again without."""
        if tools := prompt.tools:
            *earlier, last = prompt.messages
            asked = self._guarded([*earlier, replace(last, text=last.text.removesuffix(tools.results()))])
            tools = replace(tools, used=tuple(replace(call, result=self._guard(call.result)) for call in tools.used))
            offering = self._offering(body | {"messages": as_json(asked)}, tools)
            try:
                yield from self._stream(self._path, offering, tally, stop)
                return
            except Declined as refusal:
                # Under 200, a reply has begun.
                if tools.demanded or refusal.status == 200:
                    raise
                tally.warnings.append(f"{NO_TOOLS}. {refusal}")
        yield from self._stream(self._path, body, tally, stop)

    def _stream(self, path: str, body: Json, tally: Tally, stop: Event) -> Pieces:
        with closing(Stream(self._endpoint, path, body)) as stream:
            for line in stream.until(stop):
                yield from self._read(line, tally)

    def _continue(
        self, text: str, forbidden: Sequence[str], room: int, temperature: float, tally: Tally, stop: Event
    ) -> Pieces:
        def likely_after(text: str) -> list[str]:
            path, body = self._plain_request(text, 1, 0, alternatives=_ALTERNATIVES)
            with closing(Stream(self._endpoint, path, body)) as stream:
                tokens = [token for line in stream.until(stop) for token in self._alternatives(line)]
            return ["" if self._marker_starts(token) else token for token in tokens]

        def write_after(text: str) -> Pieces:
            tally.ending = None
            return self._stream(*self._plain_request(text, room, temperature), tally, stop)

        return go_on(text, forbidden, likely_after, write_after)

    def _expected(self, prompt: Prompt) -> tuple[int, int]:
        """The fewest and the most tokens that the server may say it read for this prompt."""
        exact = self.info.counting != estimate.COUNTING
        return prompt.tokens if exact else estimate.at_least(prompt.messages), prompt.tokens

    def _compare(self, least: int, most: int, tally: Tally) -> list[str]:
        if tally.prompt is None:
            return ["The server did not say how much of the prompt it read, so a cut would go unnoticed."]
        if tally.prompt < least:
            return [
                f"THE MEMORIES MAY NOT HAVE ARRIVED: {'at least ' * (least < most)}{least:,} tokens were sent, and the "
                f"server read {tally.prompt:,}. It may have cut the prompt. Set --window to what it really has."
            ]
        if tally.prompt > most:
            return [f"The server read {tally.prompt:,} tokens where {most:,} were counted: the budget is low."]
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
                body = self._request(self._guarded([*messages, _ANY_MESSAGE]), 1, None, 0, self._think)
                self._ahead = tuple(messages), Stream(self._endpoint, self._path, body)

    def _settle_ahead(self, opening: tuple[Message, ...] | None, stop: Event) -> None:
        """Let it finish only when it is reading what the real prompt needs read first anyway."""
        ahead, self._ahead = self._ahead, None
        if ahead:
            messages, stream = ahead
            with suppress(ModelError):
                for _ in stream.until(stop) if messages == opening else ():
                    pass
            stream.close()

    def forget(self) -> None:
        """A server reuses only a prompt's unchanged opening, so nothing that was read after the old text is used."""
        self._settle_ahead(None, Event())

    def close(self) -> None:
        self.forget()
        self._endpoint.close()


def as_json(messages: Sequence[Message]) -> list[Json]:
    return [{"role": message.role.value, "content": message.text} for message in messages]


def as_count(value: object) -> int | None:
    """Some servers send a number as a string, or with a decimal point."""
    with suppress(ValueError, OverflowError):
        return max(0, int(float(str(value)))) or None
    return None
