"""Commands for the pages of people, pets, projects and trips."""

import contextlib
import re
from collections.abc import Iterator

from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import Turn
from tinytalk.chat.session import Session
from tinytalk.chat.traces import Traces
from tinytalk.domain.policy import Audience
from tinytalk.errors import TinyTalkError
from tinytalk.memory import organising, renaming
from tinytalk.memory.about import Dossier, dossiers, everyone, who_it_is
from tinytalk.memory.organising import Organising
from tinytalk.retrieve.memories import lookups
from tinytalk.text import counted, excerpt, quoted
from tinytalk.vault.git.repository import RENAMES
from tinytalk.vault.relinking import renamed

_MOST_CONVERSATIONS = 10


def about(call: Call) -> Turn:
    session, audience = call.session, call.session.audience()
    if not call.text:
        return Turn(reply=_listing(session))
    if not (found := dossiers(call.text.strip('"“”?'), session.vault.snapshot, audience)):
        return Turn(reply=f"Nothing is known of {quoted(call.text)}. /about lists the pages.")
    memories = {memory.id: memory for dossier in found for memory in dossier.memories}.values()
    return Turn(
        reply="\n\n".join("\n".join(_told(dossier, session, audience)) for dossier in found),
        records=tuple(lookups.shown(memory, audience) for memory in memories),
    )


def rename(call: Call) -> Turn:
    return Turn(reply=renaming.rename(call.session.vault, *_two_names(call, "/rename", "to")))


def merge(call: Call) -> Turn:
    return Turn(reply=renaming.merge(call.session.vault, *_two_names(call, "/merge", "into")))


def organise(call: Call) -> Turn:
    session, vault, agreed = call.session, call.session.vault, "yes" in call.options
    reader = session.memory.reader(call.listen)
    with vault.transaction() if agreed else contextlib.nullcontext():
        if not (planned := organising.plan(vault, reader, call.listen, session.conversation.id)):
            return Turn(reply="There is nothing to link, label or rename.")
        if not agreed:
            ending = "Nothing has changed yet. With --yes, this is done in one commit, which /undo takes back."
            return Turn(reply="\n".join([*_described(planned), "", ending]))
        vault.commit_conversations()
        problem = organising.carry_out(vault, planned)
    Traces(vault.cache).rename(planned.ids)
    ending = "Done. /undo takes it back."
    if problem or vault.manual:
        ending = (
            f"Done, but not committed{f': {problem}' if problem else ''}. So that /history can follow the moves, "
            f'commit it by itself, with git commit --trailer "{RENAMES}: by ending".'
        )
    return Turn(reply="\n".join([*_described(planned), "", ending]))


def _two_names(call: Call, command: str, joint: str) -> tuple[str, str]:
    """Quotes settle it where a name has the joining word in it."""
    quoted_names = re.fullmatch(rf'["“](.+)["”]\s+(?:{joint}\s+)?["“](.+)["”]', call.text)
    names = list(quoted_names.groups()) if quoted_names else re.split(rf"\s+{joint}\s+", call.text)
    if len(names) != 2:
        raise TinyTalkError(f'Type it like this: {command} Leo {joint} Leonardo, or {command} "Leo" "Leonardo"')
    return names[0].strip('"“” '), names[1].strip('"“” ')


def _listing(session: Session) -> str:
    lines, heading = ["/about me shows what is known of you, and /about NAME of one of these."], ""
    pages = everyone(session.vault.snapshot, session.audience())
    for page, count in pages:
        if heading != (heading := page.kind.plural.capitalize() if page.kind else "Others"):
            lines += ["", heading]
        said = filter(None, [excerpt(who_it_is(page)), counted(count, "memory", "memories")])
        lines.append(f"- {page.name}: {'; '.join(said)}")
    none = "There are no pages yet. /organise makes them for older memories, and /about me shows what is known of you."
    return "\n".join(lines) if pages else none


def _told(dossier: Dossier, session: Session, audience: Audience) -> Iterator[str]:
    page = dossier.page
    yield f"{', '.join(filter(None, [page.name, who_it_is(page)]))}  ({page.path})" if page else dossier.title
    yield from [excerpt(page.notes, 600)] if page and page.notes else []
    for heading, memories in dossier.sections.items():
        yield f"\n{heading}:"
        yield from (f"- {excerpt(m.text, 300)}{lookups.labels(m, audience)}  ({m.id})" for m in memories)
    yield from [] if dossier.sections else ["No memory yet."]
    if conversations := session.conversations.headers(dossier.conversations[:_MOST_CONVERSATIONS]):
        yield "\nConversations:"
        yield from (f"- {conversation.title}  ({conversation.id})" for conversation in conversations)
        yield from [f"and {more:,} earlier"] if (more := len(dossier.conversations) - _MOST_CONVERSATIONS) > 0 else []


def _described(planned: Organising) -> Iterator[str]:
    ids = planned.ids
    for page in planned.pages:
        yield f"{page.path}: {', '.join(filter(None, [page.kind, who_it_is(page)]))}"
    for each in planned.memories:
        yield f"{each.memory.id}{f' → {each.id}' if each.id != each.memory.id else ''}"
        yield from [f"    label: {each.label}"] if each.label else []
        for name, value in each.fields.items():
            yield renamed(f"    {name}: {', '.join(value) if isinstance(value, tuple) else value}", ids)
    yield from (f"conversations/{old} → {new}" for old, new in planned.conversations.items())
