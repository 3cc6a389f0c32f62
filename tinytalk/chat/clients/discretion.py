"""A turn as a client may see it: with no word of a private memory. A client stores what it is shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.memory import Fault, Memory
from tinytalk.domain.receipt import Receipt
from tinytalk.domain.verdict import Verdict
from tinytalk.language.echo import echo_of
from tinytalk.text import counted, excerpt, one_line

KEPT_BACK = "Private memories are shown only in TinyTalk itself."
_OPENING = 30


def made_public(turn: Turn, private: Sequence[Memory], faults: Sequence[Fault]) -> Turn:
    """`private` are the vault's private memories. A fault can quote a file whose scope cannot be read."""
    listed = [verdict.memory for verdict in turn.records if verdict.memory.private]
    betrays = _test_for([*private, *listed])
    hidden = {memory.id for memory in private}
    records = tuple(_record(verdict, betrays) for verdict in turn.records if not verdict.memory.private)
    if turn.answered_by is AnsweredBy.MODEL:
        reply = turn.reply
    elif turn.answered_by is AnsweredBy.LOOKUP and listed:
        # A lookup can read out an earlier value, which no memory of today would give away.
        reply = "\n".join([*(f"- {excerpt(v.text, 300)}" for v in records if not betrays(v.text)), KEPT_BACK])
    else:
        reply = _without_lines(turn.reply, betrays)
    return replace(
        turn,
        reply=reply,
        memory=turn.memory and _receipt(turn.memory, betrays),
        records=records,
        rules=tuple(rule for rule in turn.rules if rule.id not in hidden),
        enforced=tuple(done for done in turn.enforced if done.id not in hidden),
        suggestions=() if turn.private else turn.suggestions,
        warnings=tuple(_without_lines(warning, betrays) for warning in _without_faults(turn.warnings, faults)),
        notices=tuple(_without_lines(notice, betrays) for notice in turn.notices),
        prompt=None if turn.private else turn.prompt,
        everything={},
    )


def _without_faults(warnings: Sequence[str], faults: Sequence[Fault]) -> list[str]:
    of_faults, count = set(map(str, faults)), counted(len(faults), "fault")
    others = [warning for warning in warnings if warning not in of_faults]
    return [f"The vault has {count}: tinytalk check lists them.", *others] if len(others) < len(warnings) else others


def _record(verdict: Verdict, betrays: Callable[[str], bool]) -> Verdict:
    """The reason for one memory's fate can quote another."""
    why = " ".join((verdict.detail, *verdict.via)).strip()
    return replace(verdict, detail="", via=()) if why and betrays(why) else verdict


def _receipt(receipt: Receipt, betrays: Callable[[str], bool]) -> Receipt:
    if not receipt.private and not betrays(receipt.line):
        return receipt
    line = f"Memory: {receipt.outcome.replace('_', ' ')}. {KEPT_BACK}"
    return replace(receipt, line=line, ids=(), warnings=(), asks_about={})


def _test_for(private: Iterable[Memory]) -> Callable[[str], bool]:
    """Whether a line has a memory's id, the opening of one of its lines, or its value."""
    marks, echoes = set[str](), []
    for memory in private:
        marks |= {f"({memory.id})", f"{memory.id}: ", memory.path}
        marks |= {one_line(line)[:_OPENING] for line in memory.text.splitlines() if len(line) > 3}
        echoes.append(echo_of(memory))
    marks.discard("")
    return lambda line: any(mark in line for mark in marks) or any(repeats(line) for repeats in echoes)


def _without_lines(text: str, betrays: Callable[[str], bool]) -> str:
    """A paragraph goes with its first line, since the rest is about that."""
    kept = []
    for paragraph in text.split("\n\n"):
        first, *rest = paragraph.split("\n")
        if not betrays(first):
            kept.append("\n".join([first, *(line for line in rest if not betrays(line))]))
    shown = "\n\n".join(kept)
    return text if shown == text else f"{shown}\n{KEPT_BACK}".lstrip("\n")
