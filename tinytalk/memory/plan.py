"""Deciding what one statement does to the vault: saved, the same as before, a replacement, or a question."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from tinytalk.domain.memory import GLOBAL, PRIVATE, Draft, Memory, Reach, Scope, Source, Status
from tinytalk.domain.policy import Audience, authority
from tinytalk.domain.receipt import Outcome
from tinytalk.language.facts.statements import plain_statement, read_facts, same_value, split_clauses
from tinytalk.language.instructions.kinds import is_about_every_reply
from tinytalk.memory.replacement import Change
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.files.memory_file import NO_KEY, values_set

_STANDING = (Status.CURRENT, Status.CONFLICT)
_EXACT_KEYS = ("password", "passphrase", "passcode", "token", "_key")
"""Where letter case and punctuation are part of the value."""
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


@dataclass(frozen=True)
class Plan:
    outcome: Outcome
    draft: Draft
    others: tuple[Memory, ...] = ()
    """What it replaces, is not settled with, or repeats."""
    fields: dict[str, FieldValue] = field(default_factory=dict)
    """Changes to the copy that it repeats."""
    remainders: tuple[Draft, ...] = ()
    """The other clauses of a replaced memory, which are still true."""
    outranked_by: Memory | None = None


FindChange = Callable[[str, Sequence[Memory]], Change | None]


def plan(
    text: str, options: SaveOptions, memories: Sequence[Memory], audience: Audience, find_change: FindChange
) -> Plan:
    owner = options.owner or audience.user
    draft = Draft(
        text=text,
        owner=owner,
        scope=options.scope or GLOBAL,
        status=Status.PROPOSED if options.proposed else Status.CURRENT,
        source=options.source,
        origin=options.origin,
        key=options.key,
        pinned=options.pinned,
        expires=options.expires,
    )
    values = values_set(text, read_facts(text), options.key)
    # Reading an enum's member is slow enough to count in a loop over every memory.
    superseded, everywhere, imported = Status.SUPERSEDED, Reach.GLOBAL, Source.IMPORTED
    peers = [
        m
        for m in memories
        if m.owner == owner
        and m.status is not superseded
        and (m.expires is None or not m.expired(audience.now))
        and (m.scope.reach is everywhere or _reaches(m.scope, options.scope, audience))
    ]
    if options.scope and options.scope not in (GLOBAL, PRIVATE):
        peers = [m for m in peers if m.scope == options.scope]
    on_key = _in_effect([m for m in peers if m.values and not values.keys().isdisjoint(m.values)])
    rivals = [m for m in on_key if not all(_same(k, v, m.values[k]) for k, v in values.items() if k in m.values)]
    copies = [m for m in copies_of(text, peers) if m not in rivals]
    if values and _says_only_its_value(text, values):
        copies += [m for m in on_key if m not in rivals and m not in copies]

    # A guess or a proposal never retires what the person has said.
    weak = options.source is not Source.EXPLICIT
    firm = [m for m in copies if weak or options.proposed or (m.source is Source.EXPLICIT and m.status in _STANDING)]
    if firm and not any(_competes(m, draft) and m.status is not Status.PROPOSED for m in rivals):
        return _repeat(firm[0], draft, options)

    candidates = list({m.id: m for m in (*rivals, *copies, *(on_key if rivals else ()))}.values())
    olds = [m for m in candidates if _competes(m, draft) and (m.status is not Status.PROPOSED or m in copies)]
    above = next((m for m in rivals if m not in olds and m.status in _STANDING and (weak or m.expires)), None)
    clear = True
    if not on_key and not olds and options.expires is None and options.key is None and not weak:
        standing = [m for m in peers if m.status in _STANDING and m.source is not imported and not m.expires]
        if change := find_change(text, standing):
            olds, clear = list(change.memories), change.clear
            # The other side of an open question about an old value goes with it only by the person's word.
            clear = clear and not any(old.conflicts for old in olds)

    draft = _inheriting(draft, options, olds or on_key)
    if not olds:
        return Plan(Outcome.SAVED, draft, outranked_by=above)
    ids = tuple(old.id for old in olds)
    if options.proposed:
        return Plan(Outcome.PENDING, replace(draft, supersedes=ids if clear else ()), tuple(olds))
    remainders = [_remainders(old, values) if old in on_key else () for old in olds]
    if not clear or None in remainders:
        return Plan(Outcome.CONFLICT, replace(draft, status=Status.CONFLICT, conflicts=ids), tuple(olds))
    outcome = Outcome.SAVED if all(old in copies for old in olds) else Outcome.REPLACED
    kept = tuple(remainder for some in remainders for remainder in some or ())
    return Plan(outcome, replace(draft, supersedes=ids), tuple(olds), remainders=kept, outranked_by=above)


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
    return may_retire and (old.expires is None) == (draft.expires is None)


def copies_of(text: str, peers: Sequence[Memory]) -> list[Memory]:
    plain = plain_statement(text)
    telling = max(re.findall(r"[a-z0-9]+", plain[:200]), key=len, default="") if plain.isascii() else ""
    return [m for m in peers if telling in m.text.casefold() and plain_statement(m.text) == plain]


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
        if copy.expires and options.expires != copy.expires:
            fields["expires"] = options.expires
        if options.key:
            fields["key"] = options.key
    expires = options.expires if "expires" in fields else copy.expires
    draft = replace(
        draft,
        text=copy.text,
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


def _remainders(old: Memory, values: dict[str, str]) -> tuple[Draft, ...] | None:
    """What else a memory says beside the replaced key, as memories of their own; None if it cannot be parted."""
    others = old.values.keys() - values.keys()
    clauses = split_clauses(old.text)
    kept = [clause for clause in clauses if values.keys().isdisjoint(fact.key for fact in read_facts(clause))]
    if len(kept) == len(clauses):
        return ()
    if others - {fact.key for clause in kept for fact in read_facts(clause)}:
        return None
    return tuple(
        Draft(
            text=clause,
            owner=old.owner,
            scope=old.scope,
            status=old.status if old.status is Status.PENDING else Status.CURRENT,
            source=old.source,
            origin=old.origin,
            key=None if old.values else NO_KEY,
            pinned=old.pinned or None,
            expires=old.expires,
        )
        for clause in kept
    )
