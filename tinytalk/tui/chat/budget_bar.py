"""How one prompt divides the model's window."""

from textual.content import Content
from textual.widget import Widget

from tinytalk.prompt.budget import Budget, Part
from tinytalk.tui.display import MUTED, stacked

_LOOKS = {
    Part.SOUL: ("█", "$primary"),
    Part.PROFILE: ("█", "$secondary"),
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
        self.refresh(layout=True)

    def render(self) -> Content:
        budget, width = self._budget, max(self.size.width, 30)
        if budget is None:
            return Content.styled("No prompt yet.", MUTED)
        tokens = {str(part): budget.parts.get(part, 0) for part in Part}
        tokens |= {"reserve": budget.reserved, "free": max(budget.free, 0)}
        bar = Content.assemble(*((_LOOKS[name][0] * n, _LOOKS[name][1]) for name, n in _cells(tokens, width).items()))
        column = (width - 3) // 2
        entries = [
            Content.assemble(
                (_LOOKS[name][0].replace("█", "■"), _LOOKS[name][1]), (f" {name:<8}", MUTED), f"{count:>{column - 10},}"
            )
            for name, count in tokens.items()
        ]
        entries.append(Content.assemble((f"  {'window':<8}", MUTED), f"{budget.window:>{column - 10},}"))
        return stacked(bar, *(Content("   ").join(entries[row::4]) for row in range(4)))


def _cells(tokens: dict[str, int], width: int) -> dict[str, int]:
    """Any part that is there at all gets a cell, at the cost of the largest."""
    total = sum(tokens.values())
    cells = {name: max(round(width * count / total), 1) if count else 0 for name, count in tokens.items()}
    cells[max(cells, key=cells.__getitem__)] += width - sum(cells.values())
    return cells
