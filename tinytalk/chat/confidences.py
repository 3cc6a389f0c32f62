"""Keeping a turn off the record, and a secret out of the record of one."""

from dataclasses import replace

from tinytalk.chat.conversation import Conversation
from tinytalk.chat.live import LIVE_TURNS
from tinytalk.chat.result import Turn
from tinytalk.domain.receipt import Outcome
from tinytalk.language.intents.confidences import Confidence
from tinytalk.language.secrets import BLANK, secrets_in
from tinytalk.memory.service import MemoryService

OFF_THE_RECORD = "Off the record: this message and its reply are not stored, and the model will not see them again."
NOT_SAVED = "The message is off the record. /remember saves a memory all the same."
_LASTING = "The rest of this conversation stays off the disk. What was said before is still saved."
_CONTEXT = 200
_NEXT = "Your next message is off the record too."
_BLANKED = f"That message seems to hold a password or a number that gives access. From here on it reads {BLANK}."


def honour(asked: Confidence | None, turn: Turn, conversation: Conversation, memory: MemoryService) -> Turn:
    """Mark what of a turn may not be recorded, and say so. `Conversation.add` keeps to the marks."""
    notices = []
    if asked and asked.last:
        notices += _strike_last(conversation, memory)
    if asked and asked.lasting:
        conversation.unsaved, conversation.next_off_record = True, False
        return replace(turn, notices=(*turn.notices, _LASTING))
    if asked or turn.off_record:
        # What took back a save meant that save, and a message that was refused will be sent again.
        waits = (asked and asked.next and not turn.memory) or (conversation.next_off_record and turn.error)
        conversation.next_off_record = bool(waits)
        notices += [OFF_THE_RECORD, *[_NEXT] * bool(waits)]
        return replace(turn, off_record=True, notices=(*turn.notices, *notices))
    typed = _typed(turn, conversation)
    read_out = secrets_in(*(verdict.text for verdict in turn.records if verdict.sent or verdict.listed))
    notices += [_BLANKED] * bool(typed and not turn.private)
    return replace(turn, secrets=(*typed, *read_out), notices=(*turn.notices, *notices))


def _typed(turn: Turn, conversation: Conversation) -> tuple[str, ...]:
    """A secret may be named in the turn before, or be one from earlier that is typed again."""
    earlier = conversation.turns[-LIVE_TURNS:]
    known = [secret for before in earlier for secret in before.secrets]
    for said in (text for before in earlier[-1:] for text in (before.message, before.reply)):
        known += secrets_in(f"{said[-_CONTEXT:]}\n{turn.message[:_CONTEXT]}")
    return (*turn.secrets, *secrets_in(turn.message), *(secret for secret in known if secret in turn.message))


def _strike_last(conversation: Conversation, memory: MemoryService) -> list[str]:
    if (number := conversation.last_spoken) is None:
        return []
    last = conversation.turns[number]
    memory.inbox.remove(last.suggestions)
    told = ["The message before it has been taken out of the conversation."]
    if conversation.in_git(number):
        told.append("Git has already committed it: tinytalk purge, with some of its words, removes it there too.")
    conversation.strike(number)
    if last.memory and last.memory.outcome is not Outcome.UNCHANGED and any(map(memory.get, last.memory.ids)):
        told.append("The memory that it saved stays until you /forget it.")
    return [" ".join(told)]
