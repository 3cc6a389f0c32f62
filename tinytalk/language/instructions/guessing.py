"""Which circumstance of the table a statement tells in other words: "the oven packed in". It takes MiniLM's vectors."""

from functools import cache

from safetensors import safe_open

from tinytalk.domain.verdict import Guess
from tinytalk.language.instructions.circumstances import circumstance_named
from tinytalk.language.reading import About, Reading
from tinytalk.language.subjects.classifier import Floats, chances
from tinytalk.language.subjects.topics import FOLDER
from tinytalk.language.vocabulary import PEOPLE
from tinytalk.language.words import words

WEIGHTS_FILE = FOLDER / "circumstances.safetensors"

MAY_TELL, SURELY_TELLS = 0.65, 0.85
_A_LIMIT, _MAY_BE_A_LIMIT = 0.35, 0.04


@cache
def _weights() -> tuple[list[str], Floats]:
    with safe_open(WEIGHTS_FILE, "numpy") as stored:
        return stored.metadata()["names"].split("\n"), stored.get_tensor("which").astype("float32")


def circumstances_like(vectors: Floats) -> list[tuple[str, float]]:
    """For each, the likeliest and its chance. The last class is that of statements which tell none."""
    names, which = _weights()
    likely = chances(which, vectors)[:, :-1]
    return [(names[best], float(row[best])) for row, best in zip(likely, likely.argmax(axis=1), strict=True)]


def guess(name: str, chance: float, reading: Reading) -> Guess | None:
    """An embedder may take "I love my oven" for "the oven died", so the reader must agree that it is so.

    A pet or a small child is no limit to the reader, and need only be named.
    """
    if (one := circumstance_named(name)).whose:
        holds = bool(reading.subjects) and reading.main.now
    else:
        least = _MAY_BE_A_LIMIT if chance >= SURELY_TELLS else _A_LIMIT
        holds = any(stretch.limits >= least for stretch in reading.told)
    others = reading.subjects if reading.main.about is not About.ME else []
    if not (one.whose or one.dangers):
        # The reader takes "the tenancy says" for what a person says.
        others = [other for other in others if not other.islower() or PEOPLE.intersection(words(other))]
    return Guess(name, tuple(others)) if holds else None
