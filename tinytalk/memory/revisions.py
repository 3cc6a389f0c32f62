"""A new figure for something remembered, told so casually that only the old one shows it to matter."""

import re
from collections.abc import Callable, Sequence

from tinytalk.language.reading import LIKELY, About, Context, Reader, Reading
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
