"""One-line inputs, and what may be pasted into them."""

from textual.widgets import Input

from tinytalk.errors import TinyTalkError
from tinytalk.text import printable

_LONGEST = 4096


class LineInput(Input):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value), placeholder=placeholder, compact=True)
        self.cursor_blink = False


def as_one_line(pasted: str) -> str:
    """Textual's Input would keep only the first line, and draw its escape bytes."""
    if len(pasted) > _LONGEST:
        raise TinyTalkError(f"That paste is too long for this field, which takes {_LONGEST:,} characters.")
    return printable(" ".join(pasted.split()))
