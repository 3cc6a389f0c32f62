"""A reply in the API's shapes: one object, or a stream of chunks."""

import json
import secrets
import time
from typing import Any

from tinytalk.chat.clients.request import ClientReply
from tinytalk.chat.json_output import as_json
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.models.backend import Ending
from tinytalk.serve.requests import MODEL

DONE = "data: [DONE]\n\n"
STILL_HERE = ": working\n\n"


class Completion:
    def __init__(self) -> None:
        self._head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time()), "model": MODEL}

    def whole(self, reply: ClientReply) -> str:
        turn = reply.turn
        more = {"reasoning_content": turn.thinking, "tool_calls": [call.as_json() for call in reply.calls]}
        message = {"role": "assistant", "content": reply.text} | {name: part for name, part in more.items() if part}
        choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": _finish_reason(reply)}
        body = {"object": "chat.completion", "choices": [choice], "usage": _usage(turn), "tinytalk": as_json(turn)}
        return json.dumps(self._head | body)

    def delta(self, **delta: object) -> str:
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": None}])

    def last(self, reply: ClientReply) -> str:
        calls = (self.delta(tool_calls=[{"index": n} | call.as_json()]) for n, call in enumerate(reply.calls))
        choice = {"index": 0, "delta": {}, "finish_reason": _finish_reason(reply)}
        return "".join(calls) + self._chunk(choices=[choice], tinytalk=as_json(reply.turn))

    def usage(self, turn: Turn) -> str:
        return self._chunk(choices=[], usage=_usage(turn))

    def _chunk(self, **fields: Any) -> str:
        return event(self._head | {"object": "chat.completion.chunk"} | fields)


def event(body: dict[str, Any]) -> str:
    return f"data: {json.dumps(body)}\n\n"


def _finish_reason(reply: ClientReply) -> str:
    """The API has no reason for a reply that broke off. "length" at least says that it is not whole."""
    if reply.calls:
        return "tool_calls"
    return "stop" if reply.turn.ending is Ending.COMPLETE else "length"


def _usage(turn: Turn) -> dict[str, Any]:
    prompt = turn.budget.prompt if turn.budget and turn.answered_by is AnsweredBy.MODEL else 0
    written, read = turn.timing.written_tokens or 0, turn.timing.evaluated_tokens
    return {
        "prompt_tokens": prompt,
        "completion_tokens": written,
        "total_tokens": prompt + written,
        "prompt_tokens_details": {"cached_tokens": max(prompt - read, 0) if read else 0},
    }
