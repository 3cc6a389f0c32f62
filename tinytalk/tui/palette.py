"""The slash commands, in the command palette."""

from collections.abc import Iterator
from functools import partial

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from tinytalk.tui.chat.screen import ChatScreen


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
