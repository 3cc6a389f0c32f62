"""Telling which conversation a client's history belongs to. The API gives a conversation no name."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tinytalk.chat.clients.footer import without_footer
from tinytalk.chat.conversation import Conversation
from tinytalk.domain.memory import Snapshot
from tinytalk.domain.policy import Audience
from tinytalk.language.intents.wrapping import without_file_list
from tinytalk.prompt.page import Exchange

MOST_EARLIER_TURNS = 200
_MOST_CHATS = 64
_MOST_CHARACTERS_A_TOKEN = 8


@dataclass(frozen=True)
class Said:
    exchange: Exchange
    """As `comparable` gives it."""
    number: int
    """Of its turn in the conversation. What a client brought with it has a number below zero."""


@dataclass(eq=False)
class ClientChat:
    conversation: Conversation
    seen: tuple[Snapshot, Audience] | None
    """The vault as it was when the live window was last held to it."""
    said: list[Said] = field(default_factory=list)
    told: set[str] = field(default_factory=set)
    """The unheeded settings that the person has been told of."""

    def keep_within(self, window: int) -> int:
        """Take out the oldest turns, as far as they could never fit, to spare counting them. Returns how many."""
        room, kept = window * _MOST_CHARACTERS_A_TOKEN, 0
        for one in self.said[::-1][:MOST_EARLIER_TURNS]:
            if (room := room - len(one.exchange.message) - len(one.exchange.reply)) < 0:
                break
            kept += 1
        for one in self.said[-MOST_EARLIER_TURNS - 1 : len(self.said) - kept]:
            self.conversation.window.remove(one.number)
        return len(self.said) - kept


def comparable(exchange: Exchange) -> Exchange:
    return Exchange(without_file_list(exchange.message), " ".join(without_footer(exchange.reply).split()))


class ClientChats:
    def __init__(self) -> None:
        self._newest_first: list[ClientChat] = []

    @property
    def latest(self) -> ClientChat | None:
        return next(iter(self._newest_first), None)

    def keep(self, chat: ClientChat) -> None:
        self._newest_first = [chat, *(other for other in self._newest_first if other is not chat)][:_MOST_CHATS]

    def going_on_from(self, history: Sequence[Exchange], message: str, *, after_a_call: bool) -> ClientChat | None:
        """The chat that has this history, set back to it. A client may leave out the oldest turns, or redo the last."""
        if not (history or after_a_call):
            return None
        for redone in (0, 1):
            for chat in self._newest_first:
                said = chat.said[: len(chat.said) - redone]
                same = [one.exchange for one in said[-len(history) :]] == list(history)
                if same and (not redone or chat.said[-1].exchange.message == without_file_list(message)):
                    while redone and len(chat.conversation.turns) > max(chat.said[-1].number, 0):
                        chat.conversation.take_back()
                    for left_out in (*said[: -len(history)], *chat.said[len(said) :]):
                        chat.conversation.window.remove(left_out.number)
                    chat.said = said[-len(history) :]
                    return chat
        return None
