"""The seven checks between a memory on disk and a reply, read from the trace of that turn."""

from dataclasses import dataclass
from enum import StrEnum

from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.memory import Memory, Reach
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.prompt.asked import asked_by
from tinytalk.prompt.rules import KEEP_WITHIN


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    CANNOT_TELL = "cannot tell"
    NOT_REACHED = "not reached"


@dataclass(frozen=True)
class Check:
    question: str
    answer: Answer
    detail: str = ""
    fix: str = ""
    failed: bool = False


QUESTIONS = STORED, ALLOWED, FOUND, SELECTED, DELIVERED, OVERRIDDEN, FOLLOWED = (
    "Was it stored?",
    "Did its scope allow it?",
    "Did the request give retrieval enough to find it?",
    "Was it selected?",
    "Was it in the real request?",
    "Did something of higher authority override it?",
    "Did the model follow it?",
)
_HOW_SELECTED = {
    Reason.PROFILE: "it is part of the profile",
    Reason.PINNED: "it is pinned",
    Reason.UNFINISHED: "it is an unfinished update",
    Reason.MATCH: "it matched the request",
    Reason.LINKED: "a link led to it",
    Reason.REQUESTED: "it was asked for",
}


def verdict_in(turn: Turn, memory_id: str) -> Verdict | None:
    return next((v for v in turn.records if v.memory.id == memory_id), None) or turn.everything.get(memory_id)


def explain(turn: Turn, memory_id: str, now: Memory | None) -> tuple[Check, ...]:
    """`now` is the memory as the vault has it today, for when the trace does not."""
    verdict = verdict_in(turn, memory_id)
    made = {check.question: check for check in (_checks(turn, verdict) if verdict else _untraced(turn, now))}
    return tuple(made.get(question, Check(question, Answer.NOT_REACHED)) for question in QUESTIONS)


def _failed(question: str, detail: str, fix: str) -> Check:
    return Check(question, Answer.YES if question == OVERRIDDEN else Answer.NO, detail, fix, failed=True)


def _untraced(turn: Turn, memory: Memory | None) -> list[Check]:
    if memory is None:
        return [_failed(STORED, "no memory of yours matches", "Say “Remember this: …”. /memory lists what is stored.")]
    if turn.answered_by is AnsweredBy.LOOKUP:
        fix = "Ask in other words to have the model answer."
        return [Check(STORED, Answer.YES, memory.path), _failed(SELECTED, "a lookup answered from another key", fix)]
    if turn.everything or (memory.created and memory.created > turn.time):
        return [_failed(STORED, f"{memory.path} was not there, or not readable, at the time", "Ask again.")]
    detail = "this older trace keeps only the nearest memories, and it was not one of them"
    return [
        Check(STORED, Answer.YES, memory.path),
        _failed(SELECTED, detail, f"/pin {memory.id} puts it in every prompt."),
    ]


def _checks(turn: Turn, verdict: Verdict) -> list[Check]:
    memory, reason, pin = verdict.memory, verdict.reason, f"/pin {verdict.memory.id} puts it in every prompt."
    checks = [Check(STORED, Answer.YES, memory.path)]
    if verdict.listed:
        return [*checks, Check(ALLOWED, Answer.YES, "it was shown to you without the model")]
    if barred := _barred(verdict):
        return [*checks, _failed(ALLOWED, *barred)]
    checks += [Check(ALLOWED, Answer.YES, str(memory.scope)), Check(OVERRIDDEN, Answer.NO)]
    if reason is Reason.OVERRIDDEN:
        return [
            *checks,
            _failed(OVERRIDDEN, verdict.detail, "Change or forget what overrides it, or give this one another key."),
        ]
    if reason is Reason.BELOW_FLOOR:
        return [*checks, _failed(FOUND, _scores(verdict), f"Add a word of the request to {memory.path}. Or {pin}")]
    checks.append(Check(FOUND, Answer.YES, _scores(verdict)))
    if reason is Reason.OUTRANKED:
        detail = verdict.detail or "stronger matches left it too small a share"
        return [*checks, _failed(SELECTED, detail, f"Ask more narrowly. Or {pin}")]
    path = f" ({' → '.join(verdict.via)})" if verdict.via else ""
    how = verdict.detail or _HOW_SELECTED.get(reason, _HOW_SELECTED[Reason.MATCH])
    checks.append(Check(SELECTED, Answer.YES, how + path))
    if reason is Reason.OVER_BUDGET:
        return [*checks, _failed(DELIVERED, "it did not fit the window", f"Raise --window, or shorten it. Or {pin}")]
    # A back end may put an invisible character into a template marker, to keep it plain text.
    if _letters(verdict.text) not in _letters(turn.prompt or ""):
        return [*checks, _failed(DELIVERED, "the model's chat template left it out", "Try another model.")]
    checks.append(Check(DELIVERED, Answer.YES, "its words are in the prompt, which /context shows"))
    return [*checks, _followed(turn, memory)]


def _followed(turn: Turn, memory: Memory) -> Check:
    asked = "; ".join(rule.asks for rule in turn.rules if rule.id == memory.id)
    done = [one for one in turn.enforced if one.id == memory.id]
    if not asked or not turn.reply:
        asks = not asked and asked_by(memory)
        detail = f"{asks}, but that did not bind this request" if asks else "nothing in it can be checked mechanically"
        return Check(FOLLOWED, Answer.CANNOT_TELL, detail)
    if asked == KEEP_WITHIN:
        return Check(FOLLOWED, Answer.CANNOT_TELL, "it was put to the model as a limit, which nothing can check")
    detail = f"{asked}: {'; '.join(map(str, done)) or 'the reply was checked, and nothing had to be done'}"
    if any(one.failed for one in done):
        return _failed(FOLLOWED, detail, "The model had it, and ignored it. Ask again, or use a larger model.")
    return Check(FOLLOWED, Answer.YES, detail)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _barred(verdict: Verdict) -> tuple[str, str] | None:
    memory = verdict.memory
    widen = f"/scope {memory.id} global makes it apply everywhere."
    if memory.scope.reach is Reach.PROJECT:
        scoped = f"it belongs to the project {memory.scope.name}", f"/project {memory.scope.name} opens it. Or {widen}"
    else:
        scoped = f"it is for {memory.scope.name} tasks, and the request did not read as one", widen
    return {
        Reason.OUT_OF_SCOPE: scoped,
        Reason.PRIVATE: ("it is private", f"/use {memory.id} hands it to the model once. Or {widen}"),
        Reason.EXPIRED: (verdict.detail or "it has expired", f"/expire {memory.id} never makes it last."),
        Reason.SUPERSEDED: (
            "a newer memory replaced it",
            f"/history {memory.id} shows which. Say it again to restore it.",
        ),
        Reason.PROPOSED: ("it is only proposed", f"/accept {memory.id} accepts it."),
    }.get(verdict.reason)


def _scores(verdict: Verdict) -> str:
    if (scores := verdict.scores) is None:
        return verdict.detail or "it needs no match"
    parts = ", ".join(f"{name} {value:.2f}" for name, value in scores.parts.items())
    words = f"shared words: {', '.join(scores.words)}" if scores.words else "no shared word"
    return f"score {scores.total:.2f} against a floor of {scores.floor:.2f} ({parts}); {words}"
