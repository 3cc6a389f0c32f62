"""One turn, from a message to its reply."""

import contextlib
from dataclasses import replace
from threading import Event

from tinytalk.chat import (
    answering,
    commands,
    confidences,
    correcting,
    decisions,
    forgetting,
    hearing,
    offers,
    other_languages,
    past,
    saving,
)
from tinytalk.chat.commands import planning, tasks
from tinytalk.chat.result import AnsweredBy, Listener, Turn
from tinytalk.chat.session import Session
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.errors import TinyTalkError
from tinytalk.language.intents.confidences import Confidence, read_confidence
from tinytalk.language.intents.intent import Intent, read_intent
from tinytalk.language.intents.looking_back import read_looking_back
from tinytalk.language.intents.save_options import SaveRequest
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
        text = "\n\n".join(filter(None, (text, material))).encode(errors="replace").decode()
        intent, spoken, warnings = Intent(text=text), False, []
        try:
            _refuse_the_unreadable(text)
            text = text if material else session.conversation.attachments.read_into(text)
            warnings = session.catch_up(commit=not commands.is_preview(text))
            intent = _intent_of(text, session, own_words=not material)
            if intent.command:
                turn, spoken = commands.run(session, intent.command, listen, stop)
            elif done := _carry_out(intent, session):
                turn = done
            else:
                turn, spoken = _converse(intent, session, listen, stop), True
        except TinyTalkError as error:
            turn = Turn(reply=str(error), answered_by=AnsweredBy.REFUSED, error=error)
        turn = replace(turn, message=text, warnings=(*warnings, *turn.warnings))
        if spoken or intent.confidence:
            turn = confidences.honour(intent.confidence, turn, session.conversation, session.memory)
        return session.record(turn, spoken=spoken)


def _intent_of(text: str, session: Session, *, own_words: bool) -> Intent:
    conversation = session.conversation
    if own_words and commands.is_command(text):
        return Intent(text=text, command=text)
    intent = Intent(text=text, asked=text, own_words=False)
    if own_words:
        intent = read_intent(text, after_agenda=planning.was_just_shown(conversation.turns, session.audience().now))
    if hearing.needs_the_reader(intent):
        intent = hearing.heeded(intent, *offers.read(text, session.memory, conversation))
    elif other_languages.is_for_the_reader(intent):
        intent = other_languages.understood(intent, *offers.read(text, session.memory, conversation), session.memory)
    promised = Confidence() if conversation.next_off_record else None
    return replace(intent, confidence=read_confidence(text, saving=bool(intent.save)) or intent.confidence or promised)


def _carry_out(intent: Intent, session: Session) -> Turn | None:
    """Cancel a plan, tick off a task, forget, or ask about a file that is named. None if it asks for none of them."""
    if not intent.own_words:
        return None
    done = planning.cancel(intent, session.memory) or tasks.finish(intent.finished, session)
    if done := done or forgetting.in_plain_words(intent, session):
        return done
    offer = None if intent.save else session.conversation.attachments.offer(intent.text)
    return Turn(reply=offer) if offer else None


def _converse(intent: Intent, session: Session, listen: Listener, stop: Event | None) -> Turn:
    """Correct or save; answer from the vault, or else with the model; then offer what is worth keeping."""
    memory, conversation = session.memory, session.conversation
    if intent.confidence and not intent.confidence.last:
        if intent.save:
            return saving.turn_for(receipts.not_saved(confidences.NOT_SAVED))
        intent = replace(intent, own_words=False)
    if intent.own_words and not intent.confidence and (kept := saving.of_the_reply(intent, memory, conversation)):
        return kept
    if intent.save:
        saved = _save_and_answer(intent.save, intent, session, listen, stop)
        return offers.beside_a_save(intent.save, saved, memory, conversation)
    if intent.own_words and not intent.forget and (corrected := correcting.correct(intent.text, memory, conversation)):
        return corrected
    turn = _answer(intent.text, intent, session, listen, stop)
    if intent.own_words and intent.forget:
        return replace(turn, memory=forgetting.beside_a_reply(intent.forget.first_clause, session))
    if intent.own_words and not intent.confidence and turn.answered_by is AnsweredBy.MODEL:
        return offers.with_offers(intent, turn, memory, conversation, auto_save=session.settings.auto_save)
    return turn


def _save_and_answer(
    request: SaveRequest, intent: Intent, session: Session, listen: Listener, stop: Event | None
) -> Turn:
    if request.rest and not (intent.question or intent.agenda):
        # A turn that cannot fit is refused before anything is saved. A model that cannot load loses no save.
        with contextlib.suppress(ModelError):
            answering.prepare(intent.text, session.scene(), session.memory, session.models, listen)
    saved = saving.from_request(request, session.memory, session.conversation, listen)
    if not (request.rest and saved.memory):
        return saved
    session.sweep()
    asked = request.rest if saving.is_withheld(saved, session.memory) else intent.text
    try:
        turn = _answer(asked, intent, session, listen, stop, saved.memory)
    except TinyTalkError as error:
        if saved.memory.outcome is Outcome.NOT_SAVED:
            raise
        return replace(saved, warnings=(*saved.warnings, f"The rest of the message was not answered. {error}"))
    turn = replace(turn, warnings=(*saved.warnings, *turn.warnings), notices=(*saved.notices, *turn.notices))
    return replace(turn, memory=saved.memory, private=turn.private or saved.private, suggestions=saved.suggestions)


def _answer(
    asked: str, intent: Intent, session: Session, listen: Listener, stop: Event | None, saved: Receipt | None = None
) -> Turn:
    memory, models, files = session.memory, session.models, session.conversation.attachments
    looked_up = _from_the_vault(intent, session.scene(), memory, attached=bool(files or session.scene().wrapped))
    if looked_up and looked_up.records:
        return looked_up
    own = intent.own_words or intent.confidence
    looking_back = None
    if own:
        reading, context = offers.read(asked, memory, session.conversation)
        looking_back = read_looking_back(reading, context)
        asked = asked if looking_back else decisions.with_the_option_named(reading, session.scene().history)
    found = answering.evidence_for(asked, looking_back, session.scene(), memory, listen)
    if looked_up and not (found and found.in_conversations):
        return looked_up
    if found and found.near is not None:
        return past.not_told(found)
    ready = answering.prepare(asked, session.scene(), memory, models, listen, found)
    if files.summarise_for(asked, ready.model, listen, stop):
        ready = answering.prepare(asked, session.scene(), memory, models, listen, found)
    return answering.speak(ready.having(message=intent.text, memory=saved), models, listen, stop)


def _from_the_vault(intent: Intent, scene: answering.Scene, memory: MemoryService, *, attached: bool) -> Turn | None:
    """An answer that needs no model. What the vault lacks, an attached file may have."""
    turn = planning.answer(intent.agenda, memory) if intent.agenda else None
    turn = turn or (answering.look_up(intent.question, scene, memory) if intent.question else None)
    if attached:
        return turn if turn and turn.records else None
    return turn or planning.answer_when(intent.plan, memory)


def _refuse_the_unreadable(text: str) -> None:
    if not text.strip():
        raise TinyTalkError("The message is empty.")
    if len(text) > LONGEST_MESSAGE:
        raise TinyTalkError(
            f"The message has {len(text):,} characters, far more tokens than a window holds, and the limit is "
            f"{LONGEST_MESSAGE:,}. Nothing was sent or saved. /ingest takes a whole document."
        )
