"""One exchange, with everything that was decided along the way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from tinytalk.domain.receipt import Receipt
from tinytalk.domain.verdict import Verdict
from tinytalk.errors import TinyTalkError
from tinytalk.models.backend import Ending, Reading, Thought, Words
from tinytalk.models.tools import Call
from tinytalk.progress import Notice, Step
from tinytalk.prompt.attached import Seen
from tinytalk.prompt.budget import Budget
from tinytalk.prompt.holding import InForce, Intervention


class AnsweredBy(StrEnum):
    MODEL = "model"
    LOOKUP = "lookup"
    COMMAND = "command"
    REFUSED = "refused"


@dataclass(frozen=True)
class Timing:
    retrieval_ms: float | None = None
    first_token_ms: float | None = None
    evaluated_tokens: int | None = None
    written_tokens: int | None = None


@dataclass(frozen=True, kw_only=True)
class Turn:
    message: str = ""
    reply: str = ""
    """Markdown when the model wrote it; otherwise plain text."""
    answered_by: AnsweredBy = AnsweredBy.COMMAND
    time: datetime = field(default_factory=lambda: datetime.now().astimezone())
    thinking: str = ""
    ending: Ending = Ending.COMPLETE
    memory: Receipt | None = None
    records: tuple[Verdict, ...] = ()
    attached: tuple[Seen, ...] = ()
    rules: tuple[InForce, ...] = ()
    enforced: tuple[Intervention, ...] = ()
    suggestions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    prompt: str | None = None
    budget: Budget | None = None
    timing: Timing = Timing()
    model: str | None = None
    rankers: tuple[str, ...] = ()
    soul: str = ""
    """The soul as it was supplied."""
    live_turns: tuple[str, ...] = ()
    """The opening words of each earlier turn that was supplied."""
    private: bool = False
    off_record: bool = False
    """It reaches no file and no later prompt."""
    secrets: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """Stretches of the message that are blanked wherever the turn is recorded or shown to the model again."""
    quit: bool = False
    """The person asked to leave."""
    error: TinyTalkError | None = field(default=None, repr=False, compare=False)
    """Why it was refused."""
    everything: Mapping[str, Verdict] = field(default_factory=dict, repr=False, compare=False)
    """A verdict for every memory, for /why. Only recent turns keep it."""


@dataclass(frozen=True)
class Prepared:
    """The page is ready and the model is about to read it. `turn` has everything but the reply."""

    turn: Turn


Happening = Prepared | Reading | Thought | Words | Call | Step | Notice
Listener = Callable[[Happening], None]
