"""Counting and guarding text for a server that will not share its tokenizer."""

import re
from collections.abc import Sequence

from tinytalk.models.backend import Message

COUNTING = "a pessimistic estimate"
_PER_MESSAGE, _PER_PROMPT = 8, 48
# A token for three letters, and one for each other character but a space before a word.
_TOKEN = re.compile(r" ?(?:[A-Z]?[a-z]{1,3}|[A-Z])|.", re.DOTALL)
_KNOWN_MARKERS = frozenset(
    "<s> </s> <bos> <eos> <unk> <start_of_turn> <end_of_turn> <think> </think> <tool_call> </tool_call> "  # noqa: SIM905
    "<tool_response> </tool_response> <SYS> </SYS> [INST] [/INST] [SYSTEM_PROMPT] [/SYSTEM_PROMPT] "
    "[TOOL_CALLS] [TOOL_RESULTS] [/TOOL_RESULTS] [gMASK] <sop>".split()
)


def at_most(text: str) -> int:
    """A character outside ASCII can take a token for each of its bytes."""
    return _TOKEN.subn("", text)[1] + len(text.encode()) - len(text)


def at_least(messages: Sequence[Message]) -> int:
    return sum(len(message.text.split()) for message in messages)


def page(messages: Sequence[Message]) -> tuple[str, int]:
    """The server applies a template that cannot be seen, so the messages are shown under their roles."""
    text = "\n\n".join(f"[{message.role}]\n{message.text}" for message in messages)
    return text, _PER_PROMPT + sum(_PER_MESSAGE + at_most(message.text) for message in messages)


def is_marker(text: str) -> bool:
    return text in _KNOWN_MARKERS or (text[0] == "<" and not {text[1], text[-2]}.isdisjoint("|｜"))
