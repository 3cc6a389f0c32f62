"""What was supplied for a turn and what was left out, as the sidebar's rows. Never what the model used."""

from collections.abc import Collection, Iterator, Sequence

from textual.content import Content

from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.memory import Source, Status
from tinytalk.domain.verdict import STANDING, Reason, Verdict
from tinytalk.language.instructions.demands import read_demands
from tinytalk.text import counted
from tinytalk.tui.chat.sidebar_rows import Folded, SidebarRow, folded, heading
from tinytalk.tui.display import GOOD, MUTED, WARNING, day, one_line, plain, stacked
from tinytalk.tui.labels import dotted, enforcement, reason_words, status_label

_MOST_IN_A_GROUP = 40
_NEAR_THE_FLOOR = 0.75
_SENT = Content.styled("●", GOOD)


def _for_this_turn(sent: Sequence[Verdict], turn: Turn) -> Iterator[SidebarRow]:
    own = [verdict for verdict in sent if _is_for_this_turn(verdict, turn)]
    own.sort(key=lambda verdict: verdict.reason in (Reason.PROFILE, Reason.PINNED))
    yield heading("Sent to the model" if turn.answered_by is not AnsweredBy.COMMAND else "In the prompt")
    yield from _group(own, _SENT, turn)
    if not own:
        yield SidebarRow(plain("Only what goes with every turn." if sent else "No memory was sent.", MUTED))
    for seen in turn.attached:
        yield SidebarRow(stacked(one_line(seen.name), one_line(seen.amount, MUTED)), Content("■"))


def rows_for(turn: Turn, unfolded: Collection[Folded] = (), model: Sequence[SidebarRow] = ()) -> Iterator[SidebarRow]:
    """This turn's own memories and files first. What goes with every turn, the `model` too, takes a line each."""
    sent = [verdict for verdict in turn.records if verdict.sent]
    listed = [verdict for verdict in turn.records if verdict.listed]
    left_out = [verdict for verdict in turn.records if not (verdict.sent or verdict.listed)]
    standing = [verdict for verdict in sent if not _is_for_this_turn(verdict, turn)]

    if turn.prompt is not None or sent:
        yield from _for_this_turn(sent, turn)
    else:
        yield SidebarRow(plain("Nothing went to the model in this turn.", MUTED))
    if listed:
        yield heading("Shown to you only")
        yield from _group(listed, Content.styled("◆", "$text-secondary"), turn)
    if every_turn := [*_every_turn(turn, standing, unfolded), *model]:
        yield heading("On every turn")
        yield from every_turn
    if left_out:
        yield heading("Left out")
        yield from _group(left_out, Content.styled("○", MUTED), turn)


def _is_for_this_turn(verdict: Verdict, turn: Turn) -> bool:
    """One that is in every prompt stays in sight when it bears on this message, or needs the person's attention."""
    memory = verdict.memory
    if verdict.reason not in STANDING or memory.status is not Status.CURRENT:
        return True
    if any(done.id == memory.id for done in turn.enforced):
        return True
    return any(rule.id == memory.id for rule in turn.rules) and bool(read_demands(memory.text, memory.avoid).bans)


def _every_turn(turn: Turn, standing: Sequence[Verdict], unfolded: Collection[Folded]) -> Iterator[SidebarRow]:
    pinned = [verdict for verdict in standing if verdict.reason is Reason.PINNED]
    profile = [verdict for verdict in standing if verdict.reason is not Reason.PINNED]
    for part, verdicts in ((Folded.PROFILE, profile), (Folded.PINNED, pinned)):
        if verdicts:
            gist = " · ".join(verdict.text[:60] for verdict in verdicts[:4])
            yield folded(part, f"{part}, {len(verdicts):,}", gist, unfolded=part in unfolded)
            yield from _group(verdicts if part in unfolded else (), _SENT, turn)
    if turn.soul:
        yield folded(Folded.SOUL, "Soul", turn.soul)
    if turn.live_turns:
        yield folded(Folded.LIVE_TURNS, counted(len(turn.live_turns), "earlier turn"), turn.live_turns[-1])


def _group(verdicts: Sequence[Verdict], mark: Content, turn: Turn) -> Iterator[SidebarRow]:
    for verdict in verdicts[:_MOST_IN_A_GROUP]:
        yield SidebarRow(stacked(*_describe(verdict), *enforcement(turn, verdict.memory.id)), mark, verdict)
    if len(verdicts) > _MOST_IN_A_GROUP:
        yield SidebarRow(plain(f"and {len(verdicts) - _MOST_IN_A_GROUP:,} more; /sources lists all.", MUTED))


def _describe(verdict: Verdict) -> Iterator[Content]:
    memory, scores = verdict.memory, verdict.scores
    yield one_line(verdict.text, "" if verdict.sent or verdict.listed else MUTED, longest=110)
    if memory.source is Source.CONVERSATION:
        yield dotted(f"{memory.origin} said", day(memory.created), *memory.tags)
        yield one_line(verdict.detail, MUTED, longest=110)
        return
    yield dotted(
        "later news" if verdict.later_than else reason_words(verdict),
        f"{scores.total:.2f}" if scores else "",
        "" if memory.source is Source.EXPLICIT else memory.source,
        "" if memory.status is Status.CURRENT else status_label(memory.status),
    )
    if near_miss := _near_miss(verdict):
        yield plain(f"near miss: {near_miss}", WARNING)
    if verdict.via:
        yield one_line("via " + " → ".join(verdict.via), "$text-secondary")
    if verdict.detail:
        yield one_line(verdict.detail, MUTED, longest=110)


def _near_miss(verdict: Verdict) -> str | None:
    scores = verdict.scores
    if verdict.reason is Reason.OVER_BUDGET:
        return "no room in the window"
    if verdict.reason is Reason.OUTRANKED:
        return "others scored higher"
    if verdict.reason is Reason.BELOW_FLOOR and scores and scores.total >= _NEAR_THE_FLOOR * scores.floor:
        return f"the floor is {scores.floor:.2f}"
    return None
