"""Counting a client's tools into the prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tinytalk.models.backend import Message, Prompt
from tinytalk.models.tools import Tools
from tinytalk.prompt.fitting import Counter

# The server's template sets tools out in its own way, with its own instructions.
_MARGIN, _FOR_INSTRUCTIONS, _FOR_A_CALL = 1.2, 200, 30


def tokens_for(tools: Tools, counter: Counter) -> int:
    if not tools.offered:
        return 0
    return int(counter.count(tools.described()) * _MARGIN) + _FOR_INSTRUCTIONS + _FOR_A_CALL * len(tools.used)


@dataclass(frozen=True)
class WithTools:
    counter: Counter
    tools: Tools

    def count(self, text: str) -> int:
        return self.counter.count(text)

    def render(self, messages: Sequence[Message], *, brief: bool = False) -> Prompt:
        *earlier, last = messages
        prompt = self.counter.render([*earlier, replace(last, text=last.text + self.tools.results())], brief=brief)
        tokens = prompt.tokens + tokens_for(self.tools, self.counter)
        return replace(prompt, tokens=tokens, tools=self.tools if self.tools.offered else None)
