"""Deciding what one statement does to the vault: saved, the same as before, a replacement, or a question."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise

from tinytalk.domain.memory import GLOBAL, IN_FORCE, PRIVATE, Draft, Memory, Reach, Scope, Source, Status
from tinytalk.domain.policy import Audience, authority, not_yet, over
from tinytalk.domain.receipt import Outcome
from tinytalk.language import dates
from tinytalk.language.english import ENGLISH
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.instructions.demands import read_demands
from tinytalk.language.instructions.kinds import is_about_every_reply
from tinytalk.language.options import DECISION
from tinytalk.language.reading import LIKELY, About, Kind, Reading
from tinytalk.language.sameness import gist, telltale
from tinytalk.language.secrets import holds_secret
from tinytalk.language.sentences import spell_out
from tinytalk.language.statements import Statement
from tinytalk.language.words import word_count
from tinytalk.memory.change import Comparison, Relation, Words, changed_keys, takes_the_slot
from tinytalk.memory.division import Division, parts_of
from tinytalk.memory.judge import Change, Judge, change_to
from tinytalk.memory.keying import key_for
from tinytalk.memory.tags import tags_for
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.files.memory_file import NO_KEY, values_set

_RATHER_THAN = re.compile(r",? (?:not|never|instead of|rather than) (?!again|ever|any ?more|for |my |even )\w", re.I)
"""What stands before this is wanted: "Cheers, never regards"."""
_SURELY_NO_WISH = 0.05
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
    said_in: Callable[[str], str | None] = field(default=lambda _: None, compare=False)
    """Gives the id of the open conversation, for a statement that is not private."""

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


@dataclass(frozen=True)
class _Save:
    """A statement on its way into the vault."""

    draft: Draft
    options: SaveOptions
    news: Words
    """What it says once it holds, and the values that it sets."""
    peers: list[Memory]
    starts_later: bool
    waited: bool
    """It is an offer, and something newer may have been saved since it was said."""

    @property
    def on_key(self) -> list[Memory]:
        keys = self.news.values.keys()
        return _in_effect([m for m in self.peers if not keys.isdisjoint(m.values)]) if keys else []


def plan(
    statement: Statement, options: SaveOptions, memories: Sequence[Memory], audience: Audience, judge: Judge
) -> Plan:
    save = _prepare(statement, options, memories, audience, judge)
    if repaired := [m for m in save.peers if m.id == options.replaces]:
        return _repair(repaired[0], _inheriting(save.draft, save.options, repaired))
    if moved := _moved(save.draft, save.options, save.peers, judge):
        return moved
    rivals = [m for m in save.on_key if changed_keys(m, save.news)]
    copies = _copies(save, rivals)
    if repeated := _already_said(save, copies, rivals):
        return _repeat(repeated, save.draft, save.options)
    changes = _changes(save, copies, rivals, judge)
    above = _outranking(save, [m for m in rivals if all(m is not change.old for change in changes)])
    if not changes:
        return Plan(Outcome.SAVED, _inheriting(save.draft, save.options, save.on_key), outranked_by=above)
    return _replacing(save, changes, copies, above)


def _prepare(
    statement: Statement, options: SaveOptions, memories: Sequence[Memory], audience: Audience, judge: Judge
) -> _Save:
    text, owner, said = statement.text, options.owner or audience.user, statement.said or audience.now
    if options.scope is None and options.owner is None and (statement.secret or holds_secret(text)):
        options = replace(options, scope=PRIVATE)
    later = dates.starts_later(text, said)
    peers = _peers(owner, options, memories, audience, later=later)
    facts = ENGLISH.facts_of(text, dates.read_when(text, said))
    reading = judge.reader.read(dates.as_begun(text) if later else text)
    key = options.key or key_for(reading, values_set(text, facts, None, ENGLISH))
    if key and key not in (options.key, NO_KEY) and _adds_to_its_slot(reading, key, peers, judge):
        key = None
    draft = Draft(
        text=text,
        owner=owner,
        scope=options.scope or GLOBAL,
        status=Status.PROPOSED if options.proposed else Status.CURRENT,
        source=options.source,
        origin=options.origin,
        key=key,
        pinned=_pin_for(reading, options),
        avoid=_avoid_for(reading, options),
        expires=options.expires,
        when=dates.field_for_a_plan(text, said) if reading.is_a_plan else None,
        tags=tags_for(reading, judge.subject_of(text), delicate=judge.may_be_delicate(text)),
        created=said,
    )
    return _Save(
        draft, options, Words(reading.text, values_set(text, facts, key, ENGLISH)), peers, later, bool(statement.said)
    )


def _adds_to_its_slot(reading: Reading, key: str, peers: Sequence[Memory], judge: Judge) -> bool:
    """The job that is known, in other words, or a second one. Given the key, it would pass for a rival value."""
    return any(not takes_the_slot(judge.reader.read(m.text), reading, judge.reader) for m in peers if key in m.values)


def _copies(save: _Save, rivals: Sequence[Memory]) -> list[Memory]:
    text, said, values = save.draft.text, save.draft.created, save.news.values
    copies = [m for m in copies_of(text, save.peers, said) if m not in rivals]
    if said and values and _says_only_its_value(text, values):
        others = (m for m in save.on_key if m not in rivals and m not in copies)
        copies += [m for m in others if dates.same_occasion(m.when, text, said)]
    return copies


def _already_said(save: _Save, copies: Sequence[Memory], rivals: Sequence[Memory]) -> Memory | None:
    """The person's own word takes the place of a guess or a proposal that says the same, and settles a rival."""
    if any(_competes(m, save.draft) and m.status is not Status.PROPOSED for m in rivals):
        return None
    weak = save.options.source is not Source.EXPLICIT or save.options.proposed
    return next((m for m in copies if weak or (m.source is Source.EXPLICIT and m.status in IN_FORCE)), None)


def _changes(save: _Save, copies: Sequence[Memory], rivals: Sequence[Memory], judge: Judge) -> list[Change]:
    """The memories that it replaces or may replace: by a key, as weaker copies, or else by what it says."""
    draft, options, on_key = save.draft, save.options, save.on_key
    candidates = {m.id: m for m in (*rivals, *copies, *(on_key if rivals else ()))}.values()
    olds = [m for m in candidates if _competes(m, draft) and (m.status is not Status.PROPOSED or m in copies)]
    if not (on_key or olds or options.expires or options.key or dates.is_reminder(draft.text)):
        return judge.outdated_by(save.news, _could_be_outdated(save.peers, draft))
    certain = Comparison(Relation.REPLACES)
    found = [
        Change(m, Division(m.text), certain) if m in copies else change_to(m, save.news, judge.reader) for m in olds
    ]
    return [each if each.old in rivals and not options.key else replace(each, comparison=certain) for each in found]


def _outranking(save: _Save, rivals: Sequence[Memory]) -> Memory | None:
    weak = save.options.source is not Source.EXPLICIT
    return next((m for m in rivals if m.status in IN_FORCE and (weak or not _lasts(m))), None)


def _is_clear(save: _Save, change: Change) -> bool:
    old, said = change.old, save.draft.created
    overtaken = save.waited and old.created and said and old.created > said
    # The other side of an open question about an old value goes with it only by the person's word.
    return change.clear and not overtaken and not (old.conflicts and not save.on_key and old.text != save.draft.text)


def _replacing(save: _Save, changes: Sequence[Change], copies: Sequence[Memory], above: Memory | None) -> Plan:
    olds, divisions = tuple(each.old for each in changes), tuple(each.division for each in changes)
    ids, clear = tuple(old.id for old in olds), all(_is_clear(save, change) for change in changes)
    # A mere suspicion must not hand on a pin or a project, but what may be a secret's successor stays private.
    draft = _inheriting(save.draft, save.options, olds if clear or save.on_key else [m for m in olds if m.private])
    if save.options.proposed:
        return Plan(Outcome.PENDING, replace(draft, supersedes=ids if clear else ()), olds)
    if not clear:
        return Plan(Outcome.CONFLICT, replace(draft, status=Status.CONFLICT, conflicts=ids), olds, divisions=divisions)
    outcome = Outcome.SAVED if all(old in copies for old in olds) else Outcome.REPLACED
    draft = replace(draft, supersedes=ids)
    return Plan(outcome, draft, olds, divisions=divisions, outranked_by=above, starts_later=save.starts_later)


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


def _pin_for(reading: Reading, options: SaveOptions) -> bool | None:
    """Only a wish that is put to the assistant goes in every prompt. None leaves it to the wording."""
    if options.pinned is not None or options.source is not Source.EXPLICIT or reading.unread:
        return options.pinned
    wish, text = reading.chance(Kind.WISH), reading.text
    if wish < _SURELY_NO_WISH and reading.main.telling >= LIKELY and is_about_every_reply(text):
        return False
    return True if reading.is_about_every_reply and not is_about_every_reply(text) else None


def _avoid_for(reading: Reading, options: SaveOptions) -> tuple[str, ...] | None:
    """What only the reader finds ruled out is written down, where it can be seen and put right."""
    told = (stretch for stretch in reading.told if stretch.about is About.ME and stretch.every_reply < LIKELY)
    # As a ban, "I froze my eggs" would go with every request about food.
    things = [thing for stretch in told if stretch.delicacy < LIKELY for thing in stretch.unwanted]
    things = [thing for thing in things if not _RATHER_THAN.match(reading.text.partition(thing)[2])]
    # Of two things that are not in one list, the second is often a joke, or what they want instead.
    gaps = (reading.text.partition(one)[2].partition(following)[0] for one, following in pairwise(things))
    things = things[:1] if any(word_count(gap) > 1 for gap in gaps) else things
    if not things or options.source is not Source.EXPLICIT or reading.text.startswith(DECISION):
        return None
    return None if read_demands(reading.text) else tuple(map(spell_out, things))


def _could_be_outdated(peers: Sequence[Memory], draft: Draft) -> list[Memory]:
    sources = (Source.EXPLICIT, Source.INFERRED) if draft.source is Source.EXPLICIT else (Source.INFERRED,)
    return [m for m in peers if m.status in IN_FORCE and m.source in sources and (m.expires is None or m.gives_way_to)]


def _lasts(memory: Memory) -> bool:
    """One that only gives way to something that starts later is no passing override."""
    return memory.expires is None or bool(memory.gives_way_to)


def _moved(draft: Draft, options: SaveOptions, peers: Sequence[Memory], judge: Judge) -> Plan | None:
    """News of a new day or hour amends the appointment that it is about, which keeps its other details."""
    if options.proposed or options.key or not draft.created or dates.names_no_subject(draft.text):
        return None
    dated = (m for m in peers if m.when and m.status in IN_FORCE and m.source is not Source.IMPORTED)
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


def _says_only_its_value(text: str, values: Mapping[str, str]) -> bool:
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
