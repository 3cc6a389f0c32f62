"""What was supplied for a turn and what was left out, as the sidebar's rows. Never what the model used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from textual.content import Content

from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.text import counted
from tinytalk.tui.display import GOOD, MUTED, WARNING, one_line, plain, stacked
from tinytalk.tui.labels import dotted, reason_words, status_label

_MOST_IN_A_GROUP = 40
_NEAR_THE_FLOOR = 0.75


class Supplied(Enum):
    SOUL = auto()
    LIVE_TURNS = auto()


@dataclass(frozen=True)
class Row:
    text: Content
    mark: Content | None = None
    opens: Verdict | Supplied | None = None


def rows_for(turn: Turn) -> Iterator[Row]:
    sent = [verdict for verdict in turn.records if verdict.sent]
    listed = [verdict for verdict in turn.records if verdict.listed]
    left_out = [verdict for verdict in turn.records if not (verdict.sent or verdict.listed)]
    supplied = Content.styled("●", GOOD)

    if turn.prompt is not None or sent:
        yield _heading("Sent to the model" if turn.answered_by is not AnsweredBy.COMMAND else "In the prompt")
        yield from _group(sent, supplied)
        if not sent:
            yield Row(plain("No memory was sent.", MUTED))
        if turn.soul:
            yield Row(
                stacked(one_line(turn.soul, longest=36), dotted("soul", "in every prompt")), supplied, Supplied.SOUL
            )
        if turn.live_turns:
            latest = one_line(f"latest: {turn.live_turns[-1]}", MUTED, longest=36)
            yield Row(stacked(counted(len(turn.live_turns), "earlier turn"), latest), supplied, Supplied.LIVE_TURNS)
    else:
        yield Row(plain("Nothing went to the model in this turn.", MUTED))
    if listed:
        yield _heading("Shown to you only")
        yield from _group(listed, Content.styled("◆", "$text-secondary"))
    if left_out:
        yield _heading("Left out")
        yield from _group(left_out, Content.styled("○", MUTED))


def _heading(text: str) -> Row:
    return Row(Content.styled(text, "bold $foreground"))


def _group(verdicts: Sequence[Verdict], mark: Content) -> Iterator[Row]:
    for verdict in verdicts[:_MOST_IN_A_GROUP]:
        yield Row(_describe(verdict), mark, verdict)
    if len(verdicts) > _MOST_IN_A_GROUP:
        yield Row(plain(f"and {len(verdicts) - _MOST_IN_A_GROUP:,} more; /sources lists all.", MUTED))


def _describe(verdict: Verdict) -> Content:
    memory, scores = verdict.memory, verdict.scores
    lines = [
        one_line(verdict.text, longest=110),
        dotted(
            reason_words(verdict), f"{scores.total:.2f}" if scores else "", memory.source, status_label(memory.status)
        ),
    ]
    if near_miss := _near_miss(verdict):
        lines.append(plain(f"near miss: {near_miss}", WARNING))
    if verdict.via:
        lines.append(one_line("via " + " → ".join(verdict.via), "$text-secondary"))
    if verdict.detail:
        lines.append(one_line(verdict.detail, MUTED, longest=110))
    return stacked(*lines)


def _near_miss(verdict: Verdict) -> str | None:
    scores = verdict.scores
    if verdict.reason is Reason.OVER_BUDGET:
        return "no room in the window"
    if verdict.reason is Reason.OUTRANKED:
        return "others scored higher"
    if verdict.reason is Reason.BELOW_FLOOR and scores and scores.total >= _NEAR_THE_FLOOR * scores.floor:
        return f"the floor is {scores.floor:.2f}"
    return None
