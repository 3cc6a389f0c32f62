"""What is being worked on, a line for each job."""

from textual.content import Content
from textual.widgets import Static

from tinytalk.progress import Step
from tinytalk.tui.display import MUTED, file_size, one_line, stacked
from tinytalk.tui.session_bridge import SessionBridge

_BAR_CELLS = 12


class Activity(Static):
    def __init__(self, link: SessionBridge) -> None:
        super().__init__(markup=False)
        self._link = link
        self._line_count = 0

    def on_mount(self) -> None:
        self._link.progressed.subscribe(self, lambda _: self._redraw())
        self._redraw()

    def _redraw(self) -> None:
        lines = [_describe(step) for step in self._link.steps.values()]
        self.update(stacked(*lines), layout=max(len(lines), 1) != self._line_count)
        self._line_count = max(len(lines), 1)


def _describe(step: Step) -> Content:
    label = one_line(step.label, MUTED)
    if not step.total:
        return label
    filled = round(_BAR_CELLS * min(step.done / step.total, 1))
    if step.unit == "bytes":
        amount = f"{file_size(step.done)} of {file_size(step.total)}"
    else:
        amount = f"{step.done:,} of {step.total:,} {step.unit}".rstrip()
    bar = Content.assemble(("━" * filled, "$primary"), ("─" * (_BAR_CELLS - filled), "$foreground 25%"))
    return Content.assemble(bar, f" {amount}  ", label)
