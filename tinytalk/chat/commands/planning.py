"""The agenda, as a command and as the answer to a plain question."""

from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.session import Session
from tinytalk.domain.policy import Audience
from tinytalk.language import dates
from tinytalk.memory.agenda import Agenda, agenda, read_days
from tinytalk.retrieve.memories import lookups


def list_agenda(call: Call) -> Turn:
    snapshot, audience = call.session.memory.snapshot, call.session.audience()
    days = read_days(call.text, snapshot, audience)
    return _told(agenda(snapshot, audience, days, private=True), audience, AnsweredBy.COMMAND)


def answer(text: str, session: Session) -> Turn | None:
    """None unless the text asks what is on."""
    audience = session.audience()
    question = dates.read_agenda_question(text, audience.now)
    if question is None:
        return None
    return _told(agenda(session.memory.snapshot, audience, question.days, private=True), audience, AnsweredBy.LOOKUP)


def _told(found: Agenda, audience: Audience, by: AnsweredBy) -> Turn:
    return Turn(
        reply=found.text(),
        answered_by=by,
        records=tuple(lookups.shown(memory, audience) for memory in found.memories),
        private=any(memory.private for memory in (*found.memories, *found.unplaced)),
    )
