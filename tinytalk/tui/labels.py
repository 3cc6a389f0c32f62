"""A memory's state in words, the same on every screen."""

from textual.content import Content

from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.ingest.documents.origins import Origin
from tinytalk.tui.display import MUTED, WARNING, day, one_line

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
    )
