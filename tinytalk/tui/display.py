"""Anyone's text, made ready to draw. Nothing here reads markup."""

from datetime import datetime

from textual.content import Content
from textual.widgets import Static

from tinytalk.domain.receipt import Outcome
from tinytalk.text import excerpt, printable

MUTED = "$foreground-muted"
GOOD = "$text-success"
WARNING = "$text-warning"
BAD = "$text-error"
UNEASY = (Outcome.CONFLICT, Outcome.PENDING, Outcome.NOT_SAVED)
"""The outcomes that leave the person something to do."""


def plain(text: str, style: str = "") -> Content:
    content = Content(printable(text).expandtabs(4))
    return content.stylize(style) if style else content


def one_line(text: str, style: str = "", *, longest: int = 300) -> Content:
    return plain(excerpt(text, longest), style)


def opening(text: str, *, lines: int, characters: int) -> str:
    return "\n".join(text[:characters].split("\n")[:lines])


def clipped(text: str, *, lines: int, characters: int, rest: str) -> Content:
    """The opening of a long text, then how much follows. `rest` says where to see it."""
    text = text.rstrip()
    shown = opening(text, lines=lines, characters=characters)
    if shown == text:
        return plain(text)
    return Content.assemble(plain(shown), (f"\n… {len(text) - len(shown):,} more characters. {rest}", MUTED))


def stacked(*parts: Content | str) -> Content:
    return Content("\n").join(parts)


class Hints(Static):
    """Text with key hints, which can be clicked without looking like links."""

    def on_mount(self) -> None:
        self.auto_links = False


def key_hint(key: str, does: str, action: str | None = None) -> Content:
    """A key and what it does, as the footer shows them. A click runs `action`."""
    hint = Content.assemble((key, "bold $text-accent"), f" {does}")
    return hint.stylize(f"@click={action}") if action else hint


def day(moment: datetime | None) -> str:
    return moment.strftime("%Y-%m-%d") if moment else "undated"


def file_size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
