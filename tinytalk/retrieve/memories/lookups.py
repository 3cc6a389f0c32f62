"""Answers that come from the vault, without the model, and finding a memory by its id or words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tinytalk.domain import policy
from tinytalk.domain.memory import EVERYONE, WAITING, Memory, Reach, Snapshot, Source, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.references import References
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.language import dates
from tinytalk.language.facts.keys import describe_key, normal_key
from tinytalk.language.facts.statements import plain_statement, same_value
from tinytalk.language.intents.questions import About, Question
from tinytalk.language.names import naming_terms
from tinytalk.language.words import terms
from tinytalk.retrieve.memories.directory import directory
from tinytalk.retrieve.memories.gather import gather
from tinytalk.text import counted, noted, quoted

_MOST_FOLLOWED_UP = 100

EarlierTexts = Callable[[Memory], Sequence[str]]
"""What a memory's file said before it was edited in place, latest first."""
LaterThan = Callable[[Memory], Sequence[Memory]]
"""What was said after a memory, and may be news about it."""


@dataclass(frozen=True)
class Lookup:
    text: str
    verdicts: tuple[Verdict, ...] = ()


def look_up(
    question: Question, snapshot: Snapshot, audience: Audience, earlier: EarlierTexts, later: LaterThan = lambda _: ()
) -> Lookup | None:
    """None sends the question on to retrieval and the model."""
    if question.about is About.EVERYTHING:
        return _everything(snapshot, audience)
    if question.about is About.SUBJECT:
        return _subject(question, snapshot, audience, later)
    for key in question.keys:
        holders = [m for m in snapshot.memories.values() if key in m.values and m.source is not Source.IMPORTED]
        if question.about is About.PAST:
            answer = _past(key, holders, audience, earlier)
        else:
            answer = _current(key, holders, snapshot, audience)
            answer = answer and _with_later_news(answer, audience, later)
        if answer:
            return answer
    return None


def shown(memory: Memory, audience: Audience) -> Verdict:
    """A memory in a listing, with the reason that would keep it out of a prompt, if there is one."""
    return Verdict(memory, policy.barred(memory, audience) or Reason.REQUESTED, listed=True)


def labels(memory: Memory, audience: Audience) -> str:
    """All that sets a memory apart from a plain current one."""
    statuses = {Status.CONFLICT: "not settled", Status.PENDING: "unfinished", Status.CURRENT: None}
    ending = "expired" if memory.expired(audience.now) else "until"
    found = [
        "done" if memory.done else statuses.get(memory.status, str(memory.status)),
        str(memory.scope) if memory.scope.reach is not Reach.GLOBAL else None,
        "for everyone" if memory.owner == EVERYONE else None,
        "pinned" if memory.pinned else None,
        f"{ending} {dates.deadline(memory.expires)}" if memory.expires else None,
        str(memory.source) if memory.source is not Source.EXPLICIT else None,
        *dates.time_labels(memory, audience.now),
    ]
    return noted(found)


def find(wanted: str, memories: Iterable[Memory]) -> list[Memory]:
    """By id, else by whole text, else by key, else those that hold every word, in their text or their name."""
    by_id = {memory.id: memory for memory in memories}
    if ids := References(by_id).matches(wanted):
        return [by_id[found] for found in ids]
    plain, key, words = plain_statement(wanted.strip('"“”')), normal_key(wanted), set(terms(wanted))
    tests: tuple[Callable[[Memory], bool], ...] = (
        lambda m: plain_statement(m.text) == plain,
        lambda m: key in m.values,
        lambda m: bool(words) and words <= set(terms(f"{m.text} {m.id}")),
    )
    return next(filter(None, ([m for m in by_id.values() if test(m)] for test in tests)), [])


def _in_force(memories: Iterable[Memory], snapshot: Snapshot, audience: Audience) -> list[Memory]:
    allowed = [memory for memory in memories if policy.barred_from_owner(memory, audience) is None]
    # A lookup is no task, so a task's value stands beside the general one rather than over it.
    yields = policy.overridden([m for m in allowed if m.scope.reach is not Reach.TASK], snapshot.soul)
    return [memory for memory in allowed if memory.id not in yields]


def _challengers(in_force: Sequence[Memory], snapshot: Snapshot) -> list[Memory]:
    """The other memories that conflict with these, and the unfinished updates to them."""
    ids = {memory.id for memory in in_force}
    rivals = {rival for memory in in_force for rival in memory.conflicts} - ids
    updates = [m for m in snapshot.memories.values() if m.status is Status.PENDING and not ids.isdisjoint(m.supersedes)]
    return [*(snapshot.memories[rival] for rival in sorted(rivals)), *(m for m in updates if m.id not in ids)]


def _answers(key: str, settled: Sequence[Memory], audience: Audience) -> Iterator[str]:
    """What holds now comes first, and opens with its value."""
    aside = {m.id for m in settled if policy.not_yet(m, audience.now) or policy.over(m, audience.now)}
    for memory in sorted(settled, key=lambda memory: memory.id in aside):
        value = memory.values[key]
        # "Tomorrow" is no answer on any day but the one on which it was said.
        relative = memory.when and memory.when.words and memory.when.words.casefold() in value.casefold()
        lead = "" if value == memory.text or memory.id in aside or relative else f"{value.rstrip('.')}. "
        yield f"{lead}From your vault: {_cited(memory, audience)}"


def _current(key: str, holders: Sequence[Memory], snapshot: Snapshot, audience: Audience) -> Lookup | None:
    in_force = _in_force(holders, snapshot, audience)
    if not in_force:
        return None
    others = _challengers(in_force, snapshot)
    found = [*in_force, *(m for m in others if policy.barred_from_owner(m, audience) is None)]
    settled = [memory for memory in found if memory.status is not Status.PENDING]
    if any(memory.status is Status.CONFLICT for memory in settled):
        lines = ["That is not settled. Your vault has more than one answer (/settle chooses):"]
        lines += [f"- {_cited(memory, audience)}" for memory in settled]
    else:
        lines = list(_answers(key, settled, audience))
    for update in (memory for memory in found if memory.status is Status.PENDING):
        lines.append(
            f"An unfinished update says {quoted(update.text, 400)}: /settle new finishes it, /settle old discards it."
        )
    return Lookup("\n".join(lines), tuple(shown(memory, audience) for memory in found))


def _past(key: str, holders: Sequence[Memory], audience: Audience, earlier: EarlierTexts) -> Lookup | None:
    def allowed_but_for_age(memory: Memory) -> bool:
        ageless = replace(memory, status=Status.CURRENT, expires=None)
        return memory.status not in WAITING and not policy.barred_from_owner(ageless, audience)

    holders = [memory for memory in holders if allowed_but_for_age(memory)]
    now = [memory for memory in holders if not policy.barred_from_owner(memory, audience)]
    olds = [memory for memory in holders if memory not in now]
    olds.sort(key=lambda memory: memory.created_at, reverse=True)
    edited = [
        replace(memory, id=f"{memory.id}@{n}", text=text, status=Status.SUPERSEDED, created=None)
        for memory in now
        for n, text in enumerate(earlier(memory), 1)
        if not same_value(text, memory.text)
    ]
    if not edited and not olds:
        return None
    lines = [f"Old values of {describe_key(key)} in your vault, which are no longer true:"]
    lines += [f"- {_cited(memory, audience)}" for memory in (*edited, *olds)]
    lines += [f"Now: {_cited(memory, audience)}" for memory in now]
    return Lookup("\n".join(lines), tuple(shown(memory, audience) for memory in (*edited, *olds, *now)))


def _everything(snapshot: Snapshot, audience: Audience) -> Lookup:
    in_force = _in_force(snapshot.memories.values(), snapshot, audience)
    told = [memory for memory in in_force if memory.source is not Source.IMPORTED]
    lines = [f"- {memory.text}{labels(memory, audience)}" for memory in told]
    lines.insert(0, "From your vault:" if told else "Your vault has nothing about you yet. Say “Remember this: …”.")
    if imported := len(in_force) - len(told):
        lines.append(f"It also has {counted(imported, 'imported memory', 'imported memories')}, which /memory lists.")
    return Lookup("\n".join(lines), tuple(shown(memory, audience) for memory in told))


def _subject(question: Question, snapshot: Snapshot, audience: Audience, later: LaterThan) -> Lookup | None:
    told = [m for m in _in_force(snapshot.memories.values(), snapshot, audience) if m.source is not Source.IMPORTED]
    pages = directory(snapshot.pages, audience.user)
    if not (found := gather(question.subject, told, pages, surely_personal=question.surely_personal)):
        return None
    found.sort(key=lambda memory: memory.created_at)
    lines = ["From your vault, oldest first:", *(f"- {_cited(memory, audience)}" for memory in found)]
    answer = Lookup("\n".join(lines), tuple(shown(memory, audience) for memory in found))
    # What has the subject's word and was not gathered is about someone else's.
    word = set(naming_terms(question.subject))
    return _with_later_news(answer, audience, lambda old: [m for m in later(old) if word - set(naming_terms(m.text))])


def _with_later_news(answer: Lookup, audience: Audience, later: LaterThan) -> Lookup:
    lines, verdicts = [answer.text], {verdict.memory.id: verdict for verdict in answer.verdicts}
    for old in (verdict.memory for verdict in answer.verdicts[-_MOST_FOLLOWED_UP:]):
        for news in (memory for memory in later(old) if memory.id not in verdicts):
            lines.append(f"Later, you said: {_cited(news, audience)}")
            verdicts[news.id] = replace(
                shown(news, audience), later_than=old.id, detail=f"it may be later news about {old.id}"
            )
    return Lookup("\n".join(lines), tuple(verdicts.values()))


def _cited(memory: Memory, audience: Audience) -> str:
    saved = f" (saved {dates.day(memory.created)})" if memory.created else ""
    return f"“{memory.text}”{saved}{labels(memory, audience)}"
