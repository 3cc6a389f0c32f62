"""Saving what a person asked to have remembered."""

from collections.abc import Sequence

from tinytalk.domain.memory import Memory, Reach, Status
from tinytalk.domain.policy import Audience, knows_of
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.language.facts.statements import plain_statement, read_facts, split_clauses
from tinytalk.memory import receipts
from tinytalk.memory.plan import Plan, SaveOptions, plan
from tinytalk.memory.replacement import Change, find_change
from tinytalk.retrieve.memories.retriever import Retriever
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.files.front_matter import FieldValue, unix_lines
from tinytalk.vault.vault import Vault

LONGEST_MEMORY = 200_000

_NEIGHBOURS = 100


def save(
    statements: Sequence[str], options: SaveOptions, vault: Vault, retriever: Retriever, audience: Audience
) -> Receipt:
    """Save statements in one commit, in a vault just scanned. A failure is a receipt too, and changes nothing."""
    texts = [unix_lines(statement).strip() for statement in statements]
    private = options.scope is not None and options.scope.reach is Reach.PRIVATE
    if not texts or not all(texts):
        return receipts.not_saved("There was nothing to remember.")
    if (longest := max(map(len, texts))) > LONGEST_MEMORY:
        why = f"It has {longest:,} characters, and a memory takes up to {LONGEST_MEMORY:,}. /ingest takes a document."
        return receipts.not_saved(why, texts[0], private=private)
    clauses = {plain_statement(c): c for text in texts for c in ((text,) if options.key else split_clauses(text))}
    try:
        with vault.transaction(scanned=True):
            snapshot = vault.snapshot

            def changed(text: str, among: Sequence[Memory]) -> Change | None:
                neighbours = retriever.nearest(snapshot, text, among, _NEIGHBOURS) if among else []
                return find_change(text, neighbours, retriever.encoder) if neighbours else None

            # Saving for another owner replaces nothing of theirs, and so reveals nothing.
            memories = list(snapshot.memories.values()) if knows_of(audience.user, options.owner) else []
            plans = []
            for clause in clauses.values():
                plans.append(decided := plan(clause, options, memories, audience, changed))
                if decided.outcome is Outcome.CONFLICT:
                    memories = [memory for memory in memories if memory not in decided.others]
            return _carry_out(plans, vault)
    except VaultError as error:
        return receipts.not_saved(str(error), " ".join(texts), private=private)


def _carry_out(plans: Sequence[Plan], vault: Vault) -> Receipt:
    repeats = [p for p in plans if p.outcome is Outcome.UNCHANGED or p.fields]
    fresh = [p for p in plans if p not in repeats]
    edits: dict[str, dict[str, FieldValue]] = {p.others[0].id: p.fields for p in repeats if p.fields}
    for each in fresh:
        if each.draft.status is Status.CURRENT:
            # An old value must not stay in plain sight of a search or a client when its successor is private.
            hidden = {"scope": str(each.draft.scope)} if each.draft.scope.reach is Reach.PRIVATE else {}
            for old in each.others:
                edits[old.id] = {"status": Status.SUPERSEDED.value, **({} if old.private else hidden)}
    ids = [p.others[0].id for p in repeats]
    if not fresh and not edits:
        return receipts.for_plans(plans, ids, None)

    drafts = [p.draft for p in fresh]
    set_anew = {key for draft in drafts if draft.supersedes for key in _keys(draft.text)}
    remainders = {d.text: d for p in fresh for d in p.remainders if set_anew.isdisjoint(_keys(d.text))}
    verb = "Replace" if any(p.outcome is Outcome.REPLACED for p in plans) else "Remember"
    verb = "Propose" if any(draft.status is Status.PROPOSED for draft in drafts) else verb
    subject = receipts.subject_of(verb, drafts or [p.draft for p in repeats])
    # Remainders go first, so that a crash cannot retire a memory before its other clauses are safe.
    applied = vault.apply(subject, add=[*remainders.values(), *drafts], edit=edits)
    return receipts.for_plans(plans, [*applied.ids[len(remainders) :], *ids], applied)


def _keys(text: str) -> set[str]:
    return {fact.key for fact in read_facts(text) if fact.key}
