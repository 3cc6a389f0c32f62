"""What the command palette offers in the chat: its keys' actions, and the slash commands."""

from collections.abc import Iterator
from functools import partial

from textual.app import SystemCommand
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from tinytalk.tui.chat.screen import ChatScreen

_ACTIONS = (
    ("New conversation", "Start afresh; memories stay (Ctrl+N)", "command('/new')"),
    ("New unsaved conversation", "Start one that is never written to disk", "command('/new --unsaved')"),
    ("Conversations", "Search, resume, rename, export or delete (Ctrl+O)", "conversations"),
    ("Memories", "Browse, filter and edit (Ctrl+F)", "memories"),
    ("People and projects", "All that is known of each, and of you (F5)", "about"),
    ("Review", "Answer offers, settle conflicts, accept proposals, keep or revert changes (F3)", "review"),
    ("Model", "Switch to another, or download one (F4)", "models"),
    ("Edit the soul", "Open the assistant's identity and rules in your editor", "edit_soul"),
    ("Sidebar", "Show or hide the sources (Ctrl+T)", "sidebar"),
    ("Exact prompt", "The text that the model received (F2)", "prompt"),
    ("Retry", "Ask again for the last reply (Ctrl+R)", "retry"),
    ("Edit and resend", "Change the last message (Ctrl+E in an empty input)", "edit_last"),
    ("Copy the reply", "To the clipboard (Ctrl+Y)", "copy_reply"),
    ("Copy a code block", "From the reply to the clipboard", "copy_code"),
    ("Write in your editor", "Open the draft in $EDITOR (Ctrl+G)", "editor"),
)


def chat_actions(chat: ChatScreen) -> Iterator[SystemCommand]:
    for title, summary, action in _ACTIONS:
        yield SystemCommand(title, summary, partial(chat.run_action, action))


class SlashCommands(Provider):
    """Choosing one puts it in the input, so that nothing runs before its arguments are typed."""

    async def discover(self) -> Hits:
        for usage, summary, offer in self._commands():
            yield DiscoveryHit(Content(usage), offer, help=summary)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for usage, summary, offer in self._commands():
            if score := matcher.match(usage.split()[0]) or (0.1 if query.casefold() in summary.casefold() else 0):
                yield Hit(score / 2, Content(usage), offer, help=summary)

    def _commands(self) -> Iterator[tuple[str, str, partial[None]]]:
        from tinytalk.chat.commands import COMMANDS

        if isinstance(self.screen, ChatScreen):
            for command in COMMANDS.values():
                yield command.usage, command.summary, partial(self.screen.start_command, command.name)
