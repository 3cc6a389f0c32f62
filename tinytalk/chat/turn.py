"""One turn, from a message to its reply."""

import contextlib
from dataclasses import replace
from threading import Event

from tinytalk.chat import answering, commands, saving
from tinytalk.chat.result import AnsweredBy, Listener, Turn
from tinytalk.chat.session import Session
from tinytalk.domain.receipt import Outcome
from tinytalk.errors import TinyTalkError
from tinytalk.language.intents.intent import Intent, read_intent
from tinytalk.memory.service import MemoryService
from tinytalk.models.backend import ModelError
from tinytalk.progress import ignore
from tinytalk.retrieve.memories import lookups

LONGEST_MESSAGE = 2_000_000


def take_turn(
    session: Session, text: str, listen: Listener = ignore, stop: Event | None = None, *, material: str | None = None
) -> Turn:
    """Take one message or slash command. What cannot be done comes back as a refused turn, with the reason.

    `material` goes to the model after the message, and is never read as a command or a request to remember.
    """
    with session.busy():
        text = (f"{text}\n\n{material}" if material else text).encode(errors="replace").decode()
        spoken, warnings = False, []
        try:
            _refuse_the_unreadable(text)
            warnings = session.catch_up(commit=not commands.is_preview(text))
            typed_command = not material and commands.is_command(text)
            intent = Intent(text=text, asked=text) if material or typed_command else read_intent(text)
            if command := text if typed_command else _command_for(intent, session.memory):
                turn, spoken = commands.run(session, command, listen, stop)
            else:
                turn, spoken = _converse(session, intent, listen, stop, notice=not material), True
        except TinyTalkError as error:
            turn = Turn(reply=str(error), answered_by=AnsweredBy.REFUSED)
        return session.record(replace(turn, message=text, warnings=(*warnings, *turn.warnings)), spoken=spoken)


def _converse(session: Session, intent: Intent, listen: Listener, stop: Event | None, *, notice: bool) -> Turn:
    """Save what was asked for; answer from the vault, or else with the model; then offer what is worth keeping."""
    memory, models = session.memory, session.models
    saved, asked = Turn(), intent.text

    if intent.save:
        if intent.asked and not intent.question:
            # A turn that cannot fit is refused before anything is saved. A model that cannot load loses no save.
            with contextlib.suppress(ModelError):
                answering.prepare(intent.text, session.scene(), memory, models, listen)
        saved = saving.from_request(intent.save, memory, session.conversation, listen)
        if not intent.asked:
            return saved
        session.sweep()
        if saving.is_withheld(saved, memory):
            asked = intent.asked

    try:
        turn = intent.question and answering.look_up(intent.question, session.scene(), memory)
        if not turn:
            ready = answering.prepare(asked, session.scene(), memory, models, listen)
            turn = answering.speak(ready.having(message=intent.text, memory=saved.memory), models, listen, stop)
    except TinyTalkError as error:
        if saved.memory is None or saved.memory.outcome is Outcome.NOT_SAVED:
            raise
        return replace(saved, warnings=(*saved.warnings, f"The rest of the message was not answered. {error}"))

    if saved.memory:
        warnings = (*saved.warnings, *turn.warnings)
        return replace(turn, memory=saved.memory, private=turn.private or saved.private, warnings=warnings)
    if notice and turn.answered_by is AnsweredBy.MODEL:
        auto_save = session.settings.auto_save and not session.conversation.unsaved
        return saving.with_offers(intent.text, turn, memory, auto_save=auto_save)
    return turn


def _command_for(intent: Intent, memory: MemoryService) -> str | None:
    """The slash command that a message asks for in plain words."""
    if search := intent.search:
        return f"/{'recall' if search.answer else 'search'} {search.words}"
    return f"/forget {intent.forget}" if intent.forget and lookups.find(intent.forget, memory.known()) else None


def _refuse_the_unreadable(text: str) -> None:
    if not text.strip():
        raise TinyTalkError("The message is empty.")
    if len(text) > LONGEST_MESSAGE:
        raise TinyTalkError(
            f"The message has {len(text):,} characters, far more tokens than a window holds, and the limit is "
            f"{LONGEST_MESSAGE:,}. Nothing was sent or saved. /ingest takes a whole document."
        )
