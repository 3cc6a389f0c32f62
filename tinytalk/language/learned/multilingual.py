"""Vectors that mean the same in any language, from the checkpoint that the reader was trained from."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from tinytalk import places
from tinytalk.progress import ignore

Floats = NDArray[np.float32]

WIDTH = 384
_LAYERS = _HEADS = 12
_TRAINED_LENGTH, _CHARACTERS_READ = 128, 4000
_TEXTS_AT_ONCE = 16
_RARE = 1e-3
"""A token that is a larger share of all text than this counts for less than half."""


def static(texts: Sequence[str]) -> Floats:
    """The recipe of model2vec: the mean of a text's token vectors, with the common tokens counting for less."""
    vocabulary, means = _network(places.models_folder()).vocabulary, np.zeros((len(texts), WIDTH), np.float32)
    for row, text in enumerate(texts):
        if ids := vocabulary.message(text[:_CHARACTERS_READ]).ids[1:-1]:
            means[row] = _RARE / (_RARE + vocabulary.shares(ids)) @ vocabulary.vectors(ids)
    return means


def encoded(texts: Sequence[str]) -> Floats:
    """By the whole network, over the first 128 tokens of each text."""
    network = _network(places.models_folder())
    batches = (texts[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE))
    return np.array([mean for batch in batches for mean in network.means(batch)], np.float32)


class _Network:
    """In NumPy, because the hub has no graph of it for ONNX Runtime."""

    def __init__(self) -> None:
        from tinytalk.language.learned.tokens import Vocabulary

        self.vocabulary = Vocabulary(ignore)

    def means(self, texts: Sequence[str]) -> list[Floats]:
        """The texts' tokens stand in one column, so nothing is padding. Only attention takes them text by text."""
        tokens = [self.vocabulary.message(text[:_CHARACTERS_READ]).ids[:_TRAINED_LENGTH] for text in texts]
        each = [slice(*ends) for ends in pairwise(accumulate(map(len, tokens), initial=0))]
        order = self._weights["embeddings.position_embeddings.weight"]
        states = np.concatenate([self.vocabulary.vectors(ids) + order[: len(ids)] for ids in tokens])
        states = self._norm(states + self._weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in (f"encoder.layer.{at}" for at in range(_LAYERS)):
            parts = [self._linear(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
            heard = np.concatenate([_attend(*(part[rows] for part in parts)) for rows in each])
            states = self._added(states, heard, f"{layer}.attention.output")
            states = self._added(states, _gelu(self._linear(states, f"{layer}.intermediate.dense")), f"{layer}.output")
        return [states[rows].mean(axis=0) for rows in each]

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        with safe_open(self.vocabulary.checkpoint, "numpy") as file:
            names = file.keys()
            return {name: file.get_tensor(name) for name in names if "word_embeddings" not in name}

    def _linear(self, states: Floats, name: str) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _added(self, states: Floats, more: Floats, name: str) -> Floats:
        return self._norm(states + self._linear(more, f"{name}.dense"), name)

    def _norm(self, states: Floats, name: str) -> Floats:
        plain: Floats = (states - states.mean(axis=1, keepdims=True)) / states.std(axis=1, keepdims=True)
        return plain * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


@cache
def _network(_models_folder: Path) -> _Network:
    return _Network()


def _attend(*parts: Floats) -> Floats:
    query, key, value = (part.reshape(len(part), _HEADS, -1).swapaxes(0, 1) for part in parts)
    scores = query @ key.mT / query.shape[-1] ** 0.5
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    heard: Floats = (raised / raised.sum(axis=-1, keepdims=True) @ value).swapaxes(0, 1).reshape(-1, WIDTH)
    return heard


def _gelu(states: Floats) -> Floats:
    smoothed: Floats = states * (1 + np.tanh(states * (0.7978846 + 0.0356774 * states * states))) / 2
    return smoothed
