"""What fills in whatever a file leaves unsaid."""

from dataclasses import dataclass

from tinytalk.domain.wording import Wording


@dataclass(frozen=True)
class Defaults:
    owner: str
    wording: Wording
    """Derives the other fields from the text."""
