"""Printing, and progress, for subcommands."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from tinytalk.progress import Notice, Report, Step
from tinytalk.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_TOO_QUICK_TO_TELL_S = 3


def say(text: str) -> None:
    click.echo(printable(text))


def tell(text: str) -> None:
    """Beside the result rather than part of it, so on standard error."""
    click.echo(printable(text), err=True)


@contextlib.contextmanager
def progress() -> Iterator[Report]:
    """A bar on a terminal; elsewhere, a line for each tenth of the way."""
    display = Display(bars=sys.stderr.isatty())
    try:
        yield display.show
    finally:
        display.clear()


class Display:
    def __init__(self, *, bars: bool) -> None:
        self._bars, self._started = bars, time.monotonic()
        self._bar: Progress | None = None
        self._last: dict[str, int] = {}
        self._lock = threading.RLock()

    def show(self, happening: Step | Notice) -> None:
        with self._lock:
            if isinstance(happening, Notice):
                self.clear()
                tell(happening.text)
            elif self._bars:
                self._draw(happening)
            elif happening.total and (self._last or time.monotonic() - self._started > _TOO_QUICK_TO_TELL_S):
                # A label may end in the time left, which changes at every step.
                label, tenth = happening.label.partition(",")[0], 10 * happening.done // happening.total
                if self._last.get(label) != tenth:
                    tell(f"{happening.label}: {_amount(happening)}")
                self._last[label] = tenth

    def clear(self) -> None:
        with self._lock:
            if self._bar:
                self._bar.stop()
                self._bar = None

    def _draw(self, step: Step) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        if self._bar is None:
            columns = TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.fields[amount]}")
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.start()
        for task in self._bar.task_ids:
            self._bar.remove_task(task)
        self._bar.add_task(printable(step.label), total=step.total, completed=step.done, amount=_amount(step))


def _amount(step: Step) -> str:
    if not step.total:
        return ""
    if step.unit == "bytes":
        return f"{step.done / 1e6:,.0f} of {step.total / 1e6:,.0f} MB"
    return f"{step.done:,} of {step.total:,} {step.unit}".rstrip()
