"""Rebuild the weights that are fitted to MiniLM: the classifiers, and the map from other languages."""

import numpy as np
from safetensors.numpy import save

from tinytalk.language.instructions import guessing
from tinytalk.language.instructions.circumstances import circumstance_named
from tinytalk.language.learned import multilingual
from tinytalk.language.subjects.classifier import WEIGHTS_FILE
from tinytalk.language.subjects.topics import circumstance_wordings
from tinytalk.language.subjects.training import fit, train
from tinytalk.models import embedders
from tinytalk.models.backend import Embedder
from tinytalk.retrieve.any_language import TO_MINILM, fit_map


def train_circumstances(embedder: Embedder) -> bytes:
    """From their loose wordings and the table's own. The lookalikes are for the reader, which can tell them apart."""
    rows = [(text, name) for text, name, states in circumstance_wordings() if states]
    names = sorted({name for _, name in rows})
    for one in map(circumstance_named, names):
        rows += [(text, one.name) for text in (one.name, *one.signs, *(f"no {thing}" for thing in one.lacks))]
    vectors, labels = embedder.embed([text for text, _ in rows]), [names.index(name) for _, name in rows]
    centres = np.array([vectors[np.equal(labels, at)].mean(axis=0) for at in range(len(names))])
    weights = {"which": fit(vectors, labels), "centres": centres / np.linalg.norm(centres, axis=1, keepdims=True)}
    stored = {name: np.ascontiguousarray(each, np.float16) for name, each in weights.items()}
    return save(stored, metadata={"names": "\n".join(names)})


if __name__ == "__main__":
    encoder = embedders.load_encoder()
    WEIGHTS_FILE.write_bytes(train(encoder).to_bytes())
    guessing.WEIGHTS_FILE.write_bytes(train_circumstances(encoder))
    np.save(TO_MINILM, fit_map(multilingual.encoded, encoder).astype(np.float16))
    print(f"Wrote {WEIGHTS_FILE}, {guessing.WEIGHTS_FILE} and {TO_MINILM}.")
