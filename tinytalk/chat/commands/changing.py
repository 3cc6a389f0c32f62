"""Commands that change memories."""

import re
from collections.abc import Iterator

from tinytalk.chat import forgetting, saving
from tinytalk.chat.commands.call import Call, ambiguous, unmatched
from tinytalk.chat.result import Turn
from tinytalk.domain.memory import EVERYONE, PRIVATE, Memory, Scope, Source, Status, plain_name
from tinytalk.domain.references import References
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.memory import naming
from tinytalk.memory.plan import SaveOptions
from tinytalk.memory.receipts import kept_apart, retired
from tinytalk.memory.settle import Side
from tinytalk.text import excerpt, quoted
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.vault import checked_user

_ID_AND_SCOPE = re.compile(r"(.{1,300}?)\s+(global|private|project|(?:project|task)\s*:.+|\S+)", re.I | re.S)
_MOST_WORDS_IN_A_DATE = 5


def remember(call: Call) -> Turn:
    options, session = call.options, call.session
    sources = {source.value: source for source in (Source.EXPLICIT, Source.INFERRED, Source.IMPORTED)}
    if (source := plain_name(options.get("source", Source.EXPLICIT))) not in sources:
        raise TinyTalkError(f"--source takes {', '.join(sources)}, not {excerpt(source)}.")
    wanted = SaveOptions(
        owner=_owner(call, options["owner"]) if "owner" in options else None,
        scope=_scope(call, options["scope"]) if "scope" in options else None,
        expires=saving.expiry(options["until"], session.audience().now) if "until" in options else None,
        key=options.get("key"),
        pinned=True if "pin" in options else None,
        source=sources[source],
        said_in=session.conversation.id_for,
    )
    _refuse_shared_secret(wanted.owner, wanted.scope)
    return saving.turn_for(session.memory.save(call.text, wanted, call.listen))


def forget(call: Call) -> Turn:
    session, every = call.session, "all" in call.options
    match = naming.by_command(call.text, session.memory.known(), every=every)
    if len(match.likely) > 1 and not (match.exact or every):
        raise ambiguous(call.text, match.likely)
    offers = [] if session.memory.get(call.text) else forgetting.withdraw(call.text, session)
    if not (match.exact or match.likely or offers):
        raise unmatched(call.text)
    return forgetting.carry_out(match, session, offers)


def undo(call: Call) -> Turn:
    return saving.turn_for(call.session.memory.undo())


def settle(call: Call) -> Turn:
    if not call.text:
        return _open_questions(call)
    word, _, words = call.text.partition(" ")
    if word.lower() not in list(Side):
        raise TinyTalkError("Type it like this: /settle new, /settle old or /settle both, with an id if you like.")
    memory = call.one(words.strip()) if words.strip() else None
    return saving.turn_for(call.session.memory.settle(Side(word.lower()), memory))


def pin(call: Call) -> Turn:
    return _amend(call, call.one(), {"pinned": True}, "pinned")


def unpin(call: Call) -> Turn:
    return _amend(call, call.one(), {"pinned": False}, "not pinned")


def scope(call: Call) -> Turn:
    if not (parts := _ID_AND_SCOPE.fullmatch(call.text[:1000])):
        raise TinyTalkError("Type it like this: /scope ID global, private, project:NAME or task:KIND")
    wanted, memory = _scope(call, parts[2]), call.one(parts[1])
    _refuse_shared_secret(memory.owner, wanted)
    return _amend(call, memory, {"scope": str(wanted)}, str(wanted))


def expire(call: Call) -> Turn:
    problem = TinyTalkError("Type it like this: /expire ID Friday, or /expire ID never")
    for words, when in _ways_to_part(call):
        try:
            moment = None if when.lower() == "never" else saving.expiry(when, call.session.audience().now)
        except TinyTalkError as error:
            problem = error
            continue
        told = f"kept until {dates.deadline(moment)}" if moment else "kept for good"
        return _amend(call, call.one(words), {"expires": moment}, told)
    raise problem


def owner(call: Call) -> Turn:
    words, _, name = call.text.rpartition(" ")
    if not words:
        raise TinyTalkError("Type it like this: /owner ID everyone")
    memory, name = call.one(words.strip()), _owner(call, name)
    _refuse_shared_secret(name, memory.scope)
    return _amend(call, memory, {"owner": name}, f"owned by {name}")


def accept(call: Call) -> Turn:
    return saving.turn_for(call.session.memory.accept(_proposals(call)))


def reject(call: Call) -> Turn:
    return saving.turn_for(call.session.memory.forget(_proposals(call), "Reject"))


def _open_questions(call: Call) -> Turn:
    questions, lines = call.session.memory.open_questions(), []
    for each in questions:
        retires = (
            f"retires {retired(each.divisions)}.{kept_apart(each.divisions, 'Stays')}" if each.olds else "keeps it."
        )
        lines += [f"{quoted(each.new.text, 600)}  ({each.new.id})", f"  /settle new {retires}"]
    lines.append(
        "/settle old retires the newer one instead, and /settle both keeps both. With no id, they answer the first."
    )
    return Turn(reply="\n".join(lines), private=any(m.private for each in questions for m in (each.new, *each.olds)))


def _amend(call: Call, memory: Memory, fields: dict[str, FieldValue], told: str) -> Turn:
    return saving.turn_for(call.session.memory.amend(memory, fields, told))


def _ways_to_part(call: Call) -> Iterator[tuple[str, str]]:
    """An id and a date may both hold spaces. A whole id settles it; otherwise the longest date does."""
    words = call.text.split()
    cuts = range(max(1, len(words) - _MOST_WORDS_IN_A_DATE), len(words))
    ways = [(" ".join(words[:at]), " ".join(words[at:]).removeprefix("until ")) for at in cuts]
    references = References(memory.id for memory in call.session.memory.known())
    return iter([way for way in ways if references.matches(way[0])] or ways)


def _scope(call: Call, written: str) -> Scope:
    try:
        return saving.project_scope(call.session.memory) if plain_name(written) == "project" else Scope.parse(written)
    except ValueError as error:
        raise TinyTalkError(f"Nothing was changed: {error}.") from None


def _owner(call: Call, written: str) -> str:
    return {EVERYONE: EVERYONE, "me": call.session.vault.user}.get(plain_name(written)) or checked_user(written)


def _refuse_shared_secret(name: str | None, wanted: Scope | None) -> None:
    if name == EVERYONE and wanted == PRIVATE:
        raise TinyTalkError("A memory cannot be both private and for everyone.")


def _proposals(call: Call) -> list[Memory]:
    proposed = [memory for memory in call.session.memory.known() if memory.status is Status.PROPOSED]
    if not proposed:
        raise TinyTalkError("No memory is proposed.")
    return proposed if call.text.lower() == "all" else [call.one(among=proposed)]
