"""What code works out for a question about the past, since a small model gets it wrong: days, order, and the latest."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import combinations

from dateutil.relativedelta import relativedelta

from tinytalk.domain.memory import Source, Status
from tinytalk.domain.transcript import ASSISTANT, THE_USER
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.language import dates
from tinytalk.language.intents.looking_back import LookingBack
from tinytalk.language.intents.search_query import (
    counts_between_two,
    counts_days,
    counts_to_today,
    takes_a_sum,
    wants_a_figure,
)
from tinytalk.language.particulars import figures
from tinytalk.text import counted, one_line

_MOST_DATES = 3
_AS_GOOD = 0.15
_OWN_LIFE = "Answer in one short sentence, from what I have told you."
"""Given a way to decline, a small model often takes it though the answer is there. So its answer is checked instead."""
_OR_DECLINE = 'If that does not give the answer, say "You have not told me."'
_WHETHER_TOLD = "Is this claim supported by any of what I have told you? Answer yes or no."
_ANSWERED = "Use only the lines above that bear on this, and the later one where two disagree."
_IN_A_SENTENCE = 'Reply in one sentence, and call me "you". If several lines each give a part, name them all.'
_OR_WORKED_OUT = "If it takes a sum, give the sum and its result."
_AS_A_SUM = "Reply in one sentence: the figures, and then the sum that gives the answer."
_TALK = "Answer me directly, from what was said above. If that does not give the answer, say so. Do not guess."
_NO_GUESSING = "If this needs something that was said before and is not above, say so. Do not guess it."


def labels(verdict: Verdict, today: datetime) -> list[str]:
    """For words from a conversation: who said them, when, and what day they meant."""
    memory = verdict.memory
    own = (memory.origin or "").casefold() in (memory.owner, *THE_USER)
    who = "you" if memory.origin == ASSISTANT else "I" if own else memory.origin
    found = [f"{who} said" + (f", {dates.day(memory.created)}" if memory.created else ""), *memory.tags]
    when = dates.read_when(verdict.text, memory.created) if memory.origin != ASSISTANT else None
    if when and when.words and not when.repeat and memory.created and when.first != memory.created.date():
        found.append(f"“{when.words}” meant {dates.describe(when, today).removesuffix(', in the past')}")
    return found


def as_it_happened(sent: Sequence[Verdict]) -> list[Verdict]:
    """Times are in whole seconds, and an import may have only days. Messages of one moment are numbered in order."""

    def place(verdict: Verdict) -> tuple[float, bool, str, str]:
        memory = verdict.memory
        numbered = re.sub(r"\d+", lambda number: number[0].zfill(9), memory.id)
        return verdict.memory.created_at, bool(verdict.later_than), memory.path, numbered

    return sorted(sent, key=place)


def with_the_profile(sent: Sequence[Verdict], verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Told to answer from these lines, a model overlooks the profile. What ranks as high there is said again."""
    best = max((verdict.scores.total for verdict in sent if verdict.scores), default=0)
    return [*sent, *(v for v in verdicts if v.reason is Reason.PROFILE and v.scores and v.scores.total >= best)]


def latest(sent: Sequence[Verdict]) -> Verdict | None:
    """Of the person's statements that answer about equally well, the last, if they were made at different times."""
    theirs = [v for v in sent if v.memory.source is Source.CONVERSATION and v.memory.origin != ASSISTANT]
    scored = [(v.scores.total, v.memory.created, v) for v in theirs if v.scores and v.memory.created]
    best = max((score for score, _, _ in scored), default=0)
    rivals = {said: v for score, said, v in scored if score >= best - _AS_GOOD and v.memory.status is Status.CURRENT}
    last = rivals[max(rivals)] if len(rivals) > 1 else None
    saved_since = last and any(
        v.memory.created_at > last.memory.created_at for v in sent if v.memory.source is not Source.CONVERSATION
    )
    return None if saved_since else last


def afterword(asked: LookingBack, sent: Sequence[Verdict], message: str, today: datetime) -> str:
    said = any(verdict.memory.source is Source.CONVERSATION for verdict in sent)
    if asked.doubtful and not said:
        return ""
    worked = list(_spans(sent, today.date(), message)) if counts_days(message) else []
    if asked.answered:
        may_sum = wants_a_figure(message) and len(figures(" ".join(verdict.text for verdict in sent))) > 1
        how = _AS_A_SUM if takes_a_sum(message) else f"{_IN_A_SENTENCE} {_OR_WORKED_OUT}" if may_sum else _IN_A_SENTENCE
        return f"({' '.join([*worked, _ANSWERED, how])})"
    how = _TALK if asked.talk else _OWN_LIFE if asked.checked else f"{_OWN_LIFE} {_OR_DECLINE}"
    return f"({' '.join([*worked, how if asked.only_that or asked.checked else _NO_GUESSING])})"


def ask_whether_answered(question: str) -> str:
    return f'Do the lines above give or suggest the answer to this question? "{one_line(question)}"\nAnswer yes or no.'


def ask_whether_told(answer: str) -> str:
    return f"Claim about me: {one_line(answer)}\n\n{_WHETHER_TOLD}"


def _spans(sent: Sequence[Verdict], today: date, message: str) -> Iterator[str]:
    """From the days of the best evidence to today, or between them. A small model may pick any that it is given."""
    best = sorted(sent, key=lambda verdict: -verdict.scores.total if verdict.scores else 0)[:_MOST_DATES]
    days = sorted({day for day in map(_day_of, best) if day and day < today})
    between = list(combinations(days, 2)) if counts_between_two(message) else []
    to_today = [(day, today) for day in days] if counts_to_today(message) or not between else []
    for first, last in between + to_today:
        yield f"From {dates.day(first)} to {'today' if last == today else dates.day(last)} is {_span(first, last)}."


def _day_of(verdict: Verdict) -> date | None:
    """The day that it speaks of or, if it names none, the day on which it was said."""
    said = verdict.memory.created
    when = verdict.memory.when or dates.read_when(verdict.text, said)
    if when and not when.repeat:
        return when.first + (when.last - when.first) / 2 if when.vague else when.first
    return said.date() if said else None


def _span(first: date, last: date) -> str:
    days, apart = (last - first).days, relativedelta(last, first)
    months = 12 * apart.years + apart.months + (apart.days > 15)
    if days < 7:
        return counted(days, "day")
    rough = [counted(round(days / 7), "week")] * (days < 100) + [counted(months, "month")] * (days > 27)
    return f"{counted(days, 'day')}, or about {' or '.join(rough)}"
