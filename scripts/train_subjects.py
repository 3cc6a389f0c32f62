"""Rebuild the weights that are fitted to MiniLM: the classifiers, and the map from other languages."""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from tinytalk.language.instructions import guessing
from tinytalk.language.instructions.circumstances import circumstance_named, circumstances_in
from tinytalk.language.learned import multilingual
from tinytalk.language.sentences import spell_out
from tinytalk.language.subjects.classifier import WEIGHTS_FILE, Floats, chances
from tinytalk.language.subjects.topics import circumstance_wordings
from tinytalk.language.subjects.training import told, train
from tinytalk.models import embedders
from tinytalk.models.backend import Embedder
from tinytalk.retrieve.any_language import TO_MINILM, fit_map

_STEPS, _RATE, _MOMENTUM, _DECAY, _SCALE = 400, 4.0, 0.9, 1e-5, 10
_WEIGHT_OF_NONE = 0.25


def train_circumstances(embedder: Embedder) -> bytes:
    """From their loose wordings and the table's own, against lookalikes and the reader's ordinary facts."""
    wordings = list(circumstance_wordings())
    names = sorted({name for _, name, _ in wordings})
    rows = [(text, names.index(name) if states else len(names)) for text, name, states in wordings]
    for at, one in enumerate(map(circumstance_named, names)):
        rows += [(text, at) for text in (one.name, *one.signs, *(f"no {thing}" for thing in one.lacks))]
    ordinary = dict.fromkeys(text for text, _, _ in told() if not any(circumstances_in(spell_out(text))))
    rows += [(text, len(names)) for text in ordinary]
    which = _regression(embedder.embed([text for text, _ in rows]), np.array([label for _, label in rows]))
    return save({"which": np.ascontiguousarray(which, np.float16)}, metadata={"names": "\n".join(names)})


def _regression(vectors: Floats, labels: NDArray[np.intp]) -> Floats:
    """Softmax regression. The last class is no single cluster, so a discriminant would not do."""
    inputs = np.hstack([_SCALE * (vectors - (centre := vectors.mean(axis=0))), np.ones((len(vectors), 1), np.float32)])
    wanted = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    share = np.where(labels == labels.max(), _WEIGHT_OF_NONE, 1).astype(np.float32)[:, None]
    weights, velocity = np.zeros((2, inputs.shape[1], wanted.shape[1]), np.float32)
    for _ in range(_STEPS):
        error = (chances(weights, inputs[:, :-1]) - wanted) * share / share.sum()
        velocity = _MOMENTUM * velocity - _RATE * (inputs.T @ error + _DECAY * _SCALE * weights)
        weights += velocity
    slopes = _SCALE * weights[:-1]
    return np.vstack([slopes, weights[-1] - centre @ slopes])


if __name__ == "__main__":
    encoder = embedders.load_encoder()
    WEIGHTS_FILE.write_bytes(train(encoder).to_bytes())
    guessing.WEIGHTS_FILE.write_bytes(train_circumstances(encoder))
    np.save(TO_MINILM, fit_map(multilingual.encoded, encoder).astype(np.float16))
    print(f"Wrote {WEIGHTS_FILE}, {guessing.WEIGHTS_FILE} and {TO_MINILM}.")
