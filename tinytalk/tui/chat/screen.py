"""The chat's keys, and what each does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from tinytalk.tui.chat import inspecting
from tinytalk.tui.chat.completion import SCREEN_COMMANDS
from tinytalk.tui.chat.composer import Composer
from tinytalk.tui.chat.outbox import Outbox
from tinytalk.tui.chat.panes import ChatPanes
from tinytalk.tui.chat.startup import Startup
from tinytalk.tui.chat.transcript import TranscriptView
from tinytalk.tui.jobs import job
from tinytalk.tui.session_bridge import SessionBridge

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn


class ChatScreen(ChatPanes):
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
        Binding("f5", "about", "People"),
        Binding("ctrl+y", "copy_reply", show=False, priority=True),
        Binding("escape", "back", "Stop", show=False),
        *(Binding(f"ctrl+{letter}", f"answer('{letter}')", show=False, priority=True) for letter in "sxk"),
    ]

    def __init__(self, link: SessionBridge, warnings: Sequence[str], *, resume_last: bool) -> None:
        super().__init__(link)
        self.outbox = Outbox(self, link)
        self.startup = Startup(self, self.outbox, link, warnings, resume_last=resume_last)

    def on_mount(self) -> None:
        self.call_after_refresh(self._start)

    @job()
    async def _start(self) -> None:
        await self.startup.run()

    @property
    def has_unsent_text(self) -> bool:
        return bool(self.composer.text.strip() or self.outbox.queued)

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

    async def on_composer_submitted(self, event: Composer.Submitted) -> None:
        typed = event.text.rstrip().lower()
        if typed.lstrip() == "/quit":
            await self.app.run_action("quit")
        elif typed == "/about":
            self.action_about()
        elif typed in SCREEN_COMMANDS:
            await self.run_action(SCREEN_COMMANDS[typed].action)
        else:
            self.questions.pass_over()
            self.outbox.say(event.text, replaces=self._editing)
        self._edit(None)

    def on_transcript_view_selected(self, event: TranscriptView.Selected) -> None:
        self.sidebar.show(event.turn)

    def on_option_list_option_selected(self, _: OptionList.OptionSelected) -> None:
        self.composer.action_complete()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self._narrow and self.sidebar not in event.widget.ancestors:
            self.sidebar.display = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.questions.accepts(parameters[0]) if action == "answer" else True

    def action_answer(self, letter: str) -> None:
        self.questions.answer(letter)

    def action_command(self, text: str) -> None:
        self.outbox.command(text)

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
        elif self.outbox.stop():
            pass
        elif self.transcript.selected or not self.composer.has_focus:
            self.transcript.deselect()
            self.transcript.scroll_end(animate=False)
            self.sidebar.show(self._latest_sources)
            self.composer.focus()
        elif self._editing:
            self._edit(None)
        elif not self.composer.text.strip() and (text := self.outbox.unqueue_last()):
            self.composer.put(text)

    def _last_question(self) -> Turn | None:
        turns = self.transcript.turns
        if self.outbox.busy:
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
            self.outbox.say(turn.message, replaces=turn)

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

    def action_about(self) -> None:
        from tinytalk.tui.screens.about import AboutScreen

        if self._can_leave():
            self.app.push_screen(AboutScreen(self._link))

    def action_review(self) -> None:
        from tinytalk.tui.screens.review.screen import ReviewScreen

        if self._can_leave():
            self.app.push_screen(ReviewScreen(self._link))

    def action_conversations(self) -> None:
        from tinytalk.tui.screens.conversations import ConversationsScreen

        if self._can_leave():
            self.app.push_screen(ConversationsScreen(self._link, self.outbox.change_conversation))

    def action_models(self) -> None:
        if self._can_leave():
            self.startup.open_picker()
