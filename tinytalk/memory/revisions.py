"""A new figure for something remembered: noticing it, however casually told, and keeping the old one out of sums."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from tinytalk.domain.verdict import Selection, Verdict
from tinytalk.language.particulars import FIGURE, figures, has_a_telling_one, piece_at, things
from tinytalk.language.reading import LIKELY, About, Context, Effect, Kind, Reader, Reading
from tinytalk.language.sentences import sentences
from tinytalk.language.statements import Statement

_MOST_COMPARED = 3
_LONGEST = 200
_MAY_REVISE, _CLEARLY_NEARER, _MUCH_THE_SAME = 0.2, 1.3, 0.7
_PERIODS = things("hour day night week month year")
_BEFORE_A_LEVEL = re.compile(r"(?:\b(?:to|is|are|was|at|now|says|costs?|charges?|brings? in|actually)|['’]s) \D{0,4}$")
""" "Down to 900" is the new amount. "Paid off 900" and "lost 9" are only the difference."""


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


def revises_a_figure(old: str, new: str, reader: Reader) -> bool:
    """ "The Visa statement says 3100" revises "I owe 2400 on the Visa"."""
    was, now = figures(old), figures(new)
    comparable = any(abs(len(one) - len(other)) < 2 for one in now - was for other in was - now)
    return comparable and bool(things(old) & things(new)) and reader.effect(old, new)[Effect.OUTDATES] >= _MAY_REVISE


def updating_figures(selection: Selection, reader: Callable[[], Reader]) -> Selection:
    """Given "I owe 2400" and "it is down to 1900", a small model says 4300."""
    figured = [verdict for verdict in selection.verdicts if verdict.sent and figures(verdict.text)]

    def updated(old: Verdict) -> Verdict:
        later = (new for new in figured if new.memory.created_at > old.memory.created_at and _is_news(new, old))
        news = sorted(later, key=lambda new: -new.memory.created_at)[:_MOST_COMPARED]
        found = (_with_the_new_figure(old.text, new.text, reader()) for new in news)
        return replace(old, updated=next(filter(None, found), None))

    return replace(selection, verdicts=tuple(updated(v) if v in figured else v for v in selection.verdicts))


def _with_the_new_figure(old: str, new: str, reader: Reader) -> str | None:
    """Of several figures, the one whose own words are said again, or else one that is clearly nearest in size."""
    was = [found for found in FIGURE.finditer(old) if figures(found[0]).isdisjoint(figures(new))]
    now = [found for found in FIGURE.finditer(new) if figures(found[0]).isdisjoint(figures(old))]
    if not (was and (now := [found for found in now if _BEFORE_A_LEVEL.search(new, 0, found.start())])):
        return None

    def fit(pair: tuple[re.Match[str], re.Match[str]]) -> tuple[int, float]:
        one, other = (things(piece_at(each.string, each.start())) or things(each.string) for each in pair)
        sizes = sorted(1 + float(re.split("[.:]", each[0].replace(",", ""))[0]) for each in pair)
        return len(one & other - _PERIODS), sizes[0] / sizes[1]

    (figure, successor), *others = sorted(product(was, now), key=fit, reverse=True)
    shared, nearness = fit((figure, successor))
    if any(fit(pair) > (shared, nearness / _CLEARLY_NEARER) for pair in others):
        return None
    piece = piece_at(old, figure.start())
    judged = (reader.effect(text, new)[Effect.OUTDATES] for text in (old, piece))
    sure = _changes_that_very_thing(piece, new, nearness, reader) or (
        revises_a_figure(old, new, reader) and max(judged) >= LIKELY
    )
    return f"{old[: figure.end()]} [now {successor[0]}]{old[figure.end() :]}" if sure else None


def _changes_that_very_thing(piece: str, new: str, nearness: float, reader: Reader) -> bool:
    """It reports a change, names what the old figure was for, and has a figure of much the same size."""
    named = things(piece) - _PERIODS
    same_thing = has_a_telling_one(named & things(new)) and len(named - things(new)) <= 1
    return same_thing and nearness >= _MUCH_THE_SAME and reader.read(new).has(Kind.CHANGE)


def _is_news(new: Verdict, old: Verdict) -> bool:
    """Retrieval links news to one memory only, and that may be another."""
    shared = new.memory.source is old.memory.source and has_a_telling_one(things(new.text) & things(old.text))
    return shared or new.later_than == old.memory.id or old.memory.id in new.memory.conflicts
