"""Fitting the classifiers to an embedder. It takes no iterations, so a static model can be fitted as it loads."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tinytalk.language.subjects.classifier import Floats, SubjectWeights, chances
from tinytalk.language.subjects.topics import FOLDER, subjects, topics
from tinytalk.models.backend import Embedder

_TOLD = FOLDER.parent / "learned" / "text" / "clauses"
SOURCES = (*FOLDER.glob("*.py"), *FOLDER.glob("*.txt"), *_TOLD.glob("*.txt"))
_CLAUSE = re.compile(r"\[([FCP])(!?)<?\] ([^\[\n]+)")
_SHRINKAGE = 0.88
_HELD_OUT = 4
_SHARPNESSES = np.geomspace(0.02, 2, 40)


def train(embedder: Embedder) -> SubjectWeights:
    requests = [(text, at) for at, examples in enumerate(subjects().values()) for text in examples]
    statements = [(text, at) for at, topic in enumerate(topics()) for text in topic.examples]
    clauses = list(told())
    asked, stated, said = (embedder.embed([row[0] for row in rows]) for rows in (requests, statements, clauses))
    delicate = [topics()[at].delicate for _, at in statements] + [is_delicate for _, is_delicate, _ in clauses]
    return SubjectWeights(
        _fit(asked, [at for _, at in requests]),
        _fit(stated, [at for _, at in statements]),
        _fit(np.concatenate([stated, said]), delicate, by_frequency=True),
        _fit(said, [is_change for _, _, is_change in clauses], by_frequency=True),
        *_fit_needs(embedder),
    )


def examples() -> list[str]:
    """All the English that the classifiers learn from."""
    listed = [*subjects().values(), *(topic.examples for topic in topics()), [words for words, _, _ in told()]]
    return list(dict.fromkeys(text for texts in listed for text in texts))


def told() -> Iterator[tuple[str, bool, bool]]:
    """The reader's lasting clauses: the words, whether they are delicate, and whether they report a change."""
    for file in sorted(_TOLD.glob("*.txt")):
        for kind, mark, words in _CLAUSE.findall(file.read_text(encoding="utf-8")):
            yield words.strip(" ,"), bool(mark), kind == "C"


def _fit_needs(embedder: Embedder) -> tuple[Floats, Floats]:
    """How requests and the memories that they need vary together, with each side's own variation divided out."""
    lines = [line.split(" | ") for line in (FOLDER / "needs.txt").read_text(encoding="utf-8").splitlines()]
    asked = embedder.embed([request for _, *requests in lines for request in requests])
    needed = embedder.embed([memory for memory, *_ in lines]).repeat([len(line) - 1 for line in lines], axis=0)

    def whitening(spread: Floats) -> Floats:
        covariance = spread.T @ spread / len(spread)
        found: Floats = np.linalg.inv(covariance / covariance.diagonal().mean() + np.eye(len(covariance)))
        return found

    centre, usual = asked.mean(axis=0), needed.mean(axis=0)
    asked, needed = asked - centre, needed - usual
    weights = whitening(asked) @ asked.T @ needed @ whitening(needed)
    return np.vstack([weights, -centre @ weights]).astype(np.float32), usual


def _fit(vectors: Floats, classes: Sequence[int], *, by_frequency: bool = False) -> Floats:
    """Embedders differ in scale, so the sharpness is the one whose chances are truest on examples held out."""
    labels = np.array(classes, np.intp)
    held = np.arange(len(labels)) % _HELD_OUT == 0
    trial = _discriminant(vectors[~held], labels[~held])
    prior = np.zeros_like(trial)
    prior[-1] = np.log(np.bincount(labels) / len(labels)) if by_frequency else 0

    def surprise(sharpness: float) -> float:
        given = chances(sharpness * trial + prior, vectors[held])[np.arange(held.sum()), labels[held]]
        return float(-np.log(given + 1e-6).mean())

    return np.asarray(min(_SHARPNESSES, key=surprise) * _discriminant(vectors, labels) + prior, np.float32)


def _discriminant(vectors: Floats, labels: NDArray[np.intp]) -> Floats:
    """Linear discriminant analysis, with the covariance shrunk towards a sphere."""
    means = np.array([vectors[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    spread = vectors - means[labels]
    covariance = spread.T @ spread / len(vectors)
    sphere = np.eye(len(covariance)) * max(float(covariance.diagonal().mean()), 1e-9)
    centre = means.mean(axis=0)
    weights = np.linalg.solve((1 - _SHRINKAGE) * covariance + _SHRINKAGE * sphere, (means - centre).T)
    return np.vstack([weights, -((means + centre) * weights.T).sum(axis=1) / 2]).astype(np.float32)
