"""The browser: every memory, filtered as you type, with its timeline and links."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Select, Static

from tinytalk.domain.memory import Memory, Reach, Status
from tinytalk.retrieve.memories.gather import gather
from tinytalk.text import counted, printable, quoted
from tinytalk.tui.display import MUTED, WARNING, clipped, day, one_line, plain, stacked
from tinytalk.tui.editor import edit_in_vault
from tinytalk.tui.jobs import job
from tinytalk.tui.labels import STATUS_WORDS, dotted, memory_fields, status_label, tag_list, what_it_asks
from tinytalk.tui.screens.dialogs import Ask, Choose, Confirm
from tinytalk.tui.screens.full_screen import Filter, FilteredScreen
from tinytalk.tui.session_bridge import CommandAsked, SessionBridge
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.rows import Rows
from tinytalk.tui.widgets.title_bar import TitleBar
from tinytalk.vault.history.timeline import Period

_SCOPES = {"any scope": frozenset(Reach)} | {str(reach): frozenset({reach}) for reach in Reach}
_STATUSES = (
    {"not superseded": frozenset(Status) - {Status.SUPERSEDED}}
    | {words: frozenset({status}) for status, words in STATUS_WORDS.items()}
    | {"any status": frozenset(Status)}
)
_MOST_FAULTS_SHOWN = 3
_MOST_LINKS_SHOWN = 30
_MOST_TAGS_OFFERED = 300
_ON_A_MEMORY = ("open", "pin", "scope", "forget", "follow")


class MemoriesScreen(FilteredScreen[Memory]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Edit"),
        Binding("a", "on_memory('/accept')", "Accept"),
        Binding("x", "on_memory('/reject')", "Reject"),
        Binding("g", "gather", "Gather"),
        Binding("p", "pin", "Pin"),
        Binding("s", "scope", "Scope"),
        Binding("f", "forget", "Forget"),
        Binding("l", "follow", "Links"),
        Binding("ctrl+g", "edit_soul", "Soul"),
        Binding("u", "undo", "Undo"),
    ]

    def __init__(self, link: SessionBridge) -> None:
        super().__init__()
        self._link = link
        self._searchable: list[tuple[str, Memory]] | None = None
        self._links: Sequence[Memory] = ()
        self._gathered: tuple[str, frozenset[str]] = ("", frozenset())
        """The filter's words, and the ids of all that is about the person or thing that they name."""
        self._words = Filter(placeholder="Words, or #person or #thing")
        self._scope = Select.from_values(_SCOPES, allow_blank=False, compact=True, id="scope")
        self._status = Select.from_values(_STATUSES, allow_blank=False, compact=True, id="status")
        self._faults = Static(id="faults")
        self._details = Static()
        self.rows = Rows[Memory](_row, lambda memory: memory.id)

    def compose(self) -> ComposeResult:
        yield TitleBar("Memories")
        yield HorizontalGroup(self._words, self._scope, self._status, classes="filters")
        yield self._faults
        yield Container(self.rows, VerticalScroll(self._details, classes="details"), classes="split")
        yield KeyBar()

    def on_mount(self) -> None:
        self._faults.display = False
        self._link.vault_changed.subscribe(self, lambda _: self._load())
        self._load()

    @job(latest_only=True)
    async def _load(self) -> None:
        self._searchable = await self._link.read(lambda session: _searchable(session.memory.scan()))
        self._filter()
        self._gather()
        faults = await self._link.read(lambda session: session.memory.faults())
        lines = [one_line(f"Warning: {fault}", WARNING) for fault in faults[:_MOST_FAULTS_SHOWN]]
        if len(faults) > len(lines):
            lines.append(plain(f"and {len(faults) - len(lines):,} more; `tinytalk check` lists them all.", WARNING))
        self._faults.update(stacked(*lines))
        self._faults.display = bool(faults)

    def on_input_changed(self) -> None:
        self._filter()
        self._gather()

    @job(latest_only=True)
    async def _gather(self) -> None:
        """It reads every memory, so it waits until the typing has come to rest."""
        await asyncio.sleep(0.15)
        typed = self._words.value.strip()
        if subject := typed.removeprefix("#"):
            found = await self._link.read(
                lambda s: gather(subject, s.memory.known(), s.memory.pages, surely_personal=True)
            )
            self._gathered = (typed, frozenset(memory.id for memory in found))
            self._filter()

    def action_gather(self) -> None:
        """The tags of the memory under the cursor come first, then the commonest."""
        counts = Counter(tag for _, m in self._searchable or () if m.status is not Status.SUPERSEDED for tag in m.tags)
        own = self.rows.current.tags if self.rows.current else ()
        tags = [f"#{tag}" for tag in dict.fromkeys([*own, *dict(counts.most_common(_MOST_TAGS_OFFERED))])]

        def show(tag: str) -> None:
            self._words.value = printable(tag)

        if tags:
            self.app.push_screen(Choose("Gather everything about whom, or what?", tags, show))
        else:
            self.notify("No memory has a tag yet. Type # and a name in the filter.")

    def on_select_changed(self) -> None:
        self._filter()

    def _filter(self, at: str | None = None) -> None:
        if self._searchable is None:
            return
        reaches, statuses = _SCOPES[str(self._scope.value)], _STATUSES[str(self._status.value)]
        typed, found = self._words.value.strip(), self._searchable
        for word in {f" {typed.casefold()} "} if typed[1:] and typed[0] == "#" else set(typed.casefold().split()):
            found = [entry for entry in found if word in entry[0]]
        ids = {memory.id for _, memory in found} | (self._gathered[1] if self._gathered[0] == typed else set())
        shown = [m for _, m in self._searchable if m.id in ids and m.status in statuses and m.scope.reach in reaches]
        nothing = "No memory matches." if self._searchable else "None yet. Say “Remember this: …” in the chat."
        self.rows.show(shown, nothing, at=at)
        self.rows.border_title = f"{len(shown):,} of {counted(len(self._searchable), 'memory', 'memories')}"

    def on_rows_moved(self) -> None:
        self._links = ()
        self._details.update(stacked(*_describe(memory)) if (memory := self.rows.current) else "")
        self.refresh_bindings()
        self._load_past()

    @job(latest_only=True)
    async def _load_past(self) -> None:
        """The timeline asks git, so it waits until the cursor has come to rest."""
        await asyncio.sleep(0.15)
        if memory := self.rows.current:
            periods, self._links = await self._link.read(
                lambda s: (s.memory.timeline(memory.id), s.memory.links(memory.id))
            )
            self._details.update(stacked(*_describe(memory), *_timeline(periods), *_links(self._links)))
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        memory = self.rows.current
        if action == "on_memory":
            return memory is not None and memory.status is Status.PROPOSED
        if action == "follow":
            return bool(self._links)
        return memory is not None or action not in _ON_A_MEMORY

    @job()
    async def action_open(self) -> None:
        if memory := self.rows.current:
            edit_in_vault(self.app, self._link, memory.path)

    @job()
    async def action_edit_soul(self) -> None:
        edit_in_vault(self.app, self._link, "soul.md")

    def action_on_memory(self, command: str) -> None:
        if memory := self.rows.current:
            self._send(f"{command} {memory.id}")

    def action_pin(self) -> None:
        self.action_on_memory("/unpin" if self.rows.current and self.rows.current.pinned else "/pin")

    def action_scope(self) -> None:
        if memory := self.rows.current:
            question = "Scope: global, private, project:NAME or task:KIND"
            self.app.push_screen(
                Ask(question, lambda to: self._send(f"/scope {memory.id} {to}"), value=str(memory.scope))
            )

    def action_forget(self) -> None:
        if memory := self.rows.current:
            question = f"Forget {quoted(memory.text)}?"
            self.app.push_screen(Confirm(question, "forget", lambda: self._send(f"/forget {memory.id}")))

    def action_undo(self) -> None:
        self.app.push_screen(Confirm("Undo the last change to the vault?", "undo", lambda: self._send("/undo")))

    def action_follow(self) -> None:
        ids = {f"{memory.text[:200]} ({memory.id})": memory.id for memory in self._links[:_MOST_LINKS_SHOWN]}
        self.app.push_screen(Choose("Go to which linked memory?", list(ids), lambda chosen: self._go_to(ids[chosen])))

    def _go_to(self, memory_id: str) -> None:
        if all(memory.id != memory_id for memory in self.rows.items):
            self._words.value, self._scope.value, self._status.value = "", "any scope", "any status"
        self._filter(at=memory_id)

    def _send(self, command: str) -> None:
        self.post_message(CommandAsked(command))


def _searchable(memories: Sequence[Memory]) -> list[tuple[str, Memory]]:
    newest_first = sorted(memories, key=lambda m: (-m.created_at, m.id))
    return [(f"{m.text} {m.id} {m.scope} {' '.join(f'#{tag}' for tag in m.tags)} ".casefold(), m) for m in newest_first]


def _row(memory: Memory) -> tuple[Content, Content]:
    return one_line(memory.text, MUTED if memory.status is Status.SUPERSEDED else ""), dotted(
        tag_list(memory.tags, longest=22),
        "pinned" if memory.pinned else "",
        "" if memory.scope.reach is Reach.GLOBAL else one_line(str(memory.scope), MUTED, longest=24),
        "" if memory.status is Status.CURRENT else status_label(memory.status),
    )


def _describe(memory: Memory) -> Iterator[Content]:
    yield clipped(memory.text, lines=40, characters=3000, rest="Enter opens the file.")
    yield memory_fields(memory)
    yield one_line(memory.path, MUTED)
    yield from what_it_asks(memory)


def _timeline(periods: Sequence[Period]) -> Iterator[Content]:
    if periods:
        yield plain("\nTimeline", "bold")
    for period in reversed(periods):
        span = f"{day(period.start)} to {day(period.end)}" if period.end else f"from {day(period.start)}"
        yield Content.assemble(("○ " if period.fate else "● ", MUTED), one_line(period.text, longest=160))
        yield Content.assemble(
            "  ", dotted(span, period.fate or status_label(period.status), period.commit or "not yet committed")
        )


def _links(links: Sequence[Memory]) -> Iterator[Content]:
    if links:
        yield plain("\nLinks", "bold")
    for memory in links[:_MOST_LINKS_SHOWN]:
        yield Content.assemble(("→ ", MUTED), one_line(memory.text, longest=120))
    if len(links) > _MOST_LINKS_SHOWN:
        yield plain(f"and {len(links) - _MOST_LINKS_SHOWN:,} more", MUTED)
