"""TinyTalk's own lines under a reply, since a client shows the person nothing but the reply."""

import re

from tinytalk.chat.result import Turn
from tinytalk.text import one_line, quoted

_RULE = "\n\n---\n\n"
_LINE = r"(?:Memory:|Warning:|Note:|Worth remembering\?) [^\n]*+"
_ALL_OWN = re.compile(rf"(?:\s*+{_LINE})++\s*+")


def with_footer(body: str, turn: Turn) -> str:
    lines = [
        *([turn.memory.line] if turn.memory else []),
        *(f"Warning: {warning}" for warning in turn.warnings),
        *(f"Note: {notice}" for notice in turn.notices),
        *(
            f"Worth remembering? {quoted(offer)} /keep {number} saves it, /dismiss {number} drops it."
            for number, offer in enumerate(turn.suggestions, 1)
        ),
    ]
    footer = "\n\n".join(map(one_line, lines))
    return f"{body}{_RULE}{footer}" if body and footer else body or footer


def without_footer(text: str) -> str:
    """A reply as it comes back in a client's history. Shown its own lines, a model would learn to forge them."""
    body, _, footer = text.replace("\r\n", "\n").rpartition(_RULE.lstrip("\n"))
    return body.strip() if _ALL_OWN.fullmatch(footer) else text.strip()
