"""What each tab of the review holds, and how one of its items is drawn."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from textual.content import Content

from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory, Status
from tinytalk.language.statements import Statement
from tinytalk.memory.settle import OpenQuestion
from tinytalk.memory.tidying import LikelyPair
from tinytalk.tui.display import MUTED, clipped, day, key_hint, one_line, plain, stacked
from tinytalk.tui.labels import dotted, effects_of_answers, memory_fields, retiring, status_label
from tinytalk.vault.history.review import FileChange, Review

Item = Statement | OpenQuestion | Memory | FileChange | LikelyPair


class ReviewTab(StrEnum):
    OFFERS = "Offers"
    UNSETTLED = "Not settled"
    PROPOSED = "Proposed"
    CHANGES = "Changes"
    PAIRS = "Likely pairs"


WHEN_EMPTY = {
    ReviewTab.OFFERS: "No offer is waiting.",
    ReviewTab.UNSETTLED: "Everything is settled.",
    ReviewTab.PROPOSED: "No memory is proposed.",
    ReviewTab.CHANGES: "Nothing has changed since the last review.",
    ReviewTab.PAIRS: "No two memories seem to repeat or outdate each other.",
}


def waiting(session: Session) -> dict[ReviewTab, Sequence[Item]]:
    """All but the likely pairs, which take longer to find."""
    memories = sorted(session.memory.scan(), key=lambda m: (m.created_at, m.id))
    unsettled = more_unsettled((), memories)
    proposed = [memory for memory in memories if memory.status is Status.PROPOSED]
    listed = {memory.path for memory in proposed}
    return {
        ReviewTab.OFFERS: _offers(session),
        ReviewTab.UNSETTLED: session.memory.open_questions() if unsettled else [],
        ReviewTab.PROPOSED: proposed,
        ReviewTab.CHANGES: [change for change in Review(session.vault).changes() if change.path not in listed],
    }


def more_unsettled(listed: Iterable[Item], memories: Iterable[Memory]) -> bool:
    """Only the latest questions are described at a time."""
    asked = {m.id for item in listed if isinstance(item, OpenQuestion) for m in (item.new, *item.olds)}
    return any(m.status in (Status.PENDING, Status.CONFLICT) and m.id not in asked for m in memories)


def _offers(session: Session) -> list[Statement]:
    """Those of an unsaved conversation are in no inbox."""
    in_inbox = {offer.text: offer for offer in session.memory.inbox.waiting()}
    others = [Statement(text) for text in list(session.conversation.offers.values()) if text not in in_inbox]
    return [*in_inbox.values(), *session.memory.inbox.not_yet_known(others)]


def identify(item: Item) -> tuple[type, str]:
    match item:
        case Statement():
            return Statement, item.text
        case OpenQuestion():
            return OpenQuestion, item.new.path
        case LikelyPair():
            return LikelyPair, f"{item.earlier.path}\n{item.later.path}"
    return type(item), item.path


def row(item: Item, by_path: Mapping[str, Memory]) -> tuple[Content, Content]:
    match item:
        case Statement():
            return one_line(item.text), dotted(day(item.said.astimezone()) if item.said else "")
        case OpenQuestion():
            return one_line(item.new.text), status_label(item.new.status)
        case LikelyPair():
            return one_line(item.later.text), dotted("duplicate?" if item.duplicate else "outdates?")
        case Memory():
            return one_line(item.text), status_label(item.status)
    if changed := by_path.get(item.path):
        status = "" if changed.status is Status.CURRENT else status_label(changed.status)
        return one_line(changed.text), dotted(status, str(item.kind))
    lines = [line for line in item.diff.splitlines()[-40:] if line[1:].strip()]
    words = lines[-1][1:] if lines and not lines[-1].startswith("\\") else item.path
    return one_line(words), dotted(str(item.kind))


def sides(item: Item | None) -> dict[str, Content]:
    """What is shown beside the list, by heading. A change has its diff instead."""
    match item:
        case Statement():
            text = clipped(item.text, lines=40, characters=3000, rest="e shows all.")
            source = plain(f"From your message: {item.message}" if item.message else "", MUTED)
            return {"In no prompt until it is kept": stacked(text, "", source)}
        case OpenQuestion():
            olds = Content("\n\n").join(map(_describe, item.olds)) or plain("It replaces nothing.", MUTED)
            return {"Old": olds, "New": _describe(item.new)}
        case LikelyPair():
            return {"Earlier": _describe(item.earlier), "Later": _describe(item.later)}
        case Memory():
            return {"In no prompt until it is accepted": _describe(item)}
    return {}


def effects(item: Item | None) -> Content:
    """Exactly what each answer would retire."""
    match item:
        case OpenQuestion():
            answers = {(side[0], f"keep {side}"): effect for side, effect in effects_of_answers(item).items()}
        case LikelyPair():
            answers = {("n", "keep the later"): retiring([item.division]), ("b", "keep both"): retiring([])}
        case _:
            answers = {}
    return stacked(*(Content.assemble(key_hint(*key), plain(f": {effect}")) for key, effect in answers.items()))


def _describe(memory: Memory) -> Content:
    text = clipped(memory.text, lines=40, characters=3000, rest="The file has all.")
    return stacked(text, "", memory_fields(memory), one_line(memory.path, MUTED))
