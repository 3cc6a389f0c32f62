"""A remark that reports a finished task without saying "done", such as "posted the form at last"."""

from collections.abc import Sequence
from typing import NamedTuple

from tinytalk.domain.receipt import Receipt
from tinytalk.language.dates import tense
from tinytalk.language.negation import has_negation
from tinytalk.language.reading import Kind, Reading
from tinytalk.language.sentences import spell_out
from tinytalk.language.statements import Statement
from tinytalk.language.words import words
from tinytalk.memory import tasks
from tinytalk.memory.service import MemoryService

_MAY_BE_DONE = 0.3
_SURELY_DONE = 0.7


class Finished(NamedTuple):
    receipt: Receipt
    other_news: list[Statement]
    """The offers that are about something else."""


def heard(reading: Reading, offers: Sequence[Statement], memory: MemoryService, *, may_write: bool) -> Finished | None:
    """It ticks a task off if the reader is sure and the whole message is the task's name. Short of that, it asks."""
    open_tasks = tasks.open_tasks(memory.snapshot, memory.audience, private=True)
    reports = [s.words for s in reading.stretches if s.own_voice and s.chances[Kind.DONE] >= _MAY_BE_DONE]
    found = [
        task for said in filter(_may_be_over, reports) for task in tasks.reported(said, open_tasks, sounds_done=True)
    ]
    for offer in offers:
        found += tasks.reported(offer.text, open_tasks, sounds_done=False) if _may_be_over(offer.text) else []
    if not (found := list({task.id: task for task in found}.values())):
        return None
    other_news = [offer for offer in offers if not tasks.reported(offer.text, found, sounds_done=True)]
    sure = reading.chance(Kind.DONE) >= _SURELY_DONE and _is_in_the_past(reading.text, found[0].text)
    if may_write and sure and tasks.meant_by(reading.text, open_tasks) == (found, True):
        return Finished(tasks.set_done(memory.vault, found[0], True), other_news)
    return Finished(tasks.ask_if_done(found), other_news)


def _is_in_the_past(remark: str, task: str) -> bool:
    """ "I have to post the form" is the task's name too. "Feed" is no past tense, and the task itself has it."""
    added = set(words(remark)) - set(words(task))
    return _may_be_over(remark) and any(word in tense.PRESENT_OF or word.endswith("ed") for word in added)


def _may_be_over(remark: str) -> bool:
    plain = spell_out(remark)
    return not ("?" in plain or has_negation(plain) or tense.shows_intent(plain))
