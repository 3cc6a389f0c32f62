"""The agenda, as a command and as the answer to a plain question."""

from collections.abc import Sequence
from datetime import datetime

from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.policy import Audience
from tinytalk.language.dates.asking import AgendaQuestion, read_agenda_question
from tinytalk.memory.agenda import Agenda, agenda
from tinytalk.memory.service import MemoryService
from tinytalk.retrieve.memories import lookups


def list_agenda(call: Call) -> Turn:
    memory = call.session.memory
    return _told(memory.agenda(call.text, private=True), memory.audience, AnsweredBy.COMMAND)


def answer(question: AgendaQuestion, memory: MemoryService) -> Turn:
    audience = memory.audience
    return _told(agenda(memory.snapshot, audience, question.days, private=True), audience, AnsweredBy.LOOKUP)


def was_just_shown(turns: Sequence[Turn], now: datetime) -> bool:
    """Whether the last turn answered a question from the calendar, so that "and Friday?" is another."""
    if not turns or turns[-1].answered_by is not AnsweredBy.LOOKUP:
        return False
    return read_agenda_question(turns[-1].message, now, following=True) is not None


def _told(found: Agenda, audience: Audience, by: AnsweredBy) -> Turn:
    return Turn(
        reply=found.text(),
        answered_by=by,
        records=tuple(lookups.shown(memory, audience) for memory in found.memories),
        private=any(memory.private for memory in (*found.memories, *found.unplaced)),
    )
