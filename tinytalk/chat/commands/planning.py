"""The agenda, as a command and as the answer to a plain question."""

from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.policy import Audience
from tinytalk.language.dates.asking import AgendaQuestion
from tinytalk.memory.agenda import Agenda, agenda
from tinytalk.memory.service import MemoryService
from tinytalk.retrieve.memories import lookups


def list_agenda(call: Call) -> Turn:
    memory = call.session.memory
    return _told(memory.agenda(call.text, private=True), memory.audience, AnsweredBy.COMMAND)


def answer(question: AgendaQuestion, memory: MemoryService) -> Turn:
    audience = memory.audience
    return _told(agenda(memory.snapshot, audience, question.days, private=True), audience, AnsweredBy.LOOKUP)


def _told(found: Agenda, audience: Audience, by: AnsweredBy) -> Turn:
    return Turn(
        reply=found.text(),
        answered_by=by,
        records=tuple(lookups.shown(memory, audience) for memory in found.memories),
        private=any(memory.private for memory in (*found.memories, *found.unplaced)),
    )
