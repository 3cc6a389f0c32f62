"""Ollama, through its own API: only there can the window be set, and the cutting of a long prompt be forbidden."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from tinytalk.models.backend import Ending, Message, ModelError, ModelInfo, Prompt, Reading, Role, Thought, Words
from tinytalk.models.llama import machine
from tinytalk.models.llama.worker_client import Load, WorkerClient
from tinytalk.models.servers import estimate, vocabulary
from tinytalk.models.servers.endpoint import Declined, Endpoint, Json
from tinytalk.models.servers.layout import Layout
from tinytalk.models.servers.openai import choose_window
from tinytalk.models.servers.served import Served, Tally, as_count, as_json
from tinytalk.models.tools import Tools
from tinytalk.progress import Notice, Report

_CLOUD_TAG = re.compile(r":(.*-)?cloud$", re.IGNORECASE)
_OWN_WINDOW = re.compile(r"^num_ctx\s+(\d+)", re.MULTILINE)


class _CannotCount(ModelError):
    """Ollama does not show its page or its vocabulary, which leaves an estimate."""


class Ollama(Served):
    _path = "api/chat"
    _keeps_cache = True

    def __init__(self, endpoint: Endpoint, model: str, window: int | None, think: bool, report: Report) -> None:
        super().__init__(endpoint, think)
        self._model = model
        self._vocabulary: WorkerClient | None = None
        shown = self._ask("api/show", {"model": model, "verbose": True})
        metadata = shown.get("model_info") or {}
        cloud = _cloud_host(model, shown)

        trained = as_count(metadata.get(f"{metadata.get('general.architecture')}.context_length"))
        self._window, source = choose_window(window, trained, endpoint.name, report)
        if source != "--window":
            own = _OWN_WINDOW.search(shown.get("parameters") or "")
            self._window = min(self._window, window or (int(own[1]) if own else machine.USUAL_WINDOW))
            source = "the model's metadata" if self._window == trained else f"capped, from {trained:,}"

        self._layout = Layout(self._render_only, model)
        if not cloud:
            try:
                self._layout.page([Message(Role.SYSTEM, ""), Message(Role.USER, "")], think)
                self._vocabulary = self._load_vocabulary(metadata, report)
            except _CannotCount as cause:
                report(Notice(f"Tokens for {model} are estimated, not counted: {cause}"))
        self.info = ModelInfo(
            name=f"ollama:{model}",
            window=self._window,
            window_source=source,
            counting="the model's vocabulary" if self._vocabulary else estimate.COUNTING,
            remote_host=cloud or endpoint.remote_host,
            continues=self._vocabulary is not None,
            calls_tools="tools" in (shown.get("capabilities") or ()),
        )

    def _ask(self, path: str, body: Json) -> Json:
        try:
            return self._endpoint.call(path, body)
        except Declined as refusal:
            if refusal.status != 404:
                raise
            have = ", ".join(entry["name"] for entry in self._endpoint.call("api/tags").get("models") or ())
            raise ModelError(
                f"Ollama at {self._endpoint.name} has no model {self._model}. Fetch it with "
                f"`ollama pull {self._model}`" + (f", or use one that it has: {have}." if have else ".")
            ) from None

    def _load_vocabulary(self, metadata: Json, report: Report) -> WorkerClient:
        if not metadata.get("tokenizer.ggml.tokens"):
            raise _CannotCount("Ollama does not give its vocabulary.")
        try:
            return WorkerClient(
                f"the tokenizer of {self._model}",
                Load(path=str(vocabulary.as_gguf(metadata, report)), vocabulary_only=True),
            )
        except ModelError as error:
            raise _CannotCount(str(error)) from None

    def _render_only(self, messages: Sequence[Message], think: bool) -> str:
        answer = self._ask(
            self._path, self._request(messages, 1, None, 0, think) | {"stream": False, "_debug_render_only": True}
        )
        if "_debug_info" not in answer:
            raise _CannotCount("this Ollama does not show the prompt that it builds. Update it.")
        return str(answer["_debug_info"]["rendered_template"])

    def _marker_starts(self, text: str) -> list[int]:
        return self._vocabulary.markers.starts(text) if self._vocabulary else super()._marker_starts(text)

    def _count(self, text: str) -> int:
        return len(self._vocabulary.tokenize(text)) if self._vocabulary else super()._count(text)

    def _page(self, messages: Sequence[Message], think: bool) -> tuple[str, int]:
        if not self._vocabulary:
            return super()._page(messages, think)
        text = self._layout.page(messages, think)
        return text, self._count(text) + self._vocabulary.facts["add_bos"]

    def _expected(self, prompt: Prompt) -> tuple[int, int]:
        if not self._vocabulary:
            return super()._expected(prompt)
        tokens, facts = prompt.tokens, self._vocabulary.facts
        # Where the page has an opening token of its own, Ollama before 0.30 adds a second, and later ones do not.
        doubled = bool(facts["add_bos"] and facts["bos"] and prompt.text.startswith(facts["bos"]))
        return tokens - doubled, tokens

    def _request(
        self, messages: Sequence[Message], room: int, schema: Json | None, temperature: float, think: bool = False
    ) -> Json:
        # Ollama lets a model think unless told not to, and refuses to be told that one which cannot should.
        return {
            "model": self._model,
            "messages": as_json(messages),
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": self._window, "num_predict": room, "temperature": temperature},
            **({"format": schema} if schema else {}),
            **({} if think else {"think": False}),
        }

    def _offering(self, body: Json, tools: Tools) -> Json:
        if tools.demanded:
            raise ModelError("Ollama cannot be made to call a tool. Send the request without tool_choice.")
        messages = list(body["messages"])
        for call in tools.used:
            function = {"name": call.name, "arguments": _as_object(call.arguments)}
            messages.append({"role": "assistant", "content": "", "tool_calls": [{"function": function}]})
            messages.append({"role": "tool", "tool_name": call.name, "content": call.result})
        return body | {"messages": messages, "tools": tools.offered}

    def _plain_request(self, text: str, room: int, temperature: float, alternatives: int = 0) -> tuple[str, Json]:
        body = self._request((), room, None, temperature) | {"prompt": text, "raw": True}
        del body["messages"]
        return "api/generate", body | ({"logprobs": True, "top_logprobs": alternatives} if alternatives else {})

    def _alternatives(self, line: Json) -> list[str]:
        return [option["token"] for place in (line.get("logprobs") or ())[:1] for option in place["top_logprobs"]]

    def _read(self, line: Json, tally: Tally) -> Iterator[Reading | Thought | Words]:
        message = line.get("message") or {}
        if message.get("thinking"):
            yield Thought(message["thinking"])
        if words := message.get("content") or line.get("response"):
            yield Words(words)
        for call in message.get("tool_calls") or ():
            arguments = json.dumps(call["function"].get("arguments") or {}, ensure_ascii=False)
            tally.add_to_call(len(tally.calls), call.get("id"), call["function"]["name"], arguments)
        if line.get("done"):
            tally.ending = Ending.CUT if line.get("done_reason") == "length" else Ending.COMPLETE
            tally.prompt, tally.written = as_count(line.get("prompt_eval_count")), as_count(line.get("eval_count"))

    def close(self) -> None:
        super().close()
        if self._vocabulary:
            self._vocabulary.close()


def _as_object(arguments: str) -> Json:
    """Ollama takes nothing else, and a model may have written anything."""
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(arguments), dict):
            return found
    return {}


def _cloud_host(model: str, shown: Json) -> str | None:
    if remote := shown.get("remote_host"):
        return str(urlsplit(remote).hostname or remote)
    return "ollama.com" if _CLOUD_TAG.search(model) else None
