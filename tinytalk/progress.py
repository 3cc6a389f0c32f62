"""How slow work tells a person what it is doing."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """Where a job has got to. Each step replaces the last; `total` is None when the length is unknown."""

    label: str
    done: int = 0
    total: int | None = None
    unit: str = ""


@dataclass(frozen=True)
class Notice:
    """Something that should stay on screen, such as the substitution of a model."""

    text: str


Report = Callable[[Step | Notice], None]


def ignore(_: object) -> None:
    """A listener for callers with nobody to tell."""
