"""The footer of keys. Unlike Textual's own, it leaves out whole keys when room is short, and never the way to help."""

from textual.content import Content
from textual.widget import Widget

from tinytalk.tui.display import key_hint

_ALWAYS_SHOWN = ("f1", "ctrl+p", "ctrl+q")
_GAP = Content("  ")


class KeyBar(Widget):
    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        hints = {
            key: key_hint(
                self.app.get_key_display(active.binding), active.binding.description, f"app.simulate_key('{key}')"
            )
            for key, active in self.screen.active_bindings.items()
            if active.binding.show
        }
        right = _GAP.join(hints.pop(key) for key in _ALWAYS_SHOWN if key in hints)
        room, left = self.size.width - right.cell_length, Content()
        for hint in hints.values():
            if left.cell_length + hint.cell_length + _GAP.cell_length > room:
                break
            left += hint + _GAP
        return left.truncate(max(room, 0), pad=True) + right
