"""The split pane: the conversation and the input on the left, one turn's sources on the right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import OptionList

from tinytalk.tui.chat import inspecting
from tinytalk.tui.chat.completion import SCREEN_COMMANDS, Completions
from tinytalk.tui.chat.composer import Composer
from tinytalk.tui.chat.dialogue import Dialogue, has_sources
from tinytalk.tui.chat.offer import Offer
from tinytalk.tui.chat.sidebar import Sidebar
from tinytalk.tui.chat.startup import Startup
from tinytalk.tui.chat.transcript import Transcript
from tinytalk.tui.chat.welcome import Welcome
from tinytalk.tui.jobs import job
from tinytalk.tui.session_bridge import SessionBridge
from tinytalk.tui.widgets.activity import Activity
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.title_bar import TitleBar

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn

WIDE = 100
"""The columns that two panes need."""


class ChatScreen(Screen[None]):
    AUTO_FOCUS = "Composer"
    # Ctrl+B, Ctrl+A and Ctrl+L are left alone: tmux, screen and shells have them.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "sidebar", "Sources"),
        Binding("ctrl+f", "memories", "Memories"),
        Binding("ctrl+o", "conversations", "Chats"),
        Binding("ctrl+n", "command('/new')", "New"),
        Binding("f3", "review", "Review"),
        Binding("f2", "prompt", "Prompt"),
        Binding("f4", "models", "Model"),
        Binding("ctrl+r", "retry", "Retry"),
        Binding("ctrl+y", "copy_reply", show=False, priority=True),
        Binding("escape", "back", "Stop", show=False),
        *(Binding(f"ctrl+{letter}", f"answer('{letter}')", show=False, priority=True) for letter in "sxk"),
    ]

    def __init__(self, link: SessionBridge, warnings: Sequence[str], *, resume_last: bool) -> None:
        super().__init__()
        self._link = link
        self._completions = Completions(link)
        self.offer = Offer()
        self.transcript = Transcript(Welcome(link.settings.vault), self.offer)
        self.composer = Composer(self._completions)
        self.sidebar = Sidebar(link)
        self.dialogue = Dialogue(self, link)
        self.startup = Startup(self, link, warnings, resume_last=resume_last)
        self._latest_sources: Turn | None = None
        self._editing: Turn | None = None
        self._narrow: bool | None = None
        self._sidebar_wanted = True

    def compose(self) -> ComposeResult:
        yield TitleBar()
        with Horizontal(id="panes"):
            with Vertical(id="talk"):
                yield self.transcript
                yield Activity(self._link)
                yield self._completions
                yield self.composer
            yield self.sidebar
        yield KeyBar()

    def on_mount(self) -> None:
        self._fit(self.app.size.width)
        self.call_after_refresh(self._start)

    @job()
    async def _start(self) -> None:
        await self.startup.run()

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size.width)

    def _fit(self, width: int) -> None:
        if self._narrow != (narrow := width < WIDE):
            self._narrow = narrow
            self._open_sidebar(self._sidebar_wanted and not narrow)

    def _open_sidebar(self, opened: bool) -> None:
        if not opened and self.sidebar.has_focus_within:
            self.composer.focus()
        self.sidebar.display = opened

    @property
    def has_unsent_text(self) -> bool:
        return bool(self.composer.text.strip() or self.dialogue.queued)

    @property
    def _turn_in_view(self) -> Turn | None:
        """The selected turn, or else the latest that was not a command."""
        turns = self.transcript.turns
        answered = (turn for turn in reversed(turns) if turn.answered_by != "command")
        return self.transcript.selected or next(answered, turns[-1] if turns else None)

    def start_command(self, name: str) -> None:
        if self.composer.text.strip():
            self.composer.add_to_history(self.composer.draft)
        self.composer.put(f"{name} ")
        self.composer.focus()

    async def redraw(self, *, keep_notices: bool = False) -> None:
        """After the session has moved to another conversation."""
        self._edit(None)
        self.offer.withdraw()
        await self.transcript.show(self._link.opened.conversation.turns, keep_notices=keep_notices)
        self.composer.add_to_history(
            *(turn.message for turn in self.transcript.turns if turn.message and not turn.private)
        )
        self.show_latest_sources(next(filter(has_sources, reversed(self.transcript.turns)), None))
        self.show_setting()

    def show_latest_sources(self, turn: Turn | None) -> None:
        self._latest_sources = turn
        if not self.transcript.selected:
            self.sidebar.show(turn)

    def show_setting(self) -> None:
        session = self._link.opened
        project = f"project {session.memory.project}" if session.memory.project else ""
        self.app.title = " · ".join(
            filter(None, ("TinyTalk", session.vault.user, project, "unsaved" * session.conversation.unsaved))
        )
        if session.models.info:
            self.app.sub_title = session.models.info.name
        self.sidebar.describe_model()
        for notice in session.take_notices():
            self.transcript.tell(notice)

    @job()
    async def rest(self) -> None:
        if self._link.session:
            await self._link.change(lambda session: session.idle())
            self.show_setting()

    async def on_composer_submitted(self, event: Composer.Submitted) -> None:
        typed = event.text.rstrip().lower()
        if typed.lstrip() == "/quit":
            await self.app.run_action("quit")
        elif typed in SCREEN_COMMANDS:
            await self.run_action(SCREEN_COMMANDS[typed].action)
        else:
            self.dialogue.say(event.text, replaces=self._editing)
        self._edit(None)

    def on_transcript_selected(self, event: Transcript.Selected) -> None:
        self.sidebar.show(event.turn)

    def on_option_list_option_selected(self, _: OptionList.OptionSelected) -> None:
        self.composer.action_complete()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self._narrow and self.sidebar not in event.widget.ancestors:
            self.sidebar.display = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.offer.accepts(parameters[0]) if action == "answer" else True

    def action_answer(self, letter: str) -> None:
        self.offer.answer(letter)

    def action_command(self, text: str) -> None:
        self.dialogue.command(text)

    def action_page(self, direction: int) -> None:
        if direction < 0:
            self.transcript.action_page_up()
        else:
            self.transcript.action_page_down()

    def action_sidebar(self) -> None:
        if self._narrow and not self.sidebar.display:
            self.action_focus_sidebar()
            return
        self._open_sidebar(not self.sidebar.display)
        if not self._narrow:
            self._sidebar_wanted = self.sidebar.display

    def action_focus_sidebar(self) -> None:
        self._open_sidebar(True)
        self.sidebar.sources.focus()

    def action_back(self) -> None:
        """Esc undoes the nearest thing."""
        if self._completions.display:
            self._completions.close()
        elif self.sidebar.has_focus_within:
            (self.transcript if self.transcript.selected else self.composer).focus()
        elif self.dialogue.stop():
            pass
        elif self.transcript.selected or not self.composer.has_focus:
            self.transcript.deselect()
            self.transcript.scroll_end(animate=False)
            self.sidebar.show(self._latest_sources)
            self.composer.focus()
        elif self._editing:
            self._edit(None)
        elif not self.composer.text.strip() and (text := self.dialogue.unqueue_last()):
            self.composer.put(text)

    def _edit(self, turn: Turn | None) -> None:
        self._editing = turn
        self.composer.border_title = "Replaces the last message · esc cancels" if turn else None

    def _last_question(self) -> Turn | None:
        turns = self.transcript.turns
        if self.dialogue.busy:
            self.notify("A reply is being written. Esc stops it.")
        elif not turns or turns[-1].answered_by == "command":
            self.notify("The last turn is not a question, so there is nothing to ask again.")
        else:
            return turns[-1]
        return None

    def action_retry(self) -> None:
        if turn := self._last_question():
            if self.composer.draft == turn.message:
                self.composer.clear()
            self.dialogue.say(turn.message, replaces=turn)

    def action_edit_last(self) -> None:
        if turn := self._last_question():
            if self.composer.text.strip():
                self.composer.add_to_history(self.composer.draft)
            self._edit(turn)
            self.composer.put(turn.message)
            self.transcript.deselect()
            self.composer.focus()

    def action_editor(self) -> None:
        self.composer.action_editor()

    def action_copy_reply(self) -> None:
        inspecting.copy_reply(self.app, self._turn_in_view)

    def action_copy_code(self) -> None:
        inspecting.copy_code(self.app, self._turn_in_view)

    def action_view_turn(self) -> None:
        inspecting.view_whole(self.app, self._turn_in_view)

    def action_prompt(self) -> None:
        inspecting.view_prompt(self.app, self.sidebar.turn)

    @job()
    async def action_edit_soul(self) -> None:
        from tinytalk.tui.editor import edit_in_vault

        edit_in_vault(self.app, self._link, "soul.md")

    def _can_leave(self) -> bool:
        if self._link.session is None:
            self.notify("The vault is not open yet.")
        return self._link.session is not None

    def action_memories(self) -> None:
        from tinytalk.tui.screens.memories import MemoriesScreen

        if self._can_leave():
            self.app.push_screen(MemoriesScreen(self._link))

    def action_review(self) -> None:
        from tinytalk.tui.screens.review import ReviewScreen

        if self._can_leave():
            self.app.push_screen(ReviewScreen(self._link))

    def action_conversations(self) -> None:
        from tinytalk.tui.screens.conversations import ConversationsScreen

        if self._can_leave():
            self.app.push_screen(ConversationsScreen(self._link, self.dialogue))

    def action_models(self) -> None:
        if self._can_leave():
            self.startup.open_picker()
