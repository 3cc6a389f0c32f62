"""A small classifier in NumPy: a weight for each cue that is present, plus one hidden layer over a vector."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Cues = Sequence[str]

_BUCKETS = 1 << 16
_BATCH = 128


@dataclass(frozen=True, kw_only=True)
class Recipe:
    hidden: int
    epochs: int
    rate: float = 2e-3
    cue_rate: float = 0.1
    dropout: float = 0.3
    blind: float = 0.1
    """The share of examples shown without their vector, so that the cues can do without an embedder."""


@dataclass(frozen=True)
class Network:
    cues: Floats
    inner: Floats
    inner_bias: Floats
    outer: Floats
    bias: Floats

    def chances(self, cues: Sequence[Cues], vectors: Floats | None = None) -> Floats:
        """One row for each example, with the chance of each class."""
        given = np.zeros((len(cues), len(self.inner)), np.float32) if vectors is None else vectors
        hidden = np.maximum(given @ self.inner + self.inner_bias, 0)
        return _softmax(self.cues[_slots(cues)].sum(axis=1) + hidden @ self.outer + self.bias)

    def tensors(self, name: str) -> dict[str, NDArray[np.float16]]:
        return {f"{name}.{field.name}": getattr(self, field.name).astype(np.float16) for field in fields(self)}

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, NDArray[np.float16]], name: str) -> "Network":
        return cls(*(tensors[f"{name}.{field.name}"].astype(np.float32) for field in fields(cls)))


def fit(cues: Sequence[Cues], vectors: Floats, labels: Sequence[int], recipe: Recipe) -> Network:
    """Adagrad for the cues and Adam for the rest. The seed is fixed, so the same text gives the same weights."""
    chance, slots, wanted = (
        np.random.default_rng(0),
        _slots(cues),
        np.eye(max(labels) + 1, dtype=np.float32)[list(labels)],
    )
    width, classes = vectors.shape[1], wanted.shape[1]

    def noise(*shape: int) -> Floats:
        return chance.normal(0, max(shape[0], 1) ** -0.5, shape).astype(np.float32)

    def kept(*shape: int, share: float = recipe.dropout) -> Floats:
        return ((chance.random(shape, np.float32) >= share) / (1 - share)).astype(np.float32)

    net = Network(
        np.zeros((_BUCKETS, classes), np.float32),
        noise(width, recipe.hidden),
        np.zeros(recipe.hidden, np.float32),
        noise(recipe.hidden, classes) * 0.1,
        np.log(wanted.mean(axis=0) + 1e-6),
    )
    dense = (net.inner, net.inner_bias, net.outer, net.bias)
    means, squares = [np.zeros_like(each) for each in dense], [np.zeros_like(each) for each in dense]
    cue_squares = np.ones_like(net.cues)
    steps, step = recipe.epochs * -(-len(slots) // _BATCH), 0
    for _ in range(recipe.epochs):
        for rows in np.array_split(chance.permutation(len(slots)), steps // recipe.epochs):
            step += 1
            present, cue_mask = slots[rows], kept(len(rows), slots.shape[1]) * (slots[rows] > 0)
            given = vectors[rows] * kept(len(rows), width) * (chance.random((len(rows), 1)) >= recipe.blind)
            hidden = np.maximum(given @ net.inner + net.inner_bias, 0)
            hidden_mask = kept(*hidden.shape) * (hidden > 0)
            hidden *= hidden_mask
            from_cues = np.einsum("nkc,nk->nc", net.cues[present], cue_mask)
            error = _softmax(from_cues + hidden @ net.outer + net.bias) - wanted[rows]

            back = (error @ net.outer.T) * hidden_mask
            slopes = (given.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0))
            rate = recipe.rate * min(step / 20, 1) * (1 - step / steps)
            for weights, slope, mean, square in zip(dense, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += max(0.01, 1 / step) * (slope * slope - square)
                weights -= rate * (mean / (np.sqrt(square) + 1e-6) + 0.1 * weights)

            examples, places = np.nonzero(cue_mask)
            touched, which = np.unique(present[examples, places], return_inverse=True)
            slope = np.stack([np.bincount(which, error[examples, c], len(touched)) for c in range(classes)], axis=1)
            cue_squares[touched] += slope * slope
            net.cues[touched] -= recipe.cue_rate * slope / np.sqrt(cue_squares[touched])
    return net


def _slots(cues: Sequence[Cues]) -> NDArray[np.int32]:
    """Slot 0 is padding, and its weights stay zero."""
    slots = np.zeros((len(cues), max(map(len, cues), default=0)), np.int32)
    for row, some in zip(slots, cues, strict=True):
        row[: len(some)] = [zlib.crc32(cue.encode(errors="replace")) % (_BUCKETS - 1) + 1 for cue in some]
    return slots


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=1, keepdims=True)
    return shares
