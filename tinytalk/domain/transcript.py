"""A saved conversation, as its transcript holds it."""

from dataclasses import dataclass
from datetime import datetime

ASSISTANT = "assistant"
THE_USER = ("user", "human", "me", "you")
"""What an export may call the person whose chats they are."""
ACKNOWLEDGEMENT = "Thanks for telling me."
"""What stands for the reply to a save. Shown "Noted." or "OK.", small models answer the next question with it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Utterance:
    id: str
    """Unique in its conversation. An imported message keeps the id that it came with."""
    speaker: str
    time: datetime | None
    text: str
    private: bool = False
    """It tells of a private or a forgotten memory, and so reaches neither the live window nor search."""
    memories: tuple[str, ...] = ()
    """The memories that it saved, or that a lookup read out."""
    project: str | None = None
    """The one that was open when it was said."""


@dataclass(frozen=True, kw_only=True)
class Transcript:
    id: str
    """Its path under conversations/, without the suffix."""
    owner: str
    title: str
    started: datetime | None = None
    origin: str | None = None
    """For an imported conversation, what identifies it in the export."""
    messages: tuple[Utterance, ...] = ()

    @property
    def path(self) -> str:
        return f"conversations/{self.id}.md"
