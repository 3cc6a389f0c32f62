"""Everything that waits for a decision: conflicts, proposed memories, and changes since the last review."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory, Status
from tinytalk.memory.settle import sides
from tinytalk.text import counted
from tinytalk.tui.display import BAD, GOOD, MUTED, clipped, one_line, plain, stacked
from tinytalk.tui.jobs import job
from tinytalk.tui.labels import dotted, memory_fields, status_label
from tinytalk.tui.screens.dialogs import Confirm
from tinytalk.tui.screens.page import Page
from tinytalk.tui.session_bridge import CommandAsked, FilesChanged, SessionBridge
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.pager import Pager
from tinytalk.tui.widgets.rows import Rows
from tinytalk.tui.widgets.title_bar import TitleBar
from tinytalk.vault.history.review import FileChange, Review

_DIFF_STYLES = {"+": GOOD, "-": BAD, "@": "$text-secondary", "\\": MUTED}


@dataclass(frozen=True)
class _Unsettled:
    new: Memory
    old: tuple[Memory, ...]


_Item = _Unsettled | Memory | FileChange
_APPLIES_TO: dict[str, type[_Item]] = {
    "settle": _Unsettled,
    "decide": Memory,
    "decide_all": Memory,
    "keep": FileChange,
    "keep_all": FileChange,
    "revert": FileChange,
}


class ReviewScreen(Page):
    AUTO_FOCUS = "Rows"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "settle('new')", "Keep new"),
        Binding("o", "settle('old')", "Keep old"),
        Binding("b", "settle('both')", "Keep both"),
        Binding("a", "decide('accept')", "Accept"),
        Binding("x", "decide('reject')", "Reject"),
        Binding("A", "decide_all('accept')", "Accept all"),
        Binding("X", "decide_all('reject')", "Reject all"),
        Binding("k", "keep", "Keep"),
        Binding("r", "revert", "Revert"),
        Binding("K", "keep_all", "Keep all"),
    ]

    def __init__(self, link: SessionBridge) -> None:
        super().__init__()
        self._link = link
        self._by_path: Mapping[str, Memory] = {}
        self.rows = Rows[_Item](lambda item: _row(item, self._by_path), _identify)
        self._diff = Pager(style_of=_diff_style)
        self._old, self._new = Static(), Static()
        self._old_side, self._new_side = VerticalScroll(self._old), VerticalScroll(self._new)
        self._sides = Horizontal(self._old_side, self._new_side, id="sides")

    def compose(self) -> ComposeResult:
        yield TitleBar("Review")
        yield Container(self.rows, Container(self._diff, self._sides, id="subject"), classes="split")
        yield KeyBar()

    def on_mount(self) -> None:
        self._sides.display = False
        self._link.vault_changed.subscribe(self, lambda _: self._load())
        self._load()

    @job(latest_only=True)
    async def _load(self) -> None:
        items, self._by_path = await self._link.read(lambda s: (_waiting(s), {m.path: m for m in s.memory.scan()}))
        self.rows.show(items, "Nothing waits for review.")
        self.rows.border_title = f"{len(items):,} to review"

    def on_rows_moved(self) -> None:
        item = self.rows.current
        self._diff.display = isinstance(item, FileChange)
        self._sides.display = isinstance(item, _Unsettled | Memory)
        self._old_side.display = isinstance(item, _Unsettled)
        if isinstance(item, FileChange):
            self._diff.border_title = one_line(item.path, longest=70)
            self._diff.show(item.diff[max(item.diff.find("\n@@") + 1, 0) :].rstrip())
        elif isinstance(item, _Unsettled):
            self._old_side.border_title, self._new_side.border_title = "Old", "New"
            self._old.update(Content("\n\n").join(map(_describe, item.old)) or plain("It replaces nothing.", MUTED))
            self._new.update(_describe(item.new))
        elif item:
            self._new_side.border_title = "In no prompt until it is accepted"
            self._new.update(_describe(item))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in _APPLIES_TO or isinstance(self.rows.current, _APPLIES_TO[action])

    def action_settle(self, side: str) -> None:
        if isinstance(item := self.rows.current, _Unsettled):
            self.post_message(CommandAsked(f"/settle {side} {item.new.id}"))

    def action_decide(self, verb: str) -> None:
        if isinstance(item := self.rows.current, Memory):
            self.post_message(CommandAsked(f"/{verb} {item.id}"))
            self.rows.action_move(1)

    def action_decide_all(self, verb: str) -> None:
        count = counted(sum(isinstance(i, Memory) for i in self.rows.items), "proposed memory", "proposed memories")
        command = CommandAsked(f"/{verb} all")
        self.app.push_screen(Confirm(f"{verb.title()} {count}?", verb, lambda: self.post_message(command)))

    def action_keep(self) -> None:
        if isinstance(item := self.rows.current, FileChange):
            self._change(lambda session: Review(session.vault).keep([item.path]))
            self.rows.action_move(1)

    def action_keep_all(self) -> None:
        paths = [item.path for item in self.rows.items if isinstance(item, FileChange)]
        self._change(lambda session: Review(session.vault).keep(paths))

    def action_revert(self) -> None:
        if isinstance(item := self.rows.current, FileChange):
            question = f"Put {item.path} back as it was at the last review?"
            self.app.push_screen(
                Confirm(question, "revert", lambda: self._change(lambda s: Review(s.vault).revert(item.path)))
            )

    @job()
    async def _change(self, change: Callable[[Session], object]) -> None:
        await self._link.change(change)
        self.post_message(FilesChanged())


def _waiting(session: Session) -> list[_Item]:
    memories = sorted(session.memory.scan(), key=lambda m: (m.created.timestamp() if m.created else 0, m.id))
    questions = (
        sides(session.vault, session.vault.snapshot, memory)
        for memory in reversed(memories)
        if memory.status in (Status.PENDING, Status.CONFLICT)
    )
    unsettled = {new.id: _Unsettled(new, tuple(old)) for new, old in questions}.values()
    proposed = [memory for memory in memories if memory.status is Status.PROPOSED]
    listed = {memory.path for memory in proposed}
    return [*unsettled, *proposed, *(change for change in Review(session.vault).changes() if change.path not in listed)]


def _identify(item: _Item) -> tuple[type, str]:
    return type(item), (item.new if isinstance(item, _Unsettled) else item).path


def _row(item: _Item, by_path: Mapping[str, Memory]) -> tuple[Content, Content]:
    if isinstance(item, FileChange):
        if changed := by_path.get(item.path):
            status = "" if changed.status is Status.CURRENT else status_label(changed.status)
            return one_line(changed.text), dotted(status, str(item.kind))
        lines = [line for line in item.diff.splitlines()[-40:] if line[1:].strip()]
        words = lines[-1][1:] if lines and not lines[-1].startswith("\\") else item.path
        return one_line(words), dotted(str(item.kind))
    memory = item.new if isinstance(item, _Unsettled) else item
    return one_line(memory.text), status_label(memory.status)


def _describe(memory: Memory) -> Content:
    text = clipped(memory.text, lines=40, characters=3000, rest="The file has all.")
    return stacked(text, "", memory_fields(memory), one_line(memory.path, MUTED))


def _diff_style(line: str) -> str:
    return _DIFF_STYLES.get(line[:1], "")
