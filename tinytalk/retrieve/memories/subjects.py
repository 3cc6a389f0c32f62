"""Which memories bear on a request's subject, though they may share no word with it: an allergy, and a cake."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tinytalk.language.subjects import topics
from tinytalk.language.subjects.classifier import SubjectWeights, bearing_of_topics, chances, need_for
from tinytalk.language.subjects.training import SOURCES, train
from tinytalk.models.backend import Embedder
from tinytalk.retrieve.cache import Cache, Vectors, code_version
from tinytalk.retrieve.keywords import Mask, Numbers
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.vectors import RowVectors


@dataclass(frozen=True)
class RequestSubject:
    """What one request is about."""

    bearing: Numbers
    """How far each row bears on it, from 0 to 1."""
    singled_out: Numbers
    """The same, but less where many rows bear on the subject."""
    needed: Numbers
    """How like each row is to the memories that such requests need."""
    chances: Numbers
    """Its chance of being on each subject."""

    def chance_of(self, subjects: frozenset[str]) -> float:
        return float(self.chances[[subject in subjects for subject in topics.subjects()]].sum())


def subject_of(query: Vectors, layer: RowVectors, among: Mask) -> RequestSubject:
    assert layer.weights
    asked, by_topic = chances(layer.weights.subject, query), bearing_of_topics()
    crowds = among.astype(np.float32) @ layer.topics @ by_topic
    rarer = np.asarray(asked / (1 + crowds / tuning.FEW_ON_A_SUBJECT), np.float32)
    bearing, singled_out = (strength(layer.topics @ (by_topic @ some)) for some in (asked, rarer))
    return RequestSubject(
        bearing * among, singled_out * among, need_for(layer.weights, query, layer.matrix) * among, asked
    )


def strength(chance: Numbers) -> Numbers:
    found: Numbers = np.sqrt(np.maximum(chance - tuning.BY_CHANCE, 0))
    return found


def fitted_to(static: Embedder, folder: Path | None) -> SubjectWeights:
    """The weights that ship are MiniLM's. A static model gets its own, fitted once."""
    cache = Cache(folder, "subjects", f"{static.name}, build {code_version(SOURCES)}")
    return SubjectWeights.from_bytes(cache.fetch(["weights"], lambda _: [train(static).to_bytes()])[0])
