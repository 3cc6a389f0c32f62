"""Saving statements: a plan for each, then one commit for all."""

from collections.abc import Sequence
from dataclasses import replace

from tinytalk.domain.memory import Draft, Memory, Reach, Status, knows_of
from tinytalk.domain.policy import Audience
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.language import dates
from tinytalk.language.sameness import gist
from tinytalk.language.statements import Statement, split
from tinytalk.memory import receipts, rescheduling
from tinytalk.memory.anchoring import with_its_anchor
from tinytalk.memory.division import Division
from tinytalk.memory.filing import Filing, is_hidden
from tinytalk.memory.judge import Judge
from tinytalk.memory.plan import Plan, SaveOptions, plan
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.files.front_matter import FieldValue, unix_lines
from tinytalk.vault.files.transcripts import link_to
from tinytalk.vault.vault import VaultFolder

LONGEST_MEMORY = 200_000


def save_text(text: str, options: SaveOptions, vault: VaultFolder, judge: Judge, audience: Audience) -> Receipt:
    """Save what a person asked to have remembered, as one memory for each fact in it."""
    if not (text := unix_lines(text).strip()):
        return receipts.not_saved("There was nothing to remember.")
    if len(text) > LONGEST_MEMORY:
        why = f"It has {len(text):,} characters, and a memory takes up to {LONGEST_MEMORY:,}. /ingest takes a document."
        return receipts.not_saved(why, text, private=options.private)
    whole = options.key or options.replaces
    if dates.is_reminder(text) and not whole:
        plans = dates.separate_plans(with_its_anchor(text, vault.snapshot, audience))
        each = ([Statement(plan)] if dates.is_reminder(plan) else split(plan, judge.reader) for plan in plans)
        return save([statement for several in each for statement in several], options, vault, judge, audience)
    return save([Statement(text)] if whole else split(text, judge.reader), options, vault, judge, audience)


def save(
    statements: Sequence[Statement], options: SaveOptions, vault: VaultFolder, judge: Judge, audience: Audience
) -> Receipt:
    """In a vault just scanned. A failure is a receipt too, and changes nothing."""
    try:
        with vault.transaction(scanned=True):
            if news := _about_a_series(statements, options, vault, audience):
                return news
            # Saving for another owner replaces nothing of theirs, and so reveals nothing.
            memories = list(vault.snapshot.memories.values()) if knows_of(audience.user, options.owner) else []
            plans: list[Plan] = []
            for statement in {gist(each.text): each for each in statements}.values():
                decided = plan(statement, options, memories, audience, judge)
                replaced = {old.id for each in plans if each.outcome is Outcome.REPLACED for old in each.others}
                if decided.outcome is Outcome.CONFLICT and replaced.intersection(decided.draft.conflicts):
                    # There is nothing to ask about a memory that another part of the message has just replaced.
                    decided = plan(statement, options, [m for m in memories if m.id not in replaced], audience, judge)
                if decided.outcome is Outcome.CONFLICT:
                    memories = [memory for memory in memories if memory not in decided.others]
                plans.append(_with_its_origin(decided, statement, options, vault))
            return _carry_out(plans, vault, Filing(vault, judge.reader))
    except VaultError as error:
        return receipts.not_saved(str(error), " ".join(each.text for each in statements), private=options.private)


def _about_a_series(
    statements: Sequence[Statement], options: SaveOptions, vault: VaultFolder, audience: Audience
) -> Receipt | None:
    """ "Choir is off this week" changes the series' days, and is no memory of its own."""
    if len(statements) != 1 or replace(options, scope=None, origin=None) != SaveOptions():
        return None
    text, said = statements[0].text, statements[0].said or audience.now
    return rescheduling.take_news(text, said, vault, audience, private=options.private)


def _with_its_origin(decided: Plan, statement: Statement, options: SaveOptions, vault: VaultFolder) -> Plan:
    """An offer that waited links to the conversation that it was said in, and not to the one that it is kept in."""
    draft = decided.draft
    if draft.origin or draft.owner != vault.user or is_hidden(draft):
        return decided
    said_in = options.said_in(draft.text) or (
        statement.said and vault.transcripts.where_said(draft.text, statement.said)
    )
    return replace(decided, draft=replace(draft, origin=link_to(said_in))) if said_in else decided


def _carry_out(plans: Sequence[Plan], vault: VaultFolder, filing: Filing) -> Receipt:
    repeats = [p for p in plans if p.outcome is Outcome.UNCHANGED or p.fields]
    fresh = [p for p in plans if p not in repeats]
    replacing = [p for p in fresh if p.draft.supersedes and p.draft.status is not Status.PROPOSED]
    edits = _edits(repeats, replacing)
    ids = [p.others[0].id for p in repeats]
    if not fresh and not edits:
        return receipts.for_plans(plans, ids, None)

    drafts = [p.draft for p in fresh]
    remainders = _remainders([division for each in replacing for division in each.divisions])
    subject = receipts.subject_of(_verb(plans, drafts), drafts or [p.draft for p in repeats])
    # Remainders go first, so that a crash cannot retire a memory before its other facts are safe.
    filed = [filing.file(draft) for draft in (*remainders, *drafts)]
    applied = vault.apply(subject, add=filed, edit=edits, pages=list(filing.changed.values()))
    return receipts.for_plans(plans, [*applied.ids[len(remainders) :], *ids], applied)


def _remainders(divisions: Sequence[Division]) -> list[Draft]:
    """The untouched facts of the replaced memories, each once."""
    retired = [division.retired for division in divisions if division.kept]
    kept = {draft.text: draft for division in divisions for draft in division.kept}
    return [draft for text, draft in kept.items() if not any(text in words for words in retired)]


def _edits(repeats: Sequence[Plan], replacing: Sequence[Plan]) -> dict[str, dict[str, FieldValue]]:
    """The fields that change in existing files, by id."""
    retired = {old.id: _retiring(old, p.draft) for p in replacing if not p.starts_later for old in p.others}
    return {p.others[0].id: p.fields for p in repeats if p.fields} | retired


def _verb(plans: Sequence[Plan], drafts: Sequence[Draft]) -> str:
    if any(draft.status is Status.PROPOSED for draft in drafts):
        return "Propose"
    return "Replace" if any(p.outcome is Outcome.REPLACED for p in plans) else "Remember"


def _retiring(old: Memory, successor: Draft) -> dict[str, FieldValue]:
    """An old value must not stay in plain sight of a search or a client when its successor is private."""
    hidden = successor.scope.reach is Reach.PRIVATE and not old.private
    return {"status": Status.SUPERSEDED.value, **({"scope": str(successor.scope)} if hidden else {})}
