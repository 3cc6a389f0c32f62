"""One-line inputs, and what may be pasted into them."""

import unicodedata

from textual import events
from textual.widgets import Input

from tinytalk.errors import TinyTalkError
from tinytalk.text import printable

_LONGEST = 4096


class LineInput(Input):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value), placeholder=placeholder, compact=True)
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        if character := joiner_or_space(event):
            self.replace(character, *self.selection)


def joiner_or_space(event: events.Key) -> str:
    """Textual drops these as unprintable, though Persian, Hindi, Chinese and French are typed with them."""
    typed = event.character or ""
    wanted = len(typed) == 1 and not event.is_printable and unicodedata.category(typed) in ("Zs", "Cf")
    return typed if wanted and printable(typed) == typed else ""


def as_one_line(pasted: str) -> str:
    """Textual's Input would keep only the first line, and draw its escape bytes."""
    if len(pasted) > _LONGEST:
        raise TinyTalkError(f"That paste is too long for this field, which takes {_LONGEST:,} characters.")
    return printable(" ".join(pasted.split()))
