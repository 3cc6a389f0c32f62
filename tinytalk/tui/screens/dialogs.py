"""Small questions. Esc closes each without doing anything."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from tinytalk.tui.display import Hints, key_hint, one_line
from tinytalk.tui.widgets.line_input import LineInput


class Dialog(ModalScreen[None]):
    CSS_PATH = "../styles/dialogs.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Close"),
        Binding("ctrl+c", "app.help_quit", show=False),
    ]

    def keys(self, *hints: Content, escape: str = "cancel") -> Static:
        return Hints(Content("   ").join([*hints, key_hint("esc", escape, "screen.dismiss")]), classes="keys")


class Confirm(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "dismiss")]

    def __init__(self, question: str, yes: str, then: Callable[[], object]) -> None:
        super().__init__()
        self._question, self._yes, self._then = question, yes, then

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog"):
            yield Static(one_line(self._question))
            yield self.keys(key_hint("y", self._yes, "screen.agree"))

    def action_agree(self) -> None:
        self.dismiss()
        self._then()


class Ask(Dialog):
    def __init__(
        self, question: str, then: Callable[[str], object], *, value: str = "", example: str = "", amend: bool = False
    ) -> None:
        """Typing replaces `value`, unless it is there to `amend`."""
        super().__init__()
        self._question, self._then = question, then
        self._input = LineInput(value, example)
        self._input.select_on_focus = not amend

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog"):
            yield Static(one_line(self._question))
            yield self._input
            yield self.keys(key_hint("enter", "done"))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if answer := event.value.strip():
            self.dismiss()
            self._then(answer)


class Choose(Dialog):
    def __init__(self, question: str, choices: Sequence[str], then: Callable[[str], object]) -> None:
        super().__init__()
        self._question, self._choices, self._then = question, choices, then

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog"):
            yield Static(one_line(self._question))
            yield OptionList(*(one_line(choice, longest=64) for choice in self._choices), compact=True)
            yield self.keys(key_hint("enter", "choose"))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss()
        self._then(self._choices[event.option_index])
