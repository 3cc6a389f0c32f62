"""A one-line input that any paste is safe in."""

from textual import events
from textual.widgets import Input

from tinytalk.text import printable

_LONGEST = 4096


class LineInput(Input):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value), placeholder=placeholder, compact=True)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        """Runs before Input's own handler, which inserts `event.text`."""
        if len(event.text) > _LONGEST:
            self.notify(
                f"That paste is too long for this field, which takes {_LONGEST:,} characters.", severity="warning"
            )
            event.text = ""
        event.text = printable(" ".join(event.text.split()))
