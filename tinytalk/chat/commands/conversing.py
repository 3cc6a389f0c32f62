"""Commands about conversations: this one's setting, and the saved ones."""

from dataclasses import replace

from tinytalk.chat import answering, past
from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.memory import Status, plain_name
from tinytalk.domain.policy import barred_from_owner
from tinytalk.domain.verdict import Verdict
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.language.intents.looking_back import LookingBack
from tinytalk.text import counted, excerpt, quoted

_MOST_LISTED = 50


def use(call: Call) -> Turn:
    session, memory = call.session, call.one()
    if reason := barred_from_owner(memory, session.audience()):
        raise TinyTalkError(f"{quoted(memory.text)} cannot go to the model: it is {reason.replace('_', ' ')}.")
    session.conversation.granted |= {memory.id}
    after = " That turn will stay out of later prompts and of search." if memory.private else ""
    return Turn(reply=f"{quoted(memory.text)} goes to the model with your next message, once.{after}")


def search(call: Call) -> Turn:
    found = call.session.memory.search_conversations(call.text, call.listen)
    lines = ["From saved conversations, which are weaker than a saved memory:", *map(_said, found.verdicts)]
    return Turn(
        reply="\n".join(lines) if found.verdicts else "No saved conversation mentions that.",
        records=tuple(replace(verdict, listed=True) for verdict in found.verdicts),
        warnings=found.warnings,
        rankers=found.rankers,
    )


def recall(call: Call) -> Turn:
    session, scene = call.session, call.session.scene()
    found = past.look_back(
        call.text, LookingBack(talk=True), scene.audience, scene.history, session.memory, call.listen
    )
    if found.near is not None:
        return replace(past.not_told(found), answered_by=AnsweredBy.COMMAND)
    ready = answering.prepare(call.text, scene, session.memory, session.models, call.listen, found)
    return answering.speak(ready, session.models, call.listen, call.stop)


def new(call: Call) -> Turn:
    call.session.start(unsaved="unsaved" in call.options)
    return Turn(
        reply="Started a conversation" + (" that stays off the disk." if call.session.conversation.unsaved else ".")
    )


def conversations(call: Call) -> Turn:
    found = call.session.conversations.listing(call.text)
    lines = [f"- {conversation.id}: {conversation.title}" for conversation in found[:_MOST_LISTED]]
    lines += [f"{len(found) - _MOST_LISTED:,} more: give some words to narrow the list."] * (len(found) > _MOST_LISTED)
    return Turn(reply="\n".join(lines) or "There is no such saved conversation.")


def resume(call: Call) -> Turn:
    session = call.session
    others = (
        (c.id for c in session.conversations.listing() if c.id != session.conversation.id)
        if not call.text
        else iter(())
    )
    if not (chosen := call.text or next(others, None)):
        raise TinyTalkError("There is no earlier conversation to resume.")
    session.resume(chosen)
    return Turn(reply=f"Resumed {chosen}, after {counted(len(session.conversation.turns), 'turn')}.")


def user(call: Call) -> Turn:
    session = call.session
    if not call.text or plain_name(call.text) == session.vault.user:
        return Turn(reply=f"You are {session.vault.user}.")
    session.start(unsaved=session.conversation.unsaved, user=call.text)
    unsaved = " that stays off the disk" if session.conversation.unsaved else ""
    return Turn(reply=f"You are now {session.vault.user}, in a new conversation{unsaved}.")


def project(call: Call) -> Turn:
    session = call.session
    if call.text:
        session.memory.project = None if plain_name(call.text) in ("none", "off") else plain_name(call.text)
    return Turn(
        reply=f"The project is {excerpt(session.memory.project)}." if session.memory.project else "No project is open."
    )


def model(call: Call) -> Turn:
    if call.text:
        call.session.switch_model(call.text, call.listen)
    info = call.session.models.model(call.listen).info
    window = f"{info.window:,} tokens ({info.window_source}), counted by {info.counting}"
    told = f"The model is {info.name}. Its window is {window}."
    return Turn(reply="\n".join([told, *call.session.substitutions]), model=info.name)


def _said(verdict: Verdict) -> str:
    message = verdict.memory
    when = dates.day(message.created) if message.created else "undated"
    old = " [an old value, no longer true]" if message.status is Status.SUPERSEDED else ""
    return f"- {message.origin}, {when}{old}: {excerpt(verdict.text, 300)}  ({message.path})"
