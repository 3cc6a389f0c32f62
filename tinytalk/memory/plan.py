"""Deciding what one statement does to the vault: saved, the same as before, a replacement, or a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from tinytalk.domain.memory import GLOBAL, PRIVATE, Draft, Memory, Reach, Scope, Source, Status
from tinytalk.domain.policy import Audience, authority, not_yet, over
from tinytalk.domain.receipt import Outcome
from tinytalk.language import dates
from tinytalk.language.facts.statements import read_facts, same_value
from tinytalk.language.instructions.kinds import is_about_every_reply, is_instruction
from tinytalk.language.reader.kinds import ClauseKind
from tinytalk.language.sameness import gist, telltale
from tinytalk.language.secrets import holds_secret
from tinytalk.language.standalone import Statement
from tinytalk.memory.division import Division, divide, parts_of
from tinytalk.memory.replacement import Judge
from tinytalk.memory.tags import tags_for
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.files.memory_file import facts_of, values_set

_STANDING = (Status.CURRENT, Status.CONFLICT)
_EXACT_KEYS = ("password", "passphrase", "passcode", "token", "_key")
"""Where letter case and punctuation are part of the value."""
_HAS_A_SUBJECT = re.compile(r"\b(?:when(?:ever)?|if|for|about|suggest\w*|recommend\w*)\b", re.I)
_AFTER_THE_VALUE = re.compile(r"\W*(?:now|these days|currently|again)?\W*", re.I)


@dataclass(frozen=True, kw_only=True)
class SaveOptions:
    """How a statement is to be kept. What is left as None is inherited from the value that it replaces."""

    owner: str | None = None
    scope: Scope | None = None
    expires: datetime | None = None
    key: str | None = None
    pinned: bool | None = None
    source: Source = Source.EXPLICIT
    origin: str | None = None
    proposed: bool = False
    replaces: str | None = None
    """The id of a memory that the person has just put right."""

    @property
    def private(self) -> bool:
        return self.scope == PRIVATE


@dataclass(frozen=True)
class Plan:
    outcome: Outcome
    draft: Draft
    others: tuple[Memory, ...] = ()
    """What it replaces, is not settled with, or repeats."""
    fields: dict[str, FieldValue] = field(default_factory=dict)
    """Changes to the copy that it repeats."""
    divisions: tuple[Division, ...] = ()
    """For each of the others, the part that is retired and the parts that are still true."""
    outranked_by: Memory | None = None
    starts_later: bool = False
    """The others hold until it does."""


def plan(
    statement: Statement, options: SaveOptions, memories: Sequence[Memory], audience: Audience, judge: Judge
) -> Plan:
    text, owner = statement.text, options.owner or audience.user
    if options.scope is None and options.owner is None and holds_secret(text):
        options = replace(options, scope=PRIVATE)
    said = statement.said or audience.now
    later = dates.starts_later(text, said)
    peers = _peers(owner, options, memories, audience, later=later)
    facts = facts_of(text, dates.read_when(text, said))
    key = options.key or judge.key_for(text, values_set(text, facts, None), peers)
    values = values_set(text, facts, key)
    draft = Draft(
        text=text,
        owner=owner,
        scope=options.scope or GLOBAL,
        status=Status.PROPOSED if options.proposed else Status.CURRENT,
        source=options.source,
        origin=options.origin,
        key=key,
        pinned=True if options.pinned is None and _is_unrecognised_wish(statement, options) else options.pinned,
        expires=options.expires,
        tags=tags_for(statement, judge.reader, judge.subject_of(text)),
        created=said,
    )
    if repaired := [m for m in peers if m.id == options.replaces]:
        return _repair(repaired[0], _inheriting(draft, options, repaired))
    if moved := _moved(draft, options, peers, judge):
        return moved

    on_key = _in_effect([m for m in peers if m.values and not values.keys().isdisjoint(m.values)])
    rivals = [m for m in on_key if not all(_same(k, v, m.values[k]) for k, v in values.items() if k in m.values)]
    copies = [m for m in copies_of(text, peers, said) if m not in rivals]
    if values and _says_only_its_value(text, values):
        copies += [m for m in on_key if m not in rivals and m not in copies and dates.same_occasion(m.when, text, said)]

    # A guess or a proposal never retires what the person has said.
    weak = options.source is not Source.EXPLICIT
    firm = [m for m in copies if weak or options.proposed or (m.source is Source.EXPLICIT and m.status in _STANDING)]
    if firm and not any(_competes(m, draft) and m.status is not Status.PROPOSED for m in rivals):
        return _repeat(firm[0], draft, options)

    candidates = list({m.id: m for m in (*rivals, *copies, *(on_key if rivals else ()))}.values())
    olds = [m for m in candidates if _competes(m, draft) and (m.status is not Status.PROPOSED or m in copies)]
    above = next((m for m in rivals if m not in olds and m.status in _STANDING and (weak or not _lasts(m))), None)
    clear = True
    unmatched = not (on_key or olds or options.expires or options.key or dates.is_reminder(text))
    news = dates.as_begun(text) if later else text
    if unmatched and (change := judge.outdated_by(news, _could_be_outdated(peers, draft))):
        # The other side of an open question about an old value goes with it only by the person's word.
        olds, clear = list(change.memories), change.clear and not any(old.conflicts for old in change.memories)

    if not olds:
        return Plan(Outcome.SAVED, _inheriting(draft, options, on_key), outranked_by=above)
    ids = tuple(old.id for old in olds)
    divisions = tuple(Division(old.text) if old in copies else divide(old, text, judge.reader) for old in olds)
    for old, division in zip(olds, divisions, strict=True):
        if old in rivals and options.key is None:
            clear = clear and judge.fills_the_slot(text, values, division)
        # An offer may have waited in the inbox while something newer was saved.
        clear = clear and not (statement.said and old.created and old.created > statement.said)
    # A mere suspicion must not hand on a pin or a project, but what may be a secret's successor stays private.
    draft = _inheriting(draft, options, olds if clear or on_key else [old for old in olds if old.private])
    if options.proposed:
        return Plan(Outcome.PENDING, replace(draft, supersedes=ids if clear else ()), tuple(olds))
    if not clear:
        draft = replace(draft, status=Status.CONFLICT, conflicts=ids)
        return Plan(Outcome.CONFLICT, draft, tuple(olds), divisions=divisions)
    outcome = Outcome.SAVED if all(old in copies for old in olds) else Outcome.REPLACED
    return Plan(
        outcome,
        replace(draft, supersedes=ids),
        tuple(olds),
        divisions=divisions,
        outranked_by=above,
        starts_later=later,
    )


def _peers(
    owner: str, options: SaveOptions, memories: Sequence[Memory], audience: Audience, *, later: bool
) -> list[Memory]:
    """The memories that a save can repeat or replace."""
    # Reading an enum's member is slow enough to count in a loop over every memory.
    superseded, everywhere = Status.SUPERSEDED, Reach.GLOBAL
    peers = [
        m
        for m in memories
        if m.owner == owner
        and m.status is not superseded
        and (m.expires is None or not m.expired(audience.now))
        and (m.when is None or not (over(m, audience.now) or (not later and not_yet(m, audience.now))))
        and (m.scope.reach is everywhere or _reaches(m.scope, options.scope, audience))
    ]
    if options.scope and options.scope not in (GLOBAL, PRIVATE):
        peers = [m for m in peers if m.scope == options.scope]
    return peers


def _is_unrecognised_wish(statement: Statement, options: SaveOptions) -> bool:
    """A wish about every reply whose wording would not pin it when its file is read."""
    wish = statement.kind is ClauseKind.WISH and options.source is Source.EXPLICIT
    return wish and not is_instruction(statement.text) and not _HAS_A_SUBJECT.search(statement.text)


def _could_be_outdated(peers: Sequence[Memory], draft: Draft) -> list[Memory]:
    sources = (Source.EXPLICIT, Source.INFERRED) if draft.source is Source.EXPLICIT else (Source.INFERRED,)
    return [m for m in peers if m.status in _STANDING and m.source in sources and (m.expires is None or m.gives_way_to)]


def _lasts(memory: Memory) -> bool:
    """One that only gives way to something that starts later is no passing override."""
    return memory.expires is None or bool(memory.gives_way_to)


def _moved(draft: Draft, options: SaveOptions, peers: Sequence[Memory], judge: Judge) -> Plan | None:
    """News of a new day or hour amends the appointment that it is about, which keeps its other details."""
    if options.proposed or options.key or not draft.created or dates.names_no_subject(draft.text):
        return None
    dated = (m for m in peers if m.when and m.status in _STANDING and m.source is not Source.IMPORTED)
    found = [
        (m, new)
        for m in dated
        if _competes(m, draft) and (new := dates.moved(m.text, m.created, draft.text, draft.created))
    ]
    if len(found) != 1 or len(parts_of(found[0][0], judge.reader)) > 1:
        return None
    [(old, text)] = found
    return _repair(old, replace(_inheriting(draft, options, [old]), text=text, tags=old.tags))


def _repair(old: Memory, draft: Draft) -> Plan:
    """It takes over what the old one replaced, and what it was not settled with."""
    status = Status.CONFLICT if old.conflicts else Status.CURRENT
    draft = replace(draft, status=status, supersedes=(old.id,), conflicts=old.conflicts, tags=draft.tags or old.tags)
    return Plan(Outcome.REPLACED, draft, (old,))


def _same(key: str, one: str, other: str) -> bool:
    return one == other if key.endswith(_EXACT_KEYS) else same_value(one, other)


def _reaches(scope: Scope, wanted: Scope | None, audience: Audience) -> bool:
    """Whether a save can touch a memory of this scope. Private is global with the door shut, so they are one place."""
    if scope.reach in (Reach.GLOBAL, Reach.PRIVATE):
        return True
    if wanted:
        return scope == wanted
    return scope.reach is Reach.TASK or scope.name == audience.project


def _in_effect(on_key: list[Memory]) -> list[Memory]:
    """With values in several scopes, a save means the project's, else the general one, else a task's."""
    for reaches in ((Reach.PROJECT,), (Reach.GLOBAL, Reach.PRIVATE)):
        if found := [m for m in on_key if m.scope.reach in reaches]:
            return found
    return on_key if len({m.scope for m in on_key}) == 1 else []


def _competes(old: Memory, draft: Draft) -> bool:
    """A value that expires overrides the lasting one until then, and neither supersedes the other."""
    may_retire = draft.source is Source.EXPLICIT or old.source is not Source.EXPLICIT
    return may_retire and _lasts(old) == (draft.expires is None)


def copies_of(text: str, peers: Sequence[Memory], said: datetime | None = None) -> list[Memory]:
    """Those that say the same, in these words or in others."""
    wanted, telling = gist(text), telltale(text)
    return [
        m
        for m in peers
        if telling in m.text.casefold()
        and gist(m.text) == wanted
        and dates.same_occasion(m.when, text, said or datetime.now().astimezone())
    ]


def _says_only_its_value(text: str, values: dict[str, str]) -> bool:
    before, value, after = text.rpartition(next(iter(values.values())))
    return len(read_facts(text)) == 1 and bool(value and _AFTER_THE_VALUE.fullmatch(after)) and "," not in before


def _repeat(copy: Memory, draft: Draft, options: SaveOptions) -> Plan:
    """Saying it again keeps one copy, with whatever was newly asked for."""
    fields: dict[str, FieldValue] = {}
    if options.source is Source.EXPLICIT and not options.proposed:
        if options.scope and options.scope != copy.scope:
            fields["scope"] = str(options.scope)
        if options.pinned is not None and options.pinned != copy.pinned:
            fields["pinned"] = options.pinned
        if not _lasts(copy) and options.expires != copy.expires:
            fields["expires"] = options.expires
        if options.key:
            fields["key"] = options.key
    expires = options.expires if "expires" in fields else copy.expires
    draft = replace(
        draft,
        text=copy.text,
        created=copy.created,
        scope=options.scope if "scope" in fields and options.scope else copy.scope,
        expires=expires,
    )
    return Plan(Outcome.SAVED if fields else Outcome.UNCHANGED, draft, (copy,), fields)


def _inheriting(draft: Draft, options: SaveOptions, olds: Sequence[Memory]) -> Draft:
    if not olds:
        return draft
    scope = options.scope or max(olds, key=lambda old: (old.private, authority(old))).scope
    inherits_pin = options.pinned is None and any(old.pinned for old in olds) and not is_about_every_reply(draft.text)
    return replace(
        draft, scope=scope, pinned=True if inherits_pin and options.source is Source.EXPLICIT else draft.pinned
    )
