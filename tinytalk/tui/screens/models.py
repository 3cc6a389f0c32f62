"""The model picker: sizes, what fits this machine, and the download's progress."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import OptionList, Static

from tinytalk.models import catalogue
from tinytalk.tui.display import GOOD, MUTED, WARNING, file_size, key_hint, one_line, plain, stacked
from tinytalk.tui.labels import dotted
from tinytalk.tui.screens.dialogs import Ask, Dialog
from tinytalk.tui.session_bridge import SessionBridge
from tinytalk.tui.widgets.activity import Activity


class ModelPicker(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("o", "other")]

    def __init__(self, link: SessionBridge, choose: Callable[[str], object], *, first_run: bool = False) -> None:
        super().__init__()
        self._link, self._choose, self._first_run = link, choose, first_run
        self._listings = catalogue.list_models()
        self._loading = False

    def compose(self) -> ComposeResult:
        info = self._link.opened.models.info
        in_use = [listing.name == (info.name if info else None) for listing in self._listings]
        options = OptionList(*map(_describe, self._listings, in_use), compact=True)
        marked = in_use if any(in_use) else [listing.default for listing in self._listings]
        options.highlighted = marked.index(True) if any(marked) else 0
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title = "Choose a model"
            if self._first_run:
                yield Static(plain("It is downloaded once, and runs on this machine.", MUTED))
            yield options
            yield Activity(self._link)
            yield self.keys(
                key_hint("enter", "use"),
                key_hint("o", "a file, Ollama or a server", "screen.other"),
                escape="take the default" if self._first_run else "close",
            )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        listing = self._listings[event.option_index]
        self._use("default" if listing.default else listing.name)

    def action_other(self) -> None:
        self.app.push_screen(Ask("Which model?", self._use, example="a .gguf file, hf:REPO/FILE, ollama:NAME or a URL"))

    def _use(self, spec: str) -> None:
        if not self._loading:
            self._loading = True
            self.query_one(".keys", Static).update(
                key_hint("esc", "back to the chat; this carries on", "screen.dismiss")
            )
            self._choose(spec)


def _describe(listing: catalogue.Listing, in_use: bool) -> Content:
    state = "in use" if in_use else "downloaded" if listing.fetched else ""
    return stacked(
        Content.assemble(
            one_line(listing.name, "bold"),
            "  ",
            dotted(
                file_size(listing.size),
                "fits this machine" if listing.fits else plain("too large for this machine", WARNING),
                "default" if listing.default else "",
                plain(state, GOOD),
            ),
        ),
        Content.assemble("  ", one_line(listing.summary, MUTED)),
    )
