"""Servers that speak OpenAI's chat completions, and llama-server, which can also count."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from tinytalk.models.backend import Ending, Message, ModelError, ModelInfo, Reading, Thought, Words
from tinytalk.models.markers import starts_of
from tinytalk.models.servers import estimate
from tinytalk.models.servers.endpoint import Endpoint, Json
from tinytalk.models.servers.layout import Layout
from tinytalk.models.servers.served import Served, Tally, as_count, as_json
from tinytalk.models.tools import Tools
from tinytalk.progress import Notice, Report

_LONGEST_TOKEN = 64


def choose_window(asked: int | None, theirs: int | None, server: str, report: Report) -> tuple[int, str]:
    if asked and theirs and asked > theirs:
        report(Notice(f"The window is {theirs:,}, not {asked:,}: the server at {server} takes no more."))
    elif asked:
        return asked, "--window"
    if not theirs:
        raise ModelError(
            f"The server at {server} does not say how many tokens it takes, and a guess could lose the memories. "
            "Give the context length that it was started with as --window TOKENS."
        )
    return theirs, "the server"


class Compatible(Served):
    _path = "v1/chat/completions"

    def __init__(self, endpoint: Endpoint, model: str, info: ModelInfo, think: bool) -> None:
        super().__init__(endpoint, think)
        self._model, self.info = model, info

    def _request(
        self, messages: Sequence[Message], room: int, schema: Json | None, temperature: float, think: bool = False
    ) -> Json:
        body = {
            "model": self._model,
            "messages": as_json(messages),
            "max_tokens": room,
            "temperature": temperature,
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if schema:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        return body

    def _offering(self, body: Json, tools: Tools) -> Json:
        messages = list(body["messages"])
        for call in tools.used:
            messages.append({"role": "assistant", "content": "", "tool_calls": [call.as_json()]})
            messages.append({"role": "tool", "tool_call_id": call.id, "content": call.result})
        return body | {"messages": messages, "tools": tools.offered, "tool_choice": tools.demanded or "auto"}

    def _read(self, line: Json, tally: Tally) -> Iterator[Reading | Thought | Words]:
        if progress := line.get("prompt_progress"):
            tally.cached = progress["cache"]
            yield Reading(progress["processed"] - tally.cached, progress["total"] - tally.cached)
        if usage := line.get("usage"):
            tally.prompt, tally.written = as_count(usage.get("prompt_tokens")), as_count(usage.get("completion_tokens"))
            tally.cached = as_count((usage.get("prompt_tokens_details") or {}).get("cached_tokens")) or tally.cached
        for choice in line.get("choices") or ():
            delta = choice.get("delta") or {}
            if thought := delta.get("reasoning_content") or delta.get("reasoning"):
                yield Thought(thought)
            if words := delta.get("content") or choice.get("text"):
                yield Words(words)
            for number, call in enumerate(delta.get("tool_calls") or ()):
                index, function = call.get("index", number), call.get("function") or {}
                tally.add_to_call(index, call.get("id"), function.get("name"), function.get("arguments") or "")
            if reason := choice.get("finish_reason"):
                tally.ending = Ending.CUT if reason == "length" else Ending.COMPLETE


class LlamaServer(Compatible):
    _keeps_cache = True

    def __init__(self, endpoint: Endpoint, model: str, info: ModelInfo, think: bool) -> None:
        super().__init__(endpoint, model, info, think)
        self._layout = Layout(self._apply_template, info.name)
        self._length = lru_cache(maxsize=256)(self._ask_length)
        self._markers_in = lru_cache(maxsize=256)(self._ask_markers)

    def _apply_template(self, messages: Sequence[Message], think: bool) -> str:
        body = {"model": self._model, "messages": as_json(messages), "chat_template_kwargs": {"enable_thinking": think}}
        return str(self._endpoint.call("apply-template", body)["prompt"])

    def _tokenize(self, text: str, **options: bool) -> list[Json]:
        return list(self._endpoint.call("tokenize", {"model": self._model, "content": text, **options})["tokens"])

    def _hopeless(self, text: str) -> bool:
        """Too long to fit by any count, and a server's tokenizer can crash on a huge text."""
        return len(text) > self.info.window * _LONGEST_TOKEN

    def _ask_length(self, text: str, whole_prompt: bool) -> int:
        return estimate.at_most(text) if self._hopeless(text) else len(self._tokenize(text, add_special=whole_prompt))

    def _ask_markers(self, text: str) -> frozenset[str]:
        """The server does not list its markers, but each is a single token."""
        return frozenset(str(token["piece"]) for token in self._tokenize(text, with_pieces=True))

    def _marker_starts(self, text: str) -> list[int]:
        if self._hopeless(text):
            return super()._marker_starts(text)
        return starts_of(text, lambda shaped: shaped in self._markers_in(text))

    def _count(self, text: str) -> int:
        return self._length(text, False)

    def _page(self, messages: Sequence[Message], think: bool) -> tuple[str, int]:
        text = self._layout.page(messages, think)
        return text, self._length(text, True)

    def _request(
        self, messages: Sequence[Message], room: int, schema: Json | None, temperature: float, think: bool = False
    ) -> Json:
        # Reuse by shifting would keep state that was computed beside forgotten text.
        options = {"return_progress": True, "n_cache_reuse": 0, "chat_template_kwargs": {"enable_thinking": think}}
        return super()._request(messages, room, schema, temperature) | options

    def _plain_request(self, text: str, room: int, temperature: float, alternatives: int = 0) -> tuple[str, Json]:
        body = self._request((), room, None, temperature) | {"prompt": text, "n_probs": alternatives}
        del body["messages"]
        return "v1/completions", body

    def _alternatives(self, line: Json) -> list[str]:
        odds = [
            place
            for choice in line.get("choices") or ()
            for place in (choice.get("logprobs") or {}).get("content") or ()
        ]
        return [option["token"] for place in odds[:1] for option in place["top_logprobs"]]
