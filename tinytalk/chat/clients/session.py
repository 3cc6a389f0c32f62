"""One session for all clients. Each request is an ordinary turn, in the conversation that its history belongs to."""

from dataclasses import replace
from threading import Event

from tinytalk.chat import commands, confidences, live
from tinytalk.chat.answering import Scene
from tinytalk.chat.attachments.attachments import Attachments
from tinytalk.chat.clients import discretion, footer
from tinytalk.chat.clients.chats import MOST_EARLIER_TURNS, ClientChat, ClientChats, Said, comparable
from tinytalk.chat.clients.chores import do_chore
from tinytalk.chat.clients.relay import Relay
from tinytalk.chat.clients.request import ClientReply, ClientRequest
from tinytalk.chat.clients.retries import Retries
from tinytalk.chat.clients.tools import Offering
from tinytalk.chat.commands.call import split_command
from tinytalk.chat.conversation import Conversation
from tinytalk.chat.hearing import Hearing
from tinytalk.chat.result import AnsweredBy, Listener, Turn
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.domain.memory import Memory, Snapshot
from tinytalk.domain.transcript import ACKNOWLEDGEMENT
from tinytalk.language.intents.chores import is_a_chore
from tinytalk.language.intents.confidences import read_confidence
from tinytalk.language.intents.intent import read_intent
from tinytalk.language.intents.wrapping import Wrapped, unwrap
from tinytalk.language.secrets import blanked, secrets_in
from tinytalk.models.backend import Ending, ModelError
from tinytalk.prompt.budget import reserve_for
from tinytalk.prompt.fitting import TooLargeError
from tinytalk.prompt.page import Exchange
from tinytalk.settings import Settings
from tinytalk.text import counted, quoted

OPEN_TO_CLIENTS = (
    *("/remember", "/keep", "/dismiss", "/inbox", "/forget", "/undo", "/settle", "/pin", "/unpin", "/expire"),
    *("/memory", "/agenda", "/search", "/recall", "/preview", "/sources", "/context", "/why", "/autosave"),
    *("/todo", "/done", "/snooze"),
)
"""None reads this machine's files, shows or frees a private memory, or changes the user, project or model."""

_MOST_LAPSED = 200
_DOUBTED = "Nothing was saved or forgotten, since the request may be the document's. Send it in a message of its own."


class ClientSession(Session):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._request = ClientRequest(message="")
        self._wrapped: Wrapped | None = None
        self._chats, self._retries, self._offering = ClientChats(), Retries(), Offering()
        self._lapsed: list[Memory] = []
        """What has been forgotten or replaced while serving, which a client's history may still repeat."""
        self._private: tuple[Snapshot | None, list[Memory]] = None, []

    def answer(self, request: ClientRequest, listen: Listener, stop: Event) -> ClientReply:
        """Raises `TooLargeError` or `ModelError` if there is nothing to show but that."""
        with self.busy():
            self._request, self._wrapped = request, None
            chore = is_a_chore(request.message, request.instructions)
            for_a_program = chore or request.schema is not None
            relay = Relay(listen, request.stops, stop, verbatim=for_a_program)
            if request.tools.demanded:
                self._offering.insist(request.tools, None if chore else self.models.model(listen))
            if chore:
                model = self.models.model(listen)
                turn = do_chore(request, model, reserve_for(model.info.window, self._max_reply()), relay, stop)
                turn, chat = replace(turn, warnings=(*turn.warnings, *_unheeded(request.unheeded))), None
            else:
                self._wrapped = unwrap(request.message, request.instructions, self.memory.reader)
                if self._wrapped and self._wrapped.retrieved:
                    request = replace(request, message=self._wrapped.question)
                turn, chat = self._take(request, relay, stop)
            relay.finish()
            if relay.met_stop_words:
                turn = replace(turn, reply=relay.sent, ending=Ending.COMPLETE)
            body = relay.sent if turn.answered_by is AnsweredBy.MODEL else _line_for_line(turn.reply)
            text = body if for_a_program else footer.with_footer(body, turn)
            if chat:
                number = len(chat.conversation.turns) - 1
                chat.said.append(Said(comparable(Exchange(request.message, text)), number))
                self._chats.keep(chat)
            return ClientReply(turn, text, tuple(relay.calls))

    def scene(self) -> Scene:
        request = self._request
        return replace(
            super().scene(),
            instructions=request.instructions,
            max_reply=self._max_reply(),
            temperature=request.temperature,
            schema=request.schema,
            wrapped=self._wrapped,
            tools=self._offering.passed(request.tools, self.models.loaded),
        )

    def record(self, turn: Turn, *, spoken: bool) -> Turn:
        if (wrapped := self._wrapped) and not wrapped.retrieved and turn.answered_by is AnsweredBy.MODEL:
            # The client's history keeps the document, and so the next question may be about it.
            message = wrapped.around(turn.message)
            turn = replace(turn, message=message, secrets=(*turn.secrets, *secrets_in(message)))
        if turn.memory and turn.memory.asks_about:
            # A client cannot say yes to forgetting what it was not shown.
            turn = replace(turn, memory=self._public(turn).memory)
        return super().record(turn, spoken=spoken)

    def _first_try(self, request: ClientRequest) -> Turn | None:
        """The turn that this request repeats. With no history, a scan must show that no file has changed."""
        found = self._retries.first_try(request, self.vault.snapshot)
        return self._retries.first_try(request, self.vault.scan()) if found and not request.history else found

    def _retry(self, first_try: Turn, message: str, request: ClientRequest, listen: Listener, stop: Event) -> Turn:
        """The model answers again, and nothing is saved twice."""
        turn = take_turn(self, "", listen, stop, material=read_intent(message).asked or message)
        if request.tools.used:
            return turn
        return replace(turn, memory=first_try.memory, notices=(*turn.notices, _retried(first_try)))

    def _take(self, request: ClientRequest, listen: Listener, stop: Event) -> tuple[Turn, ClientChat | None]:
        wrapped = self._wrapped or Wrapped(whole=request.message, question=request.message)
        message, quoting = wrapped.question, request.schema is not None or not wrapped.may_ask
        name = "" if quoting else _command_in(message)
        if name and name not in OPEN_TO_CLIENTS:
            return Turn(reply=_closed(name)), None
        before = self._seen
        # Without a history, /why can only mean the last answer that any client had.
        about_latest = self._chats.latest if name == "/why" and not request.history else None
        first_try = self._first_try(request)
        if first_try and first_try.answered_by is AnsweredBy.COMMAND:
            return self._public(replace(first_try, notices=(_retried(first_try),))), None

        chat = about_latest or self._chat_for(request)
        self.conversation, self._seen = chat.conversation, chat.seen
        if first_try:
            turn = self._retry(first_try, message, request, listen, stop)
        elif quoting:
            turn = take_turn(self, "", listen, stop, material=message)
            turn = replace(turn, notices=(*turn.notices, *[_DOUBTED] * wrapped.doubted))
        else:
            turn = take_turn(self, message, listen, stop)
            self._retries.note(request, turn, self.vault.snapshot)
        chat.conversation, chat.seen = self.conversation, self._seen
        if before and self._seen:
            self._lapsed = [*self._lapsed, *live.lapsed(*before, *self._seen)][-_MOST_LAPSED:]
        if isinstance(turn.error, TooLargeError | ModelError):
            raise turn.error
        untold = tuple(setting for setting in request.unheeded if setting not in chat.told)
        chat.told.update(untold)
        turn = replace(turn, warnings=(*turn.warnings, *_unheeded(untold)))
        turn = self._offering.told(turn, request.tools, self.models.loaded)
        return self._public(turn), None if about_latest else chat

    def _chat_for(self, request: ClientRequest) -> ClientChat:
        history = list(map(comparable, request.history))
        chat = self._chats.going_on_from(history, request.message, after_a_call=bool(request.tools.used))
        if chat is None:
            conversation = Conversation(self.vault)
            conversation.attachments = Attachments(self.vault.root, reachable=False)
            conversation.window = self._window_of(request.history)
            conversation.hearing = Hearing(exchange.message for exchange in conversation.window.history)
            said = [Said(exchange, number) for number, exchange in enumerate(history, -len(history))]
            chat = ClientChat(conversation, self._seen or (self.vault.snapshot, self.audience()), said)
        if self.models.info and (oldest := chat.keep_within(self.models.info.window)):
            self._notices.append(f"The oldest {counted(oldest, 'turn')} cannot fit the window.")
        return chat

    def _window_of(self, history: tuple[Exchange, ...]) -> live.Window:
        """A history that is new here, without the turns that a conversation held here would have lost."""
        latest = list(enumerate(history, -len(history)))[-MOST_EARLIER_TURNS:]
        secrets = secrets_in(*(exchange.message for _, exchange in latest))
        turns = [
            live.Live(Exchange(blanked(said.message, secrets), blanked(_reply_in(said), secrets)), (), number)
            for (number, said), (_, after) in zip(latest, [*latest[1:], (0, Exchange("", ""))], strict=False)
            if _may_be_live(said, after)
        ]
        window = live.Window(turns, MOST_EARLIER_TURNS)
        if turns:
            snapshot, audience = self.vault.snapshot, self.audience()
            gone = [memory for memory in self._lapsed if not live.still_holds(memory, snapshot, audience)]
            if left := window.evict([*gone, *self._private_memories()], snapshot):
                self._notices.append(
                    f"The model does not see {counted(left, 'earlier turn')} about a private or outdated memory."
                )
        return window

    def _max_reply(self) -> int | None:
        """A client's limit is a ceiling, and often far above the window, so it is never the cause of a refusal."""
        wanted, info = self._request.max_reply, self.models.info
        if wanted is None or info is None:
            return self.settings.max_reply
        return min(wanted, self.settings.max_reply or info.window // 2)

    def _public(self, turn: Turn) -> Turn:
        return discretion.made_public(turn, self._private_memories(), self.memory.faults())

    def _private_memories(self) -> list[Memory]:
        if self._private[0] is not (snapshot := self.vault.snapshot):
            self._private = snapshot, [memory for memory in self.memory.known() if memory.private]
        return self._private[1]

    def _commit_conversation(self) -> None:
        self.vault.commit_conversations()

    def _reread_after_purge(self) -> None:
        self._chats, self._retries, self._lapsed = ClientChats(), Retries(), []
        super()._reread_after_purge()
        self.conversation.attachments = Attachments(self.vault.root, reachable=False)


def _reply_in(exchange: Exchange) -> str:
    return footer.without_footer(exchange.reply) or ACKNOWLEDGEMENT


def _may_be_live(exchange: Exchange, after: Exchange) -> bool:
    withheld = discretion.KEPT_BACK in exchange.reply or confidences.OFF_THE_RECORD in exchange.reply
    struck = (asked := read_confidence(after.message)) and asked.last
    return not (withheld or struck or read_confidence(exchange.message) or commands.is_command(exchange.message))


def _command_in(message: str) -> str:
    return (split_command(message) or [""])[0] if commands.is_command(message) else ""


def _closed(name: str) -> str:
    known = (commands.COMMANDS[name] for name in OPEN_TO_CLIENTS if name in commands.COMMANDS)
    opening = "Say “Remember this: …” to save a memory." if name == "/help" else f"{quoted(name)} does not work here."
    return "\n".join(
        [f"{opening} From a client, these commands work:", *(f"- `{c.usage}`: {c.summary}" for c in known)]
    )


def _line_for_line(plain: str) -> str:
    """Clients show Markdown, which would run the lines of a listing together."""
    return plain.replace("\n", "  \n")


def _retried(first_try: Turn) -> str:
    return f"This message was acted on at {first_try.time:%H:%M}, so sending it again changed nothing."


def _unheeded(settings: tuple[str, ...]) -> tuple[str, ...]:
    return (f"TinyTalk does not support {', '.join(settings)}, so the reply is made without.",) if settings else ()
