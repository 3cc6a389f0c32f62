"""A new figure for something remembered: noticing it, however casually told, and keeping the old one out of sums."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tinytalk.domain.verdict import Selection, Verdict
from tinytalk.language.reading import LIKELY, About, Context, Effect, Reader, Reading
from tinytalk.language.sentences import sentences
from tinytalk.language.statements import Statement
from tinytalk.memory.change import revises_a_figure

_MOST_COMPARED = 3
_LONGEST = 200


def new_figures(
    reading: Reading, context: Context, reader: Reader, near: Callable[[str], Sequence[str]]
) -> list[Statement]:
    """`near` gives the memories and offers that a sentence may be about."""
    stated = [
        (stretch, sentence)
        for stretch in reading.stretches
        for sentence in sentences(stretch.words)
        if stretch.own_voice and re.search(r"\d", sentence) and len(sentence) <= _LONGEST and "?" not in sentence
    ]
    found = []
    for stretch, sentence in stated[:_MOST_COMPARED]:
        if any(revises_a_figure(old, sentence, reader) for old in near(sentence)):
            labelled = context.subject and stretch.leans >= LIKELY and stretch.about is not About.ME
            found.append(Statement(f"{context.subject}: {sentence}" if labelled else sentence))
    return found


def marking_old_figures(selection: Selection, reader: Callable[[], Reader]) -> Selection:
    """Given "I owe 2400" and "it is down to 1900", a small model says 4300."""
    figured = [verdict for verdict in selection.verdicts if verdict.sent and re.search(r"\d", verdict.text)]

    def is_revised(old: Verdict) -> bool:
        return any(
            revises_a_figure(old.text, new.text, reader())
            and reader().effect(old.text, new.text)[Effect.OUTDATES] >= LIKELY
            for new in figured
            if new.later_than == old.memory.id or _disputes(new, old)
        )

    revised = {old.memory.id for old in figured if is_revised(old)}
    marked = (replace(each, old_figure=True) if each.memory.id in revised else each for each in selection.verdicts)
    return replace(selection, verdicts=tuple(marked))


def _disputes(new: Verdict, old: Verdict) -> bool:
    earlier, later = old.memory.created, new.memory.created
    return old.memory.id in new.memory.conflicts and bool(earlier and later and earlier < later)
