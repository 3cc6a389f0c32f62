"""Linear models over an embedder's vectors: subject, topic, whether delicate, whether news, and what is needed."""

from collections import defaultdict
from dataclasses import dataclass, fields
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from tinytalk.language.subjects.topics import FOLDER, subjects, topics

Floats = NDArray[np.float32]

WEIGHTS_FILE = FOLDER / "minilm.safetensors"

_SURE_OF_A_TAG = 0.7


@dataclass(frozen=True)
class SubjectWeights:
    """Each has a column for each class, and its last row is the bias."""

    subject: Floats
    topic: Floats
    delicate: Floats
    news: Floats
    needs: Floats
    """From a request's vector to that of the memory it needs, less the `usual` memory's."""
    usual: Floats

    def to_bytes(self) -> bytes:
        return save({part.name: np.ascontiguousarray(getattr(self, part.name), np.float16) for part in fields(self)})

    @classmethod
    def from_bytes(cls, stored: bytes) -> "SubjectWeights":
        return cls(**{name: weights.astype(np.float32) for name, weights in load(stored).items()})


@cache
def weights_for_minilm() -> SubjectWeights:
    return SubjectWeights.from_bytes(WEIGHTS_FILE.read_bytes())


@cache
def bearing_of_topics() -> Floats:
    """How far each topic bears on each subject."""
    return np.array([[topic.bears_on.get(subject, 0) for subject in subjects()] for topic in topics()], np.float32)


@cache
def _delicacy_of_topics() -> Floats:
    """1 for a delicate topic, and -1 for one that only sounds medical: a diet, an allergy, a fear.

    Appointments count for nothing: any is taken for a medical one, though the bare word gives nothing away.
    """
    delicate = [topic.delicate and "scheduling" not in topic.bears_on for topic in topics()]
    return np.array(delicate, np.float32) - np.array([topic.harmless for topic in topics()], np.float32)


def delicacy(weights: SubjectWeights, vectors: Floats) -> Floats:
    """How delicate each statement is. Two classifiers are asked, as each misses some that the other finds."""
    by_topic = chances(weights.topic, vectors) @ _delicacy_of_topics()
    found: Floats = ((chances(weights.delicate, vectors)[:, 1] + by_topic) / 2).clip(min=0)
    return found


def need_for(weights: SubjectWeights, request: Floats, memories: Floats) -> Floats:
    """How like each memory is to those that such requests needed in the examples."""
    wanted = request @ weights.needs[:-1] + weights.needs[-1]
    found: Floats = (memories @ wanted - weights.usual @ wanted) / np.linalg.norm(wanted)
    return found


def tag_for(weights: SubjectWeights, vector: Floats) -> str | None:
    by_tag: defaultdict[str, float] = defaultdict(float)
    for topic, chance in zip(topics(), chances(weights.topic, vector).tolist(), strict=True):
        by_tag[topic.tag] += chance
    return next((tag for tag, chance in by_tag.items() if tag and chance >= _SURE_OF_A_TAG), None)


def chances(weights: Floats, vectors: Floats) -> Floats:
    scores = vectors @ weights[:-1] + weights[-1]
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares
