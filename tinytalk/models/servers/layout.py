"""The page that a server makes of some messages, worked out without sending them.

The server renders placeholders once for each sequence of roles. It could take longer than the first word to ask it
on every turn, and a preview would leave the machine.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache

from tinytalk.models.backend import Message, ModelError, Role

_PLACEHOLDER = re.compile("(\t?)\ue000(\\d+)\ue001(\t?)")


class Layout:
    def __init__(self, render: Callable[[Sequence[Message], bool], str], model: str) -> None:
        self._render, self._model = render, model
        self._blank = lru_cache(maxsize=64)(self._ask)

    def _ask(self, roles: tuple[Role, ...], think: bool, _today: date) -> str:
        """The tabs show whether the template trims a message. Some templates print the date."""
        blank = self._render([Message(role, f"\t\ue000{n}\ue001\t") for n, role in enumerate(roles)], think)
        found = {int(match[2]) for match in _PLACEHOLDER.finditer(blank)}
        if lost := [role for n, role in enumerate(roles) if n not in found]:
            raise ModelError(
                f"The server's template for {self._model} leaves out {lost[0]} messages, so the soul or the memories "
                "would never arrive. Give the model a chat template, or use its GGUF with --model."
            )
        return blank

    def page(self, messages: Sequence[Message], think: bool = False) -> str:
        def fill(match: re.Match[str]) -> str:
            text = messages[int(match[2])].text
            text = text if match[1] else text.lstrip()
            return text if match[3] else text.rstrip()

        return _PLACEHOLDER.sub(fill, self._blank(tuple(message.role for message in messages), think, date.today()))
