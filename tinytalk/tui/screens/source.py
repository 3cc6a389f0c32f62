"""One source of one turn: its text, its scores, and the seven checks."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from tinytalk.chat.result import Turn
from tinytalk.chat.why import Answer, Check, explain
from tinytalk.domain.memory import Memory, Source
from tinytalk.domain.verdict import Verdict
from tinytalk.text import quoted
from tinytalk.tui.display import BAD, GOOD, MUTED, WARNING, clipped, key_hint, one_line, plain, stacked
from tinytalk.tui.editor import edit_in_vault
from tinytalk.tui.jobs import job
from tinytalk.tui.labels import dotted, enforcement, memory_fields, reason_words, what_it_asks
from tinytalk.tui.screens.dialogs import Confirm, Dialog
from tinytalk.tui.session_bridge import CommandAsked, SessionBridge


class SourceScreen(Dialog):
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "pin"), Binding("e", "edit"), Binding("f", "forget")]

    def __init__(self, link: SessionBridge, turn: Turn, verdict: Verdict) -> None:
        super().__init__()
        self._link, self._turn, self._verdict = link, turn, verdict
        self._now: Memory | None = None
        """The memory as the vault has it now; the verdict has it as it was."""
        self._checks = VerticalGroup(id="checks")
        self._findings = Static()
        self._keys = self.keys(escape="close")

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog -large") as dialog:
            dialog.border_title = one_line(self._verdict.memory.path, longest=64)
            with VerticalScroll():
                yield Static(stacked(*_describe(self._verdict, self._turn)))
                yield self._findings
                yield self._checks
            yield self._keys

    def on_mount(self) -> None:
        self._findings.display = False
        if self._verdict.memory.source is not Source.NOTES:
            self._link.vault_changed.subscribe(self, lambda _: self._load())
            self._load()

    @job(latest_only=True)
    async def _load(self) -> None:
        then = self._verdict.memory
        self._now = now = await self._link.read(lambda s: next((m for m in s.memory.scan() if m.id == then.id), None))
        hints = [key_hint("esc", "close", "screen.dismiss")]
        if now:
            hints[:0] = [
                key_hint("p", "unpin" if now.pinned else "pin", "screen.pin"),
                key_hint("e", "edit", "screen.edit"),
                key_hint("f", "forget", "screen.forget"),
            ]
        self._keys.update(Content("   ").join(hints))
        checks = await self._link.read(lambda session: explain(self._turn, then.id, session.memory.get(then.id)))
        findings = list(_first_failure(checks))
        if now is None or now.text != then.text:
            since = f"It now reads {quoted(now.text)}" if now else "It has since been removed."
            findings.insert(0, one_line(since, WARNING))
        self._findings.update(stacked(*findings))
        self._findings.display = bool(findings)
        if not self._checks.children:
            self._checks.mount_all(_checks(checks))

    def action_pin(self) -> None:
        if self._now:
            self.post_message(CommandAsked(f"/{'unpin' if self._now.pinned else 'pin'} {self._now.id}"))

    @job()
    async def action_edit(self) -> None:
        if self._now:
            edit_in_vault(self.app, self._link, self._now.path)

    def action_forget(self) -> None:
        if memory := self._now:
            forget = CommandAsked(f"/forget {memory.id}")
            self.app.push_screen(Confirm(f"Forget {quoted(memory.text)}?", "forget", lambda: self.post_message(forget)))


def _describe(verdict: Verdict, turn: Turn) -> Iterator[Content | str]:
    yield clipped(verdict.text, lines=200, characters=10_000, rest="The file has all.").stylize_before("bold")
    if verdict.passage is not None:
        yield plain("This is the part that applies, of a longer note.", MUTED)
    yield memory_fields(verdict.memory)
    yield ""
    fate = "Sent" if verdict.sent else "Shown to you only" if verdict.listed else "Left out"
    yield dotted(Content.styled(f"{fate}: {reason_words(verdict)}", GOOD if verdict.sent else WARNING), verdict.detail)
    if scores := verdict.scores:
        parts = [f"{name} {score:.2f}" for name, score in scores.parts.items()]
        yield dotted(Content(f"Score {scores.total:.2f}"), f"floor {scores.floor:.2f}", *parts)
        if scores.words:
            yield one_line("Shared words: " + ", ".join(scores.words), MUTED)
    if verdict.via:
        yield one_line("Via " + " → ".join(verdict.via), "$text-secondary")
    yield from enforcement(turn, verdict.memory.id)
    yield from what_it_asks(verdict.memory)


def _checks(checks: Sequence[Check]) -> Iterator[HorizontalGroup]:
    for number, check in enumerate(checks, 1):
        decided = check.answer in (Answer.YES, Answer.NO)
        mark, style = ("✗", f"bold {BAD}") if check.failed else ("✓", GOOD) if decided else ("·", MUTED)
        answer = dotted(plain(check.answer, style), check.detail)
        yield HorizontalGroup(
            Static(Content.assemble((mark, style), f" {number}. "), classes="number"),
            Static(Content.assemble(plain(check.question), " ", answer), classes="answer"),
        )


def _first_failure(checks: Sequence[Check]) -> Iterator[Content]:
    for number, check in [(number, check) for number, check in enumerate(checks, 1) if check.failed][:1]:
        yield one_line(f"Check {number} failed: {check.detail}", BAD)
        yield one_line(check.fix, WARNING)
