"""What the full screens share."""

from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input

from tinytalk.tui.widgets.line_input import LineInput
from tinytalk.tui.widgets.rows import Rows

_T = TypeVar("_T")


class FullScreen(Screen[None]):
    CSS_PATH = Path(__file__).parent.parent / "styles" / "pages.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Back")]


class Filter(LineInput):
    """Input binds these keys itself and hides them, which would leave the footer with no way into the list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "screen.to_list", "List and keys"),
        Binding("enter", "submit", "Open"),
    ]


class FilteredScreen(FullScreen, Generic[_T]):
    """A filter over a list. Letters go to the filter until Down moves into the list, where they are keys."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "to_list", "To the list"),
        Binding("slash", "to_filter", "Filter", show=False),
    ]
    rows: Rows[_T]

    def action_to_list(self) -> None:
        self.rows.focus()

    def action_to_filter(self) -> None:
        self.query_one(Input).focus()

    def action_open(self) -> None:
        """What Enter does to the item under the cursor."""

    def on_input_submitted(self) -> None:
        self.action_open()

    def on_rows_double_clicked(self) -> None:
        self.action_open()
