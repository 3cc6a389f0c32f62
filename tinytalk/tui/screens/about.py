"""People and projects: a list of the pages, and all that is known of the one under the cursor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, HorizontalGroup
from textual.content import Content
from textual.widgets import Static

from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.pages import Page
from tinytalk.language import dates
from tinytalk.language.names import is_relation
from tinytalk.language.words import fold
from tinytalk.memory.about import YOU, everyone, of_a_page, of_oneself, who_it_is
from tinytalk.text import counted, quoted
from tinytalk.tui.display import MUTED, day, one_line, stacked
from tinytalk.tui.editor import edit_in_vault
from tinytalk.tui.jobs import job
from tinytalk.tui.labels import dotted, status_label
from tinytalk.tui.screens.dialogs import Ask, Choose, Confirm
from tinytalk.tui.screens.full_screen import Filter, FilteredScreen
from tinytalk.tui.session_bridge import CommandAsked, SessionBridge
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.rows import Rows
from tinytalk.tui.widgets.title_bar import TitleBar

_ONESELF = Page(id="", owner="")
_MOST_CONVERSATIONS = 50


@dataclass(frozen=True)
class _Line:
    left: Content
    right: Content = field(default_factory=Content)
    path: str = ""
    """Of the file that Enter opens. A heading has none."""
    memory: Memory | None = None


class AboutScreen(FilteredScreen[Page]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Edit"),
        Binding("right", "to_lines", "Its memories", priority=True),
        Binding("left", "to_pages", "Pages", priority=True),
        Binding("f", "forget", "Forget"),
        Binding("r", "rename", "Rename"),
        Binding("m", "merge", "Merge"),
        Binding("u", "undo", "Undo"),
    ]

    def __init__(self, link: SessionBridge) -> None:
        super().__init__()
        self._link = link
        self._pages: list[Page] = []
        self._shown: Page | None = None
        self._words = Filter(placeholder="A name, or who they are to you")
        self._whole = Static(id="whole")
        self.rows = Rows[Page](_row, lambda page: page.id)
        self.lines = Rows[_Line](lambda line: (line.left, line.right), lambda line: (line.path, line.left.plain))
        self.rows.add_class("pages")

    def compose(self) -> ComposeResult:
        yield TitleBar("People and projects")
        yield HorizontalGroup(self._words, classes="filters")
        yield Container(self.rows, self.lines, classes="split")
        yield self._whole
        yield KeyBar()

    def on_mount(self) -> None:
        self._link.vault_changed.subscribe(self, lambda _: self._load())
        self._load()

    @job(latest_only=True)
    async def _load(self) -> None:
        found = await self._link.read(lambda session: everyone(session.vault.scan(), session.audience()))
        self._pages, self._shown = [_ONESELF, *(page for page, _ in found)], None
        self.on_input_changed()

    def on_input_changed(self) -> None:
        wanted = fold(self._words.value).split()
        shown = [page for page in self._pages if all(word in _searched(page) for word in wanted)]
        self.rows.show(shown, "No page matches." if self._pages else "Loading…")
        self.rows.border_title = counted(sum(page is not _ONESELF for page in shown), "page")

    def on_rows_moved(self) -> None:
        if self.rows.current is not self._shown:
            self._shown = self.rows.current
            self._load_lines(self._shown)
        self.on_descendant_focus()

    def on_descendant_focus(self) -> None:
        """Below the lists is the whole of what the cursor is on, which a row may cut short."""
        line, page = self._line, self.rows.current
        path = line.path if line else page.path if page and page is not _ONESELF else ""
        self._whole.update(stacked(one_line(path, MUTED), line.left if line and line.path else ""))
        self.refresh_bindings()

    @job(latest_only=True)
    async def _load_lines(self, page: Page | None) -> None:
        lines = await self._link.read(lambda session: list(_lines(page, session))) if page else []
        title = one_line(", ".join(filter(None, [page.name or YOU, who_it_is(page)]))) if page else Content()
        same, self.lines.border_title = self.lines.border_title == title.markup, title
        self.lines.show(lines, "No memory yet." * bool(page))
        if not same:
            self.lines.move_to(next((at for at, line in enumerate(lines) if line.path), 0))

    @property
    def _line(self) -> _Line | None:
        return self.lines.current if self.lines.has_focus else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("rename", "merge"):
            return not self.lines.has_focus and self.rows.current not in (None, _ONESELF)
        if action == "forget":
            return bool(self._line and self._line.memory)
        if action in ("to_lines", "to_pages"):
            return self.rows.has_focus if action == "to_lines" else self.lines.has_focus
        return True

    def action_to_pages(self) -> None:
        self.rows.focus()

    def action_to_lines(self) -> None:
        self.lines.focus()

    @job()
    async def action_open(self) -> None:
        """The person has no file of their own, so there Enter goes on to their memories."""
        if path := self._line.path if self._line else self._shown and self._shown.id and self._shown.path:
            edit_in_vault(self.app, self._link, path)
        else:
            self.lines.focus()

    def action_forget(self) -> None:
        if memory := self._line and self._line.memory:
            self.app.push_screen(
                Confirm(f"Forget {quoted(memory.text)}?", "forget", lambda: self._send(f"/forget {memory.id}"))
            )

    def action_rename(self) -> None:
        if page := self.rows.current:
            self.app.push_screen(Ask("Name", lambda to: self._send(f'/rename "{page.id}" "{to}"'), value=page.name))

    def action_merge(self) -> None:
        if (page := self.rows.current) and (others := [other.id for other in self._pages[1:] if other is not page]):
            question = f"Merge {page.name} into which page?"
            self.app.push_screen(Choose(question, others, lambda into: self._send(f'/merge "{page.id}" "{into}"')))

    def action_undo(self) -> None:
        self.app.push_screen(Confirm("Undo the last change to the vault?", "undo", lambda: self._send("/undo")))

    def _send(self, command: str) -> None:
        self.post_message(CommandAsked(command))


def _searched(page: Page) -> str:
    return fold(" ".join([page.name or f"{YOU} me", *page.aliases, page.kind or ""]))


def _row(page: Page) -> tuple[Content, Content]:
    if page is _ONESELF:
        return one_line(YOU, "bold"), Content()
    return one_line(page.name), one_line(next(filter(is_relation, page.aliases), page.kind or ""), MUTED, longest=18)


def _lines(page: Page, session: Session) -> Iterator[_Line]:
    snapshot, audience = session.vault.snapshot, session.audience()
    page = snapshot.pages.by_id.get(page.id, page)
    dossier = of_oneself(snapshot, audience) if page is _ONESELF else of_a_page(page, snapshot, audience)
    notes = [_Line(one_line(line), path=page.path) for line in page.notes.splitlines()[:5] if line.strip()]
    sections = {heading: [_of_a_memory(m, session) for m in found] for heading, found in dossier.sections.items()}
    talks = session.conversations.headers(dossier.conversations[:_MOST_CONVERSATIONS])
    said_in = [_Line(one_line(talk.title), dotted(day(talk.started)), talk.path) for talk in talks]
    groups: dict[str, Sequence[_Line]] = {"Your notes": notes, **sections, "Conversations": said_in}
    for heading, lines in groups.items():
        yield from (_Line(one_line(heading, "bold $text-primary")), *lines) if lines else ()


def _of_a_memory(memory: Memory, session: Session) -> _Line:
    old, when = memory.status is Status.SUPERSEDED, memory.when
    meant = dates.describe(when, session.audience().now).partition(",")[0] if when and not when.repeat else ""
    state = "" if old or memory.status is Status.CURRENT else status_label(memory.status)
    scope = str(memory.scope) if memory.private or memory.scope.name else ""
    right = dotted(state, scope, one_line(meant, "$text-secondary", longest=28) or day(memory.created))
    return _Line(one_line(memory.text, MUTED * old), right, memory.path, memory)
