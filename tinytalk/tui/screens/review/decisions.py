"""The review's decisions that no slash command stands for. Each returns what the person is told."""

from collections.abc import Sequence
from dataclasses import dataclass

from tinytalk.chat import inbox
from tinytalk.chat.session import Session
from tinytalk.domain.receipt import Receipt
from tinytalk.errors import TinyTalkError
from tinytalk.memory.tidying import LikelyPair
from tinytalk.text import counted, quoted
from tinytalk.tui.display import UNEASY
from tinytalk.vault.history.review import Review


@dataclass(frozen=True)
class Decided:
    line: str
    warnings: Sequence[str] = ()
    uneasy: bool = False

    @classmethod
    def of(cls, receipt: Receipt) -> "Decided":
        return cls(receipt.line, receipt.warnings, receipt.outcome in UNEASY)


def keep_offers(session: Session, texts: Sequence[str], reworded: str | None = None) -> Decided:
    with session.busy():
        return Decided.of(inbox.keep(session, texts, reworded))


def dismiss_offers(session: Session, texts: Sequence[str]) -> Decided:
    inbox.dismiss(session, texts)
    return Decided(f"Dismissed {quoted(texts[0]) if len(texts) == 1 else counted(len(texts), 'offer')}.")


def retire_earlier(session: Session, pair: LikelyPair) -> Decided:
    with session.busy():
        now = {memory.id: (memory.text, memory.status) for memory in session.memory.scan()}
        if any(now.get(shown.id) != (shown.text, shown.status) for shown in (pair.earlier, pair.later)):
            raise TinyTalkError("One of the two has changed since it was shown, so nothing was retired.")
        return Decided.of(session.memory.retire(pair))


def keep_both(session: Session, pair: LikelyPair) -> Decided:
    session.memory.keep_both(pair)
    return Decided("Both stay, and this pair will not be shown again.")


def keep_changes(session: Session, paths: Sequence[str]) -> Decided:
    review = Review(session.vault)
    return Decided(f"Kept {counted(review.keep(paths), 'change')}.", review.warnings)


def revert_change(session: Session, path: str) -> Decided:
    return Decided(Review(session.vault).revert(path))
