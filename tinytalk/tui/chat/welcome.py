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
        self._place = Path("~", vault.relative_to(Path.home())) if vault.is_relative_to(Path.home()) else vault
        super().__init__(self._text(empty_vault=False))

    def show(self, *, empty_vault: bool) -> None:
        self.update(self._text(empty_vault=empty_vault))

    def _text(self, *, empty_vault: bool) -> Content:
        bringing = (
            Content.styled("To bring another assistant's memories, copy them into a text file:", MUTED),
            _example("/import memories.txt", "then F3 accepts them"),
            Content(),
        )
        return stacked(
            Content.assemble(("Your memories are Markdown files in ", MUTED), plain(str(self._place))),
            "",
            *(_example(text, effect) for text, effect in _TRY),
            "",
            *(bringing if empty_vault else ()),
            Content("   ").join(
                [key_hint("enter", "send"), key_hint("^j", "new line"), key_hint("shift+tab", "earlier turns")]
            ),
        )


def _example(text: str, effect: str) -> Content:
    return Content.assemble(f"  {text:<33}", (effect, MUTED))
