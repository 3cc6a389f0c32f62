"""The to-do list: what is open, and ticking off the one task that is named."""

from collections.abc import Sequence
from datetime import datetime

from tinytalk.domain.memory import Memory, Snapshot
from tinytalk.domain.policy import Audience, shown_to
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.language import dates
from tinytalk.language.dates import naming
from tinytalk.memory.receipts import named, receipt, subject_of
from tinytalk.text import excerpt, noted
from tinytalk.vault.vault import VaultFolder

_MOST_ASKED_ABOUT = 8


def open_tasks(snapshot: Snapshot, audience: Audience, *, private: bool = False) -> list[Memory]:
    """The earliest first, then those with no day. A reminder that repeats is never done, and is not one."""
    tasks = [m for m in snapshot.reminders if m.is_task and shown_to(m, audience, private=private)]
    return sorted(tasks, key=lambda m: (m.when is None, m.when.begins() if m.when else m.created or audience.now, m.id))


def is_overdue(task: Memory, now: datetime) -> bool:
    occasions = [one.local() for one in task.when.each()] if task.when else []
    return bool(occasions) and all(one.end() < now if one.at else one.ended(now) for one in occasions)


def line(task: Memory, now: datetime) -> str:
    day = dates.describe(task.when, now).replace(", now past", "") if task.when else None
    labels = [day, "overdue" if is_overdue(task, now) else None, "private" if task.private else None]
    return excerpt(task.text, 300) + noted(labels)


def meant_by(words: str, tasks: Sequence[Memory]) -> tuple[list[Memory], bool]:
    """The tasks that some words may mean, and whether they name one of them exactly."""
    if by_id := [task for task in tasks if task.id == words]:
        return by_id, True
    if not (asked := frozenset(naming.telling_words(words))):
        return list(tasks), False
    # With fewer than half of its words in any task, the message is about something else.
    sharing = [task for task in tasks if 2 * len(asked.intersection(naming.telling_words(task.text))) >= len(asked)]
    holding = [task for task in sharing if naming.mentions(asked, task.text)]
    return holding or sharing, len(holding) == 1 and naming.names(asked, holding[0].text, by_its_object=True)


def reported(words: str, tasks: Sequence[Memory], *, sounds_done: bool) -> list[Memory]:
    """The tasks that a remark may report as finished. Unless it `sounds_done`, it has to hold all of a task's words."""
    said = naming.telling_words(words)
    own = [(task, naming.telling_words(task.text)) for task in tasks]
    whole = [task for task, its in own if its and set(its) <= set(said)]
    return whole or [task for task, its in own if sounds_done and _are_alike(said, its)]


def _are_alike(said: Sequence[str], task: Sequence[str]) -> bool:
    shared = set(said) & set(task)
    # "Renewed the licence" has only its verb in common with "renew the passport".
    only_the_verb = len(said) > 1 and shared == set(said[:1]) == set(task[:1])
    return bool(shared) and not only_the_verb and 2 * len(shared) >= min(len(said), len(task))


def ask_if_done(tasks: Sequence[Memory]) -> Receipt:
    shown = tasks[:_MOST_ASKED_ABOUT]
    ways = " ".join(f"If {named([task])} is done, say /done {task.id}." for task in shown)
    return receipt(Outcome.NOT_SAVED, f"nothing was ticked off. {ways}", private=any(task.private for task in shown))


def which(tasks: Sequence[Memory], now: datetime) -> str:
    lines = [f"- {line(task, now)}  ({task.id})" for task in tasks[:_MOST_ASKED_ABOUT]]
    more = [f"And {len(tasks) - len(lines):,} more, which /todo lists."] * (len(tasks) > len(lines))
    return "\n".join(
        ["Nothing was ticked off. Which one is done? Say “done” with its words, or /done ID.", *lines, *more]
    )


def set_done(vault: VaultFolder, task: Memory, done: bool) -> Receipt:
    applied = vault.apply(subject_of("Finish" if done else "Reopen", [task]), edit={task.id: {"done": done}})
    said = f"done: {named([task])} is ticked off. /undo reopens it." if done else f"reopened {named([task])}."
    return receipt(Outcome.SAVED, said, [task.id], applied=applied, private=task.private)
