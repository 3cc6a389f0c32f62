"""The `Memory:` line: the outcome, then the memory's words, then whatever else happened on disk."""

import re
from collections.abc import Sequence

from tinytalk.domain.memory import EVERYONE, PRIVATE, Draft, Memory, Reach, Source, Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.language import dates
from tinytalk.language.instructions.kinds import is_about_every_reply
from tinytalk.memory.plan import Plan
from tinytalk.text import quoted
from tinytalk.vault.vault import Applied

_MOST_NAMED = 3
_SECOND_FULL_STOP = re.compile(r"(?<=[.!?]”)\.")
_BY_WEIGHT = (Outcome.CONFLICT, Outcome.REPLACED, Outcome.PENDING, Outcome.SAVED, Outcome.UNCHANGED)


def receipt(
    outcome: Outcome, said: str, ids: Sequence[str] = (), *, applied: Applied | None = None, private: bool = False
) -> Receipt:
    uncommitted = applied and applied.uncommitted
    waiting = f" It is on disk, but not yet committed: {uncommitted.rstrip('.')}." if uncommitted else ""
    return Receipt(
        outcome,
        tuple(ids),
        f"Memory: {_SECOND_FULL_STOP.sub('', said)}{waiting}",
        private,
        applied.warnings if applied else (),
    )


def not_saved(why: str, text: str = "", *, private: bool = False) -> Receipt:
    return receipt(
        Outcome.NOT_SAVED, f"not saved {quoted(text)}. {why}" if text else f"not saved. {why}", private=private
    )


def named(memories: Sequence[Memory]) -> str:
    more = f" and {len(memories) - _MOST_NAMED:,} more" if len(memories) > _MOST_NAMED else ""
    return ", ".join(quoted(memory.text) for memory in memories[:_MOST_NAMED]) + more


def subject_of(verb: str, memories: Sequence[Memory | Draft]) -> str:
    """A commit's subject. A private memory's words stay out of it."""
    if any(memory.scope.reach is Reach.PRIVATE for memory in memories):
        return f"{verb} a private memory"
    return f"{verb}: {memories[0].text}" if len(memories) == 1 else f"{verb} {len(memories):,} memories"


def for_plans(plans: Sequence[Plan], ids: Sequence[str], applied: Applied | None) -> Receipt:
    plans = sorted(plans, key=lambda plan: _BY_WEIGHT.index(plan.outcome))
    first, *rest = map(_told, plans)
    private = any(plan.draft.scope == PRIVATE or any(other.private for other in plan.others) for plan in plans)
    said = " ".join([first, *(f"Also {part}" for part in rest)])
    return receipt(plans[0].outcome, said, ids, applied=applied, private=private)


def _told(plan: Plan) -> str:
    words, others = quoted(plan.draft.text) + _terms(plan), named(plan.others)
    if plan.outcome is Outcome.UNCHANGED:
        still = {Status.CONFLICT: ", and still not settled", Status.PROPOSED: ", as a proposal"}
        return f"unchanged: {words} is already saved{still.get(plan.others[0].status, '')}."
    if plan.draft.status is Status.PROPOSED:
        return f"proposed {words}. It reaches no prompt until it is accepted."
    if plan.outcome is Outcome.CONFLICT:
        return f"not settled: {words} is saved, and may replace {others}. Answer with /settle new, old or both."
    said = f"replaced: {words} takes the place of {others}." if plan.outcome is Outcome.REPLACED else f"saved {words}."
    if plan.remainders:
        said += f" Kept apart: {', '.join(quoted(draft.text) for draft in plan.remainders)}."
    if above := plan.outranked_by:
        until = f" until {dates.deadline(above.expires)}" if above.expires else ""
        said += f" {quoted(above.text)} overrides it{until}."
    return said


def _terms(plan: Plan) -> str:
    draft = plan.draft
    pinned = (
        is_about_every_reply(draft.text) and draft.source is Source.EXPLICIT if draft.pinned is None else draft.pinned
    )
    terms = [
        str(draft.scope) if draft.scope.reach is not Reach.GLOBAL else None,
        "for everyone" if draft.owner == EVERYONE else None,
        f"until {dates.deadline(draft.expires)}" if draft.expires else None,
        "in every prompt" if pinned and draft.scope.reach is Reach.GLOBAL else None,
        str(draft.source) if draft.source is not Source.EXPLICIT else None,
    ]
    return f" ({', '.join(filter(None, terms))})" if any(terms) else ""
