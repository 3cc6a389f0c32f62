"""A client's tools, which a server's model may call. TinyTalk runs none of them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

NO_TOOLS = "The reply is made without the client's tools"


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str
    """A JSON object, as text."""
    result: str = ""

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, "type": "function", "function": {"name": self.name, "arguments": self.arguments}}


@dataclass(frozen=True)
class Tools:
    offered: tuple[Mapping[str, Any], ...] = ()
    """In the shape of OpenAI's API."""
    demanded: str | Mapping[str, Any] | None = None
    """The `tool_choice`, if the client will take nothing but a call."""
    used: tuple[Call, ...] = ()
    """Since the person's last message."""

    def described(self) -> str:
        return json.dumps(self.offered, ensure_ascii=False)

    def results(self) -> str:
        """As the end of the person's message, where any model can read them."""
        return "".join(f"\n\nThe tool {call.name}({call.arguments}) gave:\n{call.result}" for call in self.used)
