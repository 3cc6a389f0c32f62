"""The first thing in a conversation: where the vault is, and what to try."""

from pathlib import Path

from textual.content import Content
from textual.widgets import Static

from tinytalk.tui.display import MUTED, key_hint, plain, stacked

_TRY = (
    ("Remember this: I am vegetarian", "saves a memory"),
    ("What should I cook tonight?", "sends it along"),
    ("/why vegetarian", "shows how it went"),
)


class Welcome(Static):
    def __init__(self, vault: Path) -> None:
        place = Path("~", vault.relative_to(Path.home())) if vault.is_relative_to(Path.home()) else vault
        super().__init__(
            stacked(
                Content.assemble(("Your memories are Markdown files in ", MUTED), plain(str(place))),
                "",
                *(Content.assemble(f"  {text:<33}", (effect, MUTED)) for text, effect in _TRY),
                "",
                Content("   ").join(
                    [key_hint("enter", "send"), key_hint("^j", "new line"), key_hint("shift+tab", "earlier turns")]
                ),
            )
        )
