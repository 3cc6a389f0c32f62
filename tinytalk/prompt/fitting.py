"""Making a page fit the window, by the model's own count, or refusing it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.errors import TinyTalkError
from tinytalk.models.backend import Message, Prompt
from tinytalk.prompt import attached as files
from tinytalk.prompt.budget import Budget, Part
from tinytalk.prompt.page import Page
from tinytalk.prompt.reminder import reminder

_REMEDIES = {
    Part.SOUL: "Shorten soul.md",
    Part.PROFILE: "Unpin or forget some memories (/memory lists them)",
    Part.ATTACHED: "/detach a file",
    Part.MESSAGE: "Shorten the message (/ingest takes a whole document)",
}


class Counter(Protocol):
    def count(self, text: str) -> int: ...

    def render(self, messages: Sequence[Message], *, brief: bool = False) -> Prompt: ...


class TooLargeError(TinyTalkError):
    """The parts that are never dropped or cut do not fit."""


@dataclass(frozen=True)
class Fitted:
    page: Page
    prompt: Prompt


def fit(page: Page, counter: Counter, window: int, reserve: int) -> Fitted:
    """Drop the oldest turns first, then optional memories from the weakest up, then the latest turn."""

    def fits(candidate: Page) -> Fitted | None:
        prompt = counter.render(candidate.messages(), brief=page.brief)
        return Fitted(candidate, prompt) if prompt.tokens + reserve <= window else None

    if whole := fits(page):
        return whole
    required = replace(_without(page, page.optional()), history=())
    least = fits(required)
    if least is None:
        raise TooLargeError(_refusal(required, counter, window, reserve))
    return next(filter(None, map(fits, _smaller(page, required, fits))), least)


def _smaller(page: Page, required: Page, fits: Callable[[Page], Fitted | None]) -> Iterator[Page]:
    # What could not fit even alone goes first, so that it takes nothing else down with it.
    optional = page.optional()
    alone = (replace(required, verdicts=(*required.verdicts, verdict)) for verdict in optional)
    page = _without(page, [v for v, only in zip(optional, alone, strict=True) if not fits(only)])
    if page.history and not fits(replace(required, history=page.history[-1:])):
        page = replace(page, history=())
    yield page
    if len(history := page.history) > 1:
        shorter = [replace(page, history=history[start:]) for start in range(1, len(history))]
        yield (page := shorter[bisect_left(shorter[:-1], True, key=lambda candidate: bool(fits(candidate)))])
    while optional := page.optional():
        yield (page := _without(page, optional[-1:]))


def _without(page: Page, dropped: Sequence[Verdict]) -> Page:
    """A memory goes with the later news about it, since alone it would pass for the last word."""
    gone, optional, waiting = set[int](), {v.memory.id: v for v in page.optional()}, list(dropped)
    while waiting:
        verdict = waiting.pop()
        gone.add(id(verdict))
        if earlier := optional.pop(verdict.later_than or "", None):
            waiting.append(earlier)
    verdicts = (replace(v, reason=Reason.OVER_BUDGET) if id(v) in gone else v for v in page.verdicts)
    return replace(page, verdicts=tuple(verdicts))


def budget_of(fitted: Fitted, counter: Counter, window: int, reserve: int) -> Budget:
    """The total is exact. Each part is its own text, with a share of the template's markers."""
    page, total = fitted.page, fitted.prompt.tokens
    texts = {
        Part.SOUL: page.soul_text(),
        Part.PROFILE: page.profile_text(),
        **({Part.ATTACHED: files.all_text(page.attached)} if page.attached else {}),
        Part.HISTORY: "\n".join(text for turn in page.history for text in (turn.message, turn.reply)),
        Part.MEMORIES: page.memories_text() + page.afterword() + reminder(page.binding()),
        Part.MESSAGE: page.message,
    }
    parts, left = {}, total
    for part, text in texts.items():
        parts[part] = min(left, counter.count(text)) if text else 0
        left -= parts[part]
    markers = left // (len(fitted.prompt.messages) + 3)
    parts[Part.SOUL] += markers
    parts[Part.HISTORY] += markers * 2 * len(page.history)
    parts[Part.MESSAGE] += total - sum(parts.values())
    return Budget(window, total, reserve, parts)


def _refusal(required: Page, counter: Counter, window: int, reserve: int) -> str:
    budget = budget_of(Fitted(required, counter.render(required.messages())), counter, window, reserve)
    sizes = {part: budget.parts[part] for part in _REMEDIES if budget.parts.get(part)}
    largest = max(sizes, key=sizes.__getitem__)
    remedy = "Lower --max-reply" if reserve > sizes[largest] and reserve > window // 4 else _REMEDIES[largest]
    listed = ", ".join(f"the {part} {size:,}" for part, size in sorted(sizes.items(), key=lambda item: -item[1]))
    return (
        f"This does not fit the model's window of {window:,} tokens, so nothing was sent or saved. "
        f"It takes {budget.prompt + reserve:,} tokens: {listed}, and {reserve:,} kept for the reply. "
        f"{remedy}, or raise --window."
    )
