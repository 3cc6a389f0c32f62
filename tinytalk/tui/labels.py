"""A memory's state in words, the same on every screen."""

import re
from collections.abc import Iterator, Sequence

from textual.content import Content

from tinytalk.chat.result import Turn
from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.ingest.documents.origins import Origin
from tinytalk.memory.division import Division
from tinytalk.memory.settle import OpenQuestion
from tinytalk.prompt.asked import asked_by
from tinytalk.prompt.holding import Action
from tinytalk.text import quoted
from tinytalk.tui.display import GOOD, MUTED, WARNING, day, one_line
from tinytalk.vault.files.transcripts import linked

STATUS_WORDS = {
    Status.CURRENT: "current",
    Status.CONFLICT: "not settled",
    Status.PENDING: "unfinished",
    Status.PROPOSED: "proposed",
    Status.SUPERSEDED: "superseded",
}
_STATUS_STYLES = {
    Status.CONFLICT: f"bold {WARNING}",
    Status.PENDING: f"bold {WARNING}",
    Status.PROPOSED: "$text-accent",
}
_REASON_WORDS = {
    Reason.UNFINISHED: "in every prompt",
    Reason.BELOW_FLOOR: "below the floor",
    Reason.SUPERSEDED: "replaced",
    Reason.PROPOSED: "not yet accepted",
}
_LONGEST_QUOTED = 600
_FROM_A_LIST = re.compile(r"listed in (.*) \[[0-9a-f ]+\]")
_DOT = Content.styled(" · ", MUTED)


def status_label(status: Status) -> Content:
    return Content.styled(STATUS_WORDS[status], _STATUS_STYLES.get(status, MUTED))


def reason_words(verdict: Verdict) -> str:
    return _REASON_WORDS.get(verdict.reason, verdict.reason.replace("_", " "))


def dotted(*parts: Content | str) -> Content:
    """The parts that are not empty, on one line. Bare text is muted."""
    return _DOT.join(one_line(part, MUTED) if isinstance(part, str) else part for part in parts if part)


def _provenance(memory: Memory) -> str:
    if origin := Origin.parse(memory.origin):
        return f"{memory.source} from {', '.join(filter(None, (origin.file, origin.place)))}"
    if linked(memory.origin):
        return memory.source
    if listed := _FROM_A_LIST.fullmatch(memory.origin or ""):
        return f"{memory.source} from {listed[1]}"
    return f"{memory.source} from {memory.origin}" if memory.origin else memory.source


def memory_fields(memory: Memory) -> Content:
    return dotted(
        status_label(memory.status),
        str(memory.scope),
        memory.owner,
        _provenance(memory),
        "pinned" if memory.pinned else "",
        day(memory.created) if memory.created else "",
        f"expires {day(memory.expires)}" if memory.expires else "",
        tag_list(memory.tags),
    )


def tag_list(tags: Sequence[str], longest: int = 200) -> Content:
    return one_line(" ".join(f"#{tag}" for tag in tags), "$text-secondary", longest=longest)


def what_it_asks(memory: Memory) -> list[Content]:
    """The lines of a memory's page that say what it asks of replies, with every member of a class."""
    asked = asked_by(memory, whole=True)
    if not asked:
        return []
    lines = [Content.styled("\nAsks of replies", "bold"), one_line(f"{asked[0].upper()}{asked[1:]}.", longest=3000)]
    return [*lines, one_line("A list under `avoid:` in the file sets what is left out.", MUTED)]


def enforcement(turn: Turn, memory_id: str) -> Iterator[Content]:
    """What one memory asked of this reply, and what was done about it."""
    if asks := [rule.asks for rule in turn.rules if rule.id == memory_id]:
        yield one_line(f"asks: {'; '.join(asks)}", "$text-secondary", longest=160)
    for done in turn.enforced:
        if done.id == memory_id:
            mark, style = {Action.LET_THROUGH: ("✗", WARNING), Action.WARNED: ("!", WARNING)}.get(
                done.action, ("✓", GOOD)
            )
            yield one_line(f"{mark} {done}", style, longest=160)


def retiring(divisions: Sequence[Division]) -> str:
    retired = ", ".join(quoted(division.retired, _LONGEST_QUOTED) for division in divisions)
    kept = ", ".join(quoted(draft.text, _LONGEST_QUOTED) for division in divisions for draft in division.kept)
    return f"retires {retired or 'nothing'}{f'; still true: {kept}' if kept else ''}"


def effects_of_answers(question: OpenQuestion) -> dict[str, str]:
    """By the word that /settle takes."""
    verb = "discards" if question.new.status is Status.PENDING else "retires"
    return {
        "new": retiring(question.divisions),
        "old": f"{verb} {quoted(question.new.text, _LONGEST_QUOTED)}",
        "both": retiring([]),
    }
