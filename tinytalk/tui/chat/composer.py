"""The input: several lines, long pastes and history."""

import re
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import TextArea

from tinytalk.text import counted, printable
from tinytalk.tui.chat.completion import Completions
from tinytalk.tui.jobs import job
from tinytalk.tui.widgets.line_input import joiner_or_space

_LONGEST_UNFOLDED = 4000
_FOLD = re.compile(r"\[text \d{1,9}: [\d,]{1,15} characters?\]")


class Composer(TextArea):
    """Text that is too long or unsafe to draw is folded into a marker, and sent as it was."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+j,shift+enter,alt+enter", "newline", "New line", show=False),
        Binding("tab", "complete", "Complete", show=False),
        Binding("ctrl+g", "editor", "Editor", show=False),
        Binding("ctrl+e", "edit_last_or_line_end", show=False),
        Binding("pageup", "screen.page(-1)", show=False),
        Binding("pagedown", "screen.page(1)", show=False),
    ]

    @dataclass
    class Submitted(Message):
        text: str

    def __init__(self, completions: Completions) -> None:
        super().__init__(placeholder="Write a message, or / for commands", highlight_cursor_line=False)
        self.cursor_blink = False
        self._completions = completions
        self._folds: dict[str, str] = {}
        self._sent: list[str] = []
        self._recalled: int | None = None
        self._set_aside = ""

    @property
    def draft(self) -> str:
        return _FOLD.sub(lambda marker: self._folds.get(marker[0], marker[0]), self.text)

    def put(self, text: str) -> None:
        """Replace the draft. Ctrl+Z brings the old one back."""
        self.history.checkpoint()
        end = self.replace(self._folded(text), (0, 0), self.document.end).end_location
        self.move_cursor(end)

    def give_back(self, text: str) -> None:
        """Return a message that was not answered, without disturbing what has been typed since."""
        if self.text.strip():
            self.notify("The message that was not answered is kept: Up brings it back.")
        else:
            self.put(text)

    def add_to_history(self, *messages: str) -> None:
        self._sent = [*(old for old in self._sent if old not in set(messages)), *dict.fromkeys(messages)]
        self._recalled = None

    def forget_history(self) -> None:
        self._sent, self._recalled = [], None
        self.history.clear()

    def _folded(self, text: str) -> str:
        if len(text) <= _LONGEST_UNFOLDED and printable(text) == text:
            return text
        marker = f"[text {len(self._folds) + 1}: {counted(len(text), 'character')}]"
        self._folds[marker] = text
        return marker

    def on_paste(self, event: events.Paste) -> None:
        """Runs before TextArea's own handler, which inserts `event.text`. Terminals send line ends as CR."""
        from tinytalk.chat.attachments.paths import dropped_paths

        event.stop()
        text = event.text.replace("\r\n", "\n").replace("\r", "\n")
        dropped = not self.text and dropped_paths(text)
        event.text = f"/attach {self._folded(text.strip())}" if dropped else self._folded(text)

    def action_paste(self) -> None:
        self.post_message(events.Paste(self.app.clipboard))

    def on_text_area_changed(self) -> None:
        if self._recalled is not None and self.draft == self._sent[self._recalled]:
            self._completions.close()
        else:
            self._completions.follow(self.text)

    def on_blur(self) -> None:
        self._completions.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._completions.display if action == "complete" else True

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            self._submit()
        elif character := joiner_or_space(event):
            self.move_cursor(self.replace(character, *self.selection).end_location)

    def _submit(self) -> None:
        if self._completions.wanted_for(self.text):
            self.action_complete()
        elif (text := self.draft).strip():
            self.add_to_history(text)
            self.clear()
            self._completions.close()
            self.post_message(self.Submitted(text))

    def action_newline(self) -> None:
        self.move_cursor(self.replace("\n", *self.selection).end_location)

    def action_complete(self) -> None:
        if completed := self._completions.chosen:
            self._completions.close()
            self.put(completed)

    async def action_edit_last_or_line_end(self) -> None:
        await self.run_action("cursor_line_end" if self.text else "screen.edit_last")

    def action_cursor_up(self, select: bool = False) -> None:
        if self._completions.display and not select:
            self._completions.step(-1)
        elif not select and self.navigator.is_first_wrapped_line(self.cursor_location):
            self._recall(-1)
        else:
            super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if self._completions.display and not select:
            self._completions.step(1)
        elif not select and self.navigator.is_last_wrapped_line(self.cursor_location):
            self._recall(1)
        else:
            super().action_cursor_down(select)

    def _recall(self, step: int) -> None:
        place = (len(self._sent) if self._recalled is None else self._recalled) + step
        if not 0 <= place <= len(self._sent):
            return
        if self._recalled is None:
            self._set_aside = self.draft
        self._recalled = place if place < len(self._sent) else None
        self.put(self._set_aside if self._recalled is None else self._sent[place])

    @job()
    async def action_editor(self) -> None:
        from tinytalk.tui.editor import edit_text

        self.put(edit_text(self.app, self.draft))
