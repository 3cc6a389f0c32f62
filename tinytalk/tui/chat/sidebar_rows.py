"""The kinds of row that the sidebar has."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from textual.content import Content

from tinytalk.tui.display import MUTED, one_line

if TYPE_CHECKING:
    from tinytalk.domain.verdict import Verdict


class Folded(StrEnum):
    """What is the same on every turn, and so takes one line until Enter opens it."""

    PROFILE = "Profile"
    PINNED = "Pinned"
    SOUL = "Soul"
    LIVE_TURNS = "Earlier turns"
    MODEL = "Model"


@dataclass(frozen=True)
class SidebarRow:
    text: Content
    mark: Content | None = None
    """Only a row with a mark can be chosen."""
    opens: Verdict | Folded | None = None
    wraps: bool = True
    spaced: bool = False


def heading(text: str) -> SidebarRow:
    return SidebarRow(Content.styled(text, "bold $foreground"), spaced=True)


def folded(part: Folded, name: str, gist: str, *, unfolded: bool = False) -> SidebarRow:
    text = Content.assemble(name, "  ", one_line("" if unfolded else gist, MUTED, longest=80))
    return SidebarRow(text, Content.styled("▾" if unfolded else "▸", MUTED), part, wraps=False)
