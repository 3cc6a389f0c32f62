"""Which circumstance of the table a statement tells in other words: "the oven packed in". It takes MiniLM's vectors."""

from functools import cache

from safetensors import safe_open

from tinytalk.domain.verdict import Guess
from tinytalk.language.instructions.circumstances import circumstance_named
from tinytalk.language.reading import About, Reading
from tinytalk.language.subjects.classifier import Floats, chances
from tinytalk.language.subjects.topics import FOLDER

WEIGHTS_FILE = FOLDER / "circumstances.safetensors"

_SURE, _NEAR_ITS_EXAMPLES, _A_LIMIT = 0.7, 0.5, 0.35


@cache
def _weights() -> tuple[list[str], Floats, Floats]:
    with safe_open(WEIGHTS_FILE, "numpy") as stored:
        which, centres = (stored.get_tensor(name).astype("float32") for name in ("which", "centres"))
        return stored.metadata()["names"].split("\n"), which, centres


def circumstance_like(vector: Floats) -> str | None:
    """The one whose subject it is on. An embedder cannot tell "the oven died" from "I love my oven"."""
    names, which, centres = _weights()
    likely = chances(which, vector)
    best = int(likely.argmax())
    return names[best] if likely[best] >= _SURE and centres[best] @ vector >= _NEAR_ITS_EXAMPLES else None


def guess(name: str, reading: Reading) -> Guess | None:
    """The reader must agree that it is so. A pet or a small child is no limit to the reader, and need only be named."""
    if circumstance_named(name).whose:
        holds = bool(reading.subjects) and reading.main.now
    else:
        holds = any(stretch.limits >= _A_LIMIT for stretch in reading.told)
    return Guess(name, tuple(reading.subjects) if reading.main.about is not About.ME else ()) if holds else None
