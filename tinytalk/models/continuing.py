"""What may come next in a reply that goes on from given words."""

from collections.abc import Iterable
from enum import Enum, auto

NO_ROOM_TO_GO_ON = "The reply so far fills the window, so it cannot go on. Raise --window."


class Start(Enum):
    CLEAR = auto()
    UNDECIDED = auto()
    FORBIDDEN = auto()


def judge_start(text: str, forbidden: Iterable[str]) -> Start:
    """Whether `text` starts with one of `forbidden`, or still could, ignoring case and leading space."""
    text = text.lstrip().casefold()
    phrases = [phrase.lstrip().casefold() for phrase in forbidden if phrase.strip()]
    if any(text.startswith(phrase) for phrase in phrases):
        return Start.FORBIDDEN
    return Start.UNDECIDED if any(phrase.startswith(text) for phrase in phrases) else Start.CLEAR
