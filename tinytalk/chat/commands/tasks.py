"""The to-do list and putting a reminder off, as commands and in plain words."""

from collections.abc import Sequence

from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.saving import turn_for
from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory
from tinytalk.domain.policy import Audience
from tinytalk.errors import TinyTalkError
from tinytalk.language.intents.reminders import snoozed_until
from tinytalk.memory import tasks
from tinytalk.retrieve.memories import lookups
from tinytalk.text import quoted


def todo(call: Call) -> Turn:
    audience = call.session.memory.audience
    found = tasks.open_tasks(call.session.memory.snapshot, audience, private=True)
    heading = "Your open tasks:" if found else "No task is open. “Add … to my to-do list” or “remind me to …” adds one."
    return _listing("\n".join([heading, *(f"- {tasks.line(task, audience.now)}" for task in found)]), found, audience)


def done(call: Call) -> Turn:
    if turn := _tick_off(call.text, call.session):
        return turn
    raise TinyTalkError(
        f"No open task matches {quoted(call.text)}. /todo lists them." if call.text else "No task is open."
    )


def finish(words: str | None, session: Session) -> Turn | None:
    """For a message that reports a finished task. None if it is about no task, and so is for the model."""
    # A bare "done" after the model's reply more likely answers that.
    answers = not words and any(turn.answered_by is AnsweredBy.MODEL for turn in session.conversation.turns[-1:])
    return None if words is None or answers else _tick_off(words, session)


def snooze(call: Call) -> Turn:
    audience = call.session.memory.audience
    if (until := snoozed_until(call.text, audience.now)) is None:
        raise TinyTalkError(f"{quoted(call.text)} is no time to come that I can read: try 20 minutes, 5pm or tomorrow.")
    return turn_for(call.session.memory.bell.snooze(audience, until))


def _tick_off(words: str, session: Session) -> Turn | None:
    audience = session.memory.audience
    found, exact = tasks.meant_by(words, tasks.open_tasks(session.memory.snapshot, audience, private=True))
    if exact:
        return turn_for(tasks.set_done(session.vault, found[0], True))
    return _listing(tasks.which(found, audience.now), found, audience) if found else None


def _listing(reply: str, found: Sequence[Memory], audience: Audience) -> Turn:
    records = tuple(lookups.shown(task, audience) for task in found)
    return Turn(reply=reply, records=records, private=any(task.private for task in found))
