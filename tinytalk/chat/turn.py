"""One turn, from a message to its reply."""

import contextlib
from dataclasses import replace
from threading import Event

from tinytalk.chat import answering, commands, confidences, correcting, forgetting, offers, saving
from tinytalk.chat.commands import planning, tasks
from tinytalk.chat.result import AnsweredBy, Listener, Turn
from tinytalk.chat.session import Session
from tinytalk.domain.receipt import Outcome
from tinytalk.errors import TinyTalkError
from tinytalk.language.intents.confidences import Confidence, read_confidence
from tinytalk.language.intents.intent import Intent, read_intent
from tinytalk.memory import receipts
from tinytalk.memory.service import MemoryService
from tinytalk.models.backend import ModelError
from tinytalk.progress import ignore

LONGEST_MESSAGE = 2_000_000


def take_turn(
    session: Session, text: str, listen: Listener = ignore, stop: Event | None = None, *, material: str | None = None
) -> Turn:
    """Take one message or slash command. What cannot be done comes back as a refused turn, with the reason.

    `material` goes to the model after the message, and is never read as a command or a request to remember.
    """
    with session.busy():
        files, spoken, warnings = session.conversation.attachments, False, []
        confidence = None
        text = "\n\n".join(filter(None, (text, material))).encode(errors="replace").decode()
        try:
            _refuse_the_unreadable(text)
            text = text if material else files.read_into(text)
            warnings = session.catch_up(commit=not commands.is_preview(text))
            typed_command = not material and commands.is_command(text)
            intent = Intent(text=text, asked=text)
            if not (material or typed_command):
                after_agenda = planning.was_just_shown(session.conversation.turns, session.audience().now)
                intent = read_intent(text, after_agenda=after_agenda)
            if not typed_command:
                promised = Confidence() if session.conversation.next_off_record else None
                confidence = read_confidence(text, saving=bool(intent.save)) or promised
            if command := text if typed_command else _command_for(intent):
                turn, spoken = commands.run(session, command, listen, stop)
            elif planned := planning.cancel(intent, session.memory) or tasks.finish(intent.finished, session):
                turn = planned
            elif not material and (forgotten := forgetting.in_plain_words(intent, session)):
                turn = forgotten
            elif not material and not intent.save and (offer := files.offer(text)):
                turn = Turn(reply=offer)
            else:
                turn, spoken = _converse(session, intent, listen, stop, not material, confidence), True
        except TinyTalkError as error:
            turn = Turn(reply=str(error), answered_by=AnsweredBy.REFUSED, error=error)
        turn = replace(turn, message=text, warnings=(*warnings, *turn.warnings))
        if spoken or confidence:
            turn = confidences.honour(confidence, turn, session.conversation, session.memory)
        return session.record(turn, spoken=spoken)


def _converse(
    session: Session,
    intent: Intent,
    listen: Listener,
    stop: Event | None,
    own_words: bool,
    confidence: Confidence | None,
) -> Turn:
    """Correct or save; answer from the vault, or else with the model; then offer what is worth keeping."""
    memory, models, conversation = session.memory, session.models, session.conversation
    saved, asked = Turn(), intent.text

    if confidence and not confidence.last:
        if intent.save:
            return saving.turn_for(receipts.not_saved(confidences.NOT_SAVED))
        intent, own_words = replace(intent, may_save=None), False

    if (
        own_words
        and not (intent.save or intent.forget)
        and (corrected := correcting.correct(intent.text, memory, conversation))
    ):
        return corrected

    if request := saving.request_in(intent, memory):
        if request.rest and not (intent.question or intent.agenda):
            # A turn that cannot fit is refused before anything is saved. A model that cannot load loses no save.
            with contextlib.suppress(ModelError):
                answering.prepare(intent.text, session.scene(), memory, models, listen)
        saved = saving.from_request(request, memory, conversation, listen)
        saved = offers.beside_a_save(request, saved, memory, on_disk=not conversation.unsaved)
        if not request.rest:
            return saved
        session.sweep()
        if saving.is_withheld(saved, memory):
            asked = request.rest

    try:
        turn = _from_the_vault(intent, session.scene(), memory, attached=bool(conversation.attachments))
        if turn is None:
            ready = answering.prepare(asked, session.scene(), memory, models, listen)
            if conversation.attachments.summarise_for(asked, ready.model, listen, stop):
                ready = answering.prepare(asked, session.scene(), memory, models, listen)
            turn = answering.speak(ready.having(message=intent.text, memory=saved.memory), models, listen, stop)
    except TinyTalkError as error:
        if saved.memory is None or saved.memory.outcome is Outcome.NOT_SAVED:
            raise
        return replace(saved, warnings=(*saved.warnings, f"The rest of the message was not answered. {error}"))

    if saved.memory:
        turn = replace(turn, warnings=(*saved.warnings, *turn.warnings), notices=(*saved.notices, *turn.notices))
        return replace(turn, memory=saved.memory, private=turn.private or saved.private, suggestions=saved.suggestions)
    if own_words and intent.forget:
        return replace(turn, memory=forgetting.beside_a_reply(intent.forget.first_clause, session))
    if own_words and not (confidence or turn.off_record) and turn.answered_by is AnsweredBy.MODEL:
        on_disk, auto_save = not conversation.unsaved, session.settings.auto_save
        return offers.with_offers(intent, turn, memory, on_disk=on_disk, auto_save=auto_save)
    return turn


def _from_the_vault(intent: Intent, scene: answering.Scene, memory: MemoryService, *, attached: bool) -> Turn | None:
    """An answer that needs no model. What the vault lacks, an attached file may have."""
    turn = planning.answer(intent.agenda, memory) if intent.agenda else None
    turn = turn or (answering.look_up(intent.question, scene, memory) if intent.question else None)
    if attached:
        return turn if turn and turn.records else None
    return turn or planning.answer_when(intent.plan, memory)


def _command_for(intent: Intent) -> str | None:
    """The slash command that a message asks for in plain words."""
    if (search := intent.search) and not intent.agenda:
        return f"/{'recall' if search.answer else 'search'} {search.words}"
    return intent.command


def _refuse_the_unreadable(text: str) -> None:
    if not text.strip():
        raise TinyTalkError("The message is empty.")
    if len(text) > LONGEST_MESSAGE:
        raise TinyTalkError(
            f"The message has {len(text):,} characters, far more tokens than a window holds, and the limit is "
            f"{LONGEST_MESSAGE:,}. Nothing was sent or saved. /ingest takes a whole document."
        )
