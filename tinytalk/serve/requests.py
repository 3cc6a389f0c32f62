"""The body of a chat completion, read into a `ClientRequest` or refused with the field at fault."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tinytalk.chat.clients.request import ClientRequest
from tinytalk.chat.turn import LONGEST_MESSAGE
from tinytalk.models.tools import Call, Tools
from tinytalk.prompt.page import Exchange
from tinytalk.serve.errors import ApiError
from tinytalk.text import excerpt, quoted

MODEL = "tinytalk"

# Without these the answer would be of another kind than the client expects, so they are refused.
_REFUSED: dict[str, tuple[object, ...]] = {
    "function_call": ("none", "auto"),
    "n": (1,),
    "logprobs": (False,),
    "top_logprobs": (0,),
    "audio": (),
    "modalities": (["text"],),
    "web_search_options": (),
}
_AT_REST = {"top_p": 1, "frequency_penalty": 0, "presence_penalty": 0, "logit_bias": {}, "functions": []}
_BOOKKEEPING = frozenset(
    ("user", "store", "metadata", "service_tier", "safety_identifier", "prompt_cache_key", "parallel_tool_calls")
)
_FIELD = re.compile(r"(?!str$)\w+")
_MOST_NAMED = 8
_NOTHING_SAID = "…"
_UNSEEN = "(A picture or a file stood here, which you cannot see.)"
_Count = Annotated[int, Field(ge=1)]
_StopWords = Annotated[str, Field(min_length=1, max_length=200)]


class _Shape(BaseModel):
    model_config = ConfigDict(extra="allow", strict=True)


class _ContentPart(_Shape):
    type: str
    text: str = ""


class _Function(_Shape):
    name: str
    arguments: str = "{}"


class _SentCall(_Shape):
    id: str
    function: _Function


class _SentMessage(_Shape):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_ContentPart] | None = None
    tool_calls: list[_SentCall] | None = None
    tool_call_id: str | None = None


class _StreamOptions(_Shape):
    include_usage: bool | None = None


class _NamedSchema(_Shape):
    shape: dict[str, Any] = Field(default={"type": "object"}, alias="schema")


class _ResponseFormat(_Shape):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _NamedSchema = _NamedSchema()


class _Body(_Shape):
    model: str
    messages: Annotated[list[_SentMessage], Field(min_length=1, fail_fast=True)]
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    max_tokens: _Count | None = None
    max_completion_tokens: _Count | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    stop: _StopWords | Annotated[list[_StopWords], Field(max_length=32)] | None = None
    response_format: _ResponseFormat | None = None
    tools: list[dict[str, Any]] | None = None
    tool_choice: Literal["none", "auto", "required"] | dict[str, Any] | None = None


@dataclass(frozen=True)
class Order:
    request: ClientRequest
    stream: bool
    usage_in_stream: bool


def check_model(name: str) -> None:
    if name != MODEL:
        raise ApiError(404, "model_not_found", f"There is no model {quoted(name)}. Ask for {MODEL}.", "model")


def _unheeded(body: _Body) -> list[str]:
    """What the request holds that will have no effect. What cannot be passed over is refused."""
    extra = {name: value for name, value in (body.model_extra or {}).items() if value is not None}
    for name, harmless in _REFUSED.items():
        if name in extra and extra.pop(name) not in harmless:
            raise ApiError(
                400, "unsupported_parameter", f"TinyTalk does not support {name}. Send the request without.", name
            )
    settings = [excerpt(name, 40) for name in extra if name not in _BOOKKEEPING and _AT_REST.get(name) != extra[name]]
    return ["pictures, audio or files", *settings] if any(map(_other_than_text, body.messages)) else settings


def read_order(content: bytes) -> Order:
    try:
        body = _Body.model_validate_json(content)
    except ValidationError as invalid:
        # Of the kinds that a field may be, the one that the value came nearest to has the longest path.
        first = max(invalid.errors(include_input=False), key=lambda error: len(error["loc"]))
        param = ".".join(step for step in map(str, first["loc"]) if _FIELD.fullmatch(step))
        raise ApiError(400, "invalid_request", f"{param or 'The body'}: {first['msg']}.", param or None) from None
    check_model(body.model)
    unheeded = _unheeded(body)
    instructions, history, message = _conversation(body.messages)
    wanted = body.response_format
    request = ClientRequest(
        message=message,
        history=history,
        instructions=instructions,
        max_reply=body.max_completion_tokens or body.max_tokens,
        temperature=body.temperature,
        schema=wanted.json_schema.shape if wanted and wanted.type != "text" else None,
        stops=(body.stop,) if isinstance(body.stop, str) else tuple(body.stop or ()),
        tools=_tools(body),
        unheeded=tuple(unheeded[:_MOST_NAMED]),
    )
    return Order(request, bool(body.stream), bool(body.stream_options and body.stream_options.include_usage))


def _conversation(messages: list[_SentMessage]) -> tuple[str, tuple[Exchange, ...], str]:
    """Of an earlier turn with tools, only the answer that it came to is kept."""
    texts = [(sent.role, _text(sent)) for sent in messages if not (sent.tool_calls and sent.role == "assistant")]
    instructions = "\n\n".join(text for role, text in texts if role in ("system", "developer") and text.strip())
    spoken = [(role, text) for role, text in texts if role in ("user", "assistant")]
    if not spoken or spoken[-1][0] != "user" or not spoken[-1][1].strip():
        told = "The last message must be the user's, and hold some text, or a tool's. No reply is continued."
        raise ApiError(400, "invalid_request", told, "messages")
    if other := _other_than_text(messages[newest := _newest(messages)]):
        told = f"TinyTalk does not support images, audio or files in a message, only text. This has {quoted(other)}."
        raise ApiError(400, "unsupported_content", told, f"messages.{newest}.content")
    if len(instructions) + len(spoken[-1][1]) > LONGEST_MESSAGE:
        told = f"The message and the system message are over {LONGEST_MESSAGE:,} characters."
        raise ApiError(400, "context_length_exceeded", told, "messages")
    pairs: list[tuple[str, list[str]]] = []
    for role, text in spoken[:-1]:
        if role == "user":
            pairs.append((text, []))
        elif pairs:
            pairs[-1][1].append(text)
        else:
            pairs.append((_NOTHING_SAID, [text]))
    return instructions, tuple(Exchange(said, "\n\n".join(replies)) for said, replies in pairs), spoken[-1][1]


def _newest(messages: list[_SentMessage]) -> int:
    return max(number for number, sent in enumerate(messages) if sent.role == "user")


def _tools(body: _Body) -> Tools:
    since = body.messages[_newest(body.messages) :]
    results = {sent.tool_call_id: _text(sent) for sent in since if sent.role == "tool"}
    calls = [call for sent in since for call in sent.tool_calls or ()]
    if results.keys() != {call.id for call in calls}:
        told = "Each tool call needs a message with its result, and each result the tool_call_id of its call."
        raise ApiError(400, "invalid_request", told, "messages")
    return Tools(
        offered=() if body.tool_choice == "none" else tuple(body.tools or ()),
        demanded=None if body.tool_choice in ("none", "auto") else body.tool_choice,
        used=tuple(Call(call.id, call.function.name, call.function.arguments, results[call.id]) for call in calls),
    )


def _other_than_text(sent: _SentMessage) -> str | None:
    parts = sent.content if isinstance(sent.content, list) else ()
    return next((part.type for part in parts if part.type != "text"), None)


def _text(sent: _SentMessage) -> str:
    if not isinstance(sent.content, list):
        return sent.content or ""
    return "\n\n".join(part.text if part.type == "text" else _UNSEEN for part in sent.content)
