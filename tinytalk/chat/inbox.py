"""Answering offers, whether by a command or on the review screen."""

from collections.abc import Sequence

from tinytalk.chat.session import Session
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.progress import Report, ignore


def keep(session: Session, texts: Sequence[str], reworded: str | None = None, report: Report = ignore) -> Receipt:
    receipt = session.memory.keep(texts, reworded, report)
    if receipt.outcome is not Outcome.NOT_SAVED:
        close(session, texts)
    return receipt


def dismiss(session: Session, texts: Sequence[str]) -> None:
    """An unsaved conversation leaves no trace on disk, not even of what was declined."""
    session.memory.inbox.dismiss(texts, lasting=not session.conversation.unsaved)
    close(session, texts)


def close(session: Session, texts: Sequence[str]) -> None:
    conversation = session.conversation
    conversation.offers = {number: text for number, text in conversation.offers.items() if text not in texts}
