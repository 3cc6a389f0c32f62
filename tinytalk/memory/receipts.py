"""The `Memory:` line: the outcome, then the memory's words, then whatever else happened on disk."""

import re
from collections.abc import Sequence

from tinytalk.domain.memory import EVERYONE, PRIVATE, Draft, Memory, Reach, Source, Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.language import dates
from tinytalk.language.instructions.kinds import is_about_every_reply
from tinytalk.language.intents.reminders import is_task, what_will_happen
from tinytalk.language.secrets import holds_secret
from tinytalk.memory.division import Division
from tinytalk.memory.plan import Plan
from tinytalk.prompt.asked import asked_of_replies
from tinytalk.text import quoted
from tinytalk.vault.vault import Applied

_MOST_NAMED, _MOST_SAVED_NAMED = 3, 8
_WHOLE = 600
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
        applied.change if applied else None,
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
    if len(memories) == 1 and holds_secret(memories[0].text):
        return f"{verb} a memory"
    return f"{verb}: {memories[0].text}" if len(memories) == 1 else f"{verb} {len(memories):,} memories"


def for_plans(plans: Sequence[Plan], ids: Sequence[str], applied: Applied | None) -> Receipt:
    plans = sorted(plans, key=lambda plan: _BY_WEIGHT.index(plan.outcome))
    plain = [plan for plan in plans if plan.outcome is Outcome.SAVED and not _terms(plan) and not plan.outranked_by]
    together = plain if len(plain) > 1 else []
    told = [_all_saved(together) if plan in together else _told(plan) for plan in plans if plan not in together[1:]]
    first, *rest = told
    private = any(plan.draft.scope == PRIVATE or any(other.private for other in plan.others) for plan in plans)
    said = " ".join([first, *(f"Also {part}" for part in rest)])
    tasks = (plan.draft for plan in plans if plan.draft.source is Source.EXPLICIT and is_task(plan.draft.text))
    said = " ".join([said, *dict.fromkeys(what_will_happen(one.text, one.created) for one in tasks if one.created)])
    return receipt(plans[0].outcome, said, ids, applied=applied, private=private)


def combined(made: Sequence[Receipt]) -> Receipt:
    """Several changes as one line, the weightiest first."""
    first, *rest = sorted(made, key=lambda each: (Outcome.NOT_SAVED, *_BY_WEIGHT).index(each.outcome))
    return Receipt(
        first.outcome,
        tuple(memory_id for each in made for memory_id in each.ids),
        " ".join([first.line, *(each.line.replace("Memory:", "Also", 1) for each in rest)]),
        any(each.private for each in made),
        tuple(dict.fromkeys(warning for each in made for warning in each.warnings)),
        next((each.change for each in made if each.change), None),
    )


def offer_amended(text: str) -> Receipt:
    return receipt(Outcome.NOT_SAVED, f"not saved yet. The offer now reads {quoted(text)}.")


def kept_apart(divisions: Sequence[Division], verb: str = "Kept apart") -> str:
    kept = [quoted(draft.text) for division in divisions for draft in division.kept]
    return f" {verb}: {', '.join(kept)}." if kept else ""


def retired(divisions: Sequence[Division]) -> str:
    return ", ".join(quoted(division.retired, _WHOLE) for division in divisions)


def _all_saved(plans: Sequence[Plan]) -> str:
    more = f" and {len(plans) - _MOST_SAVED_NAMED:,} more" if len(plans) > _MOST_SAVED_NAMED else ""
    return f"saved {', '.join(quoted(plan.draft.text) for plan in plans[:_MOST_SAVED_NAMED])}{more}."


def _told(plan: Plan) -> str:
    words, others = quoted(plan.draft.text) + _terms(plan), named(plan.others)
    if 0 < len(plan.divisions) <= _MOST_NAMED:
        others = retired(plan.divisions)
    if plan.outcome is Outcome.UNCHANGED:
        still = {Status.CONFLICT: ", and still not settled", Status.PROPOSED: ", as a proposal"}
        return f"unchanged: {words} is already saved{still.get(plan.others[0].status, '')}."
    if plan.draft.status is Status.PROPOSED:
        return f"proposed {words}. It reaches no prompt until it is accepted."
    if plan.outcome is Outcome.CONFLICT:
        return f"not settled: {words} is saved, and may replace {others}. Answer with /settle new, old or both."
    said = f"replaced: {words} takes the place of {others}." if plan.outcome is Outcome.REPLACED else f"saved {words}."
    if plan.starts_later and plan.outcome is Outcome.REPLACED:
        said = f"saved {words}. {others} holds until then."
    said += kept_apart(plan.divisions)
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
        dates.understood(draft.text, draft.created, draft.when) if draft.created else None,
        str(draft.scope) if draft.scope.reach is not Reach.GLOBAL else None,
        "for everyone" if draft.owner == EVERYONE else None,
        f"until {dates.deadline(draft.expires)}" if draft.expires else None,
        "in every prompt" if pinned and draft.scope.reach is Reach.GLOBAL else None,
        str(draft.source) if draft.source is not Source.EXPLICIT else None,
    ]
    terms.append(asked_of_replies(draft.text, draft.avoid) if draft.source is not Source.IMPORTED else None)
    return f" ({', '.join(filter(None, terms))})" if any(terms) else ""
