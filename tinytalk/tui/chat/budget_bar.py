"""How one prompt divides the model's window."""

from textual.content import Content
from textual.widget import Widget

from tinytalk.prompt.budget import Budget, Part
from tinytalk.tui.display import MUTED, stacked

_LOOKS = {
    Part.SOUL: ("█", "$primary"),
    Part.PROFILE: ("█", "$secondary"),
    Part.ATTACHED: ("█", "$foreground 80%"),
    Part.HISTORY: ("█", "$warning"),
    Part.MEMORIES: ("█", "$success"),
    Part.MESSAGE: ("█", "$accent"),
    "reserve": ("▒", "$foreground 45%"),
    "free": ("░", "$foreground 20%"),
}


class BudgetBar(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Budget"
        self._budget: Budget | None = None

    def show(self, budget: Budget | None) -> None:
        self._budget = budget
        self.border_title = f"Budget: {budget.prompt:,} of {budget.window:,} tokens" if budget else "Budget"
        self.refresh(layout=True)

    def render(self) -> Content:
        budget, width = self._budget, max(self.size.width, 30)
        if budget is None:
            return Content.styled("No prompt yet.", MUTED)
        tokens = {str(part): budget.parts.get(part, 0) for part in Part}
        tokens |= {"reserve": budget.reserved, "free": max(budget.free, 0)}
        bar = Content.assemble(*((_LOOKS[name][0] * n, _LOOKS[name][1]) for name, n in _cells(tokens, width).items()))
        legend: list[Content] = []
        for name, count in tokens.items():
            if not count or name == "free":
                continue
            shade, colour = _LOOKS[name]
            entry = Content.assemble((shade.replace("█", "■"), colour), (f" {name} ", MUTED), f"{count:,}")
            if legend and legend[-1].cell_length + 2 + entry.cell_length <= width:
                legend[-1] = Content.assemble(legend[-1], "  ", entry)
            else:
                legend.append(entry)
        return stacked(bar, *legend)


def _cells(tokens: dict[str, int], width: int) -> dict[str, int]:
    """Any part that is there at all gets a cell, at the cost of the largest."""
    total = sum(tokens.values())
    cells = {name: max(round(width * count / total), 1) if count else 0 for name, count in tokens.items()}
    cells[max(cells, key=cells.__getitem__)] += width - sum(cells.values())
    return cells
