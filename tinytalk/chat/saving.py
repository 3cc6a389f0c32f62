"""Carrying out a request to save, as part of a turn."""

from dataclasses import replace
from datetime import datetime

from tinytalk.chat import decisions, live, offers
from tinytalk.chat.conversation import Conversation
from tinytalk.chat.result import AnsweredBy, Listener, Turn
from tinytalk.domain.memory import EVERYONE, PRIVATE, Reach, Scope, Source, plain_name
from tinytalk.domain.receipt import Receipt
from tinytalk.domain.transcript import ASSISTANT
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.language.intents.follow_ups import own_words
from tinytalk.language.intents.intent import Intent
from tinytalk.language.intents.save_options import PLAIN, SaveRequest
from tinytalk.language.reading import LIKELY, Kind, Reading
from tinytalk.language.whom import needs_a_subject
from tinytalk.memory import receipts
from tinytalk.memory.plan import SaveOptions
from tinytalk.memory.service import MemoryService
from tinytalk.models.backend import Ending
from tinytalk.vault.files.memory_file import NO_KEY

_UNFINISHED = "That reply was not finished, so what was saved lacks its end."
_UNSAVED = "This conversation writes nothing to disk. /remember saves a memory all the same."
_LONGEST_REQUEST, _MAY_TELL = 120, 0.3


def turn_for(receipt: Receipt) -> Turn:
    return Turn(memory=receipt, private=receipt.private, warnings=receipt.warnings)


def from_request(request: SaveRequest, memory: MemoryService, conversation: Conversation, listen: Listener) -> Turn:
    def declined(why: str) -> Turn:
        return turn_for(receipts.not_saved(why, request.statement, private=request.private))

    if request.vague and request.instruction:
        return declined("What should I avoid? Name it, as in “Don't use bullet points again.”")
    if request.vague:
        spoken = (turn for turn in conversation.turns[-1:] if turn.answered_by is AnsweredBy.MODEL and not turn.private)
        offer = tuple(
            turn.message for turn in spoken if len(turn.message) <= offers.LONGEST_OFFER and not request.private
        )
        return replace(declined("What should I remember? Say it in full: “Remember this: …”"), suggestions=offer)
    if conversation.unsaved:
        return declined(_UNSAVED)
    try:
        options = SaveOptions(
            owner=EVERYONE if request.everyone else None,
            scope=_scope(memory, request),
            expires=expiry(request.until, memory.audience.now) if request.until else None,
            said_in=conversation.id_for,
        )
    except TinyTalkError as error:
        return declined(str(error))
    return turn_for(memory.save(_standing_alone(request.statement, memory, conversation, listen), options, listen))


def _standing_alone(statement: str, memory: MemoryService, conversation: Conversation, listen: Listener) -> str:
    """With the subject of the conversation in front, if it does not say whom or what it is about."""
    reader = memory.reader(listen)
    if not needs_a_subject(statement, reader, lambda: conversation.hearing.context(reader)):
        return statement
    just_saved = (memory.get(each) for turn in conversation.turns[-1:] if turn.memory for each in turn.memory.ids)
    pages = {page.name for saved in just_saved if saved for page in memory.pages.linked(saved)}
    subject = conversation.hearing.context(reader).subject or (pages.pop() if len(pages) == 1 else "")
    return f"{subject}: {statement}" if subject else statement


def of_the_reply(intent: Intent, memory: MemoryService, conversation: Conversation) -> Turn | None:
    """ "Remember that plan" tells nothing itself, and so means the reply. None for any other message."""
    request, history, number = intent.save or PLAIN, conversation.window.history, conversation.last_spoken
    last = conversation.turns[number] if number is not None else None
    if not (history and last and last.answered_by is AnsweredBy.MODEL and last.reply == history[-1].reply):
        return None
    if request.exact or request.rest or (request.vague and request.instruction) or len(intent.text) > _LONGEST_REQUEST:
        return None
    if not _only_asks_to_save(offers.read(intent.text, memory, conversation)[0]):
        return None
    if (request.vague or own_words(intent.text) < 2) and (last.suggestions or last.memory):
        return None
    if conversation.unsaved:
        return turn_for(receipts.not_saved(_UNSAVED))
    # As an import, nothing in it is taken for a fact about the person, a date or an instruction.
    options = SaveOptions(source=Source.IMPORTED, origin=ASSISTANT, key=NO_KEY, scope=_scope(memory, request))
    if request.until:
        options = replace(options, expires=expiry(request.until, memory.audience.now))
    saved = turn_for(memory.save(decisions.saved_reply(history), options))
    return saved if last.ending is Ending.COMPLETE else replace(saved, warnings=(*saved.warnings, _UNFINISHED))


def _only_asks_to_save(reading: Reading) -> bool:
    besides = [stretch for stretch in reading.stretches if stretch.chances[Kind.SAVE] < LIKELY]
    says_more = any(stretch.telling >= _MAY_TELL or len(stretch.words.split()) > 4 for stretch in besides)
    return reading.has(Kind.SAVE) and not says_more


def expiry(words: str, now: datetime) -> datetime:
    try:
        moment = dates.read_expiry(words, now)
    except ValueError as error:
        raise TinyTalkError(f"{error}.") from None
    if moment <= now:
        raise TinyTalkError(f"{dates.deadline(moment)} has already passed.")
    return moment


def project_scope(memory: MemoryService, named: str | None = None) -> Scope:
    if name := plain_name(named or memory.project or ""):
        return Scope(Reach.PROJECT, name)
    raise TinyTalkError("No project is open. Choose one with /project NAME, then say it again.")


def _scope(memory: MemoryService, request: SaveRequest) -> Scope | None:
    if request.private and request.everyone:
        raise TinyTalkError("A memory cannot be both private and for everyone.")
    if request.private:
        return PRIVATE
    if request.for_project:
        return project_scope(memory, request.project)
    return Scope(Reach.TASK, plain_name(request.task)) if request.task else None


def is_withheld(saved: Turn, memory: MemoryService) -> bool:
    """Whether the model may not see what a turn saved, and so gets only the rest of the message."""
    ids = saved.memory.ids if saved.memory else ()
    return saved.private or not all(live.may_be_live(memory.get(each), memory.audience) for each in ids)
