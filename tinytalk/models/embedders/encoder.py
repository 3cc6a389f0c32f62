"""MiniLM on ONNX Runtime: the embedder of the second step."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tinytalk.models.backend import ModelError, well_formed
from tinytalk.models.download import hub
from tinytalk.models.embedders import runtime
from tinytalk.progress import Report

REPO = "Xenova/all-MiniLM-L6-v2"
_WIDTH = 384
_TRAINED_LENGTH = 256
_CHARACTERS_READ = _TRAINED_LENGTH * 24
_TEXTS_AT_ONCE = 512
# The runtime keeps the memory of its largest batch, and a larger one is no faster on a CPU.
_TOKENS_AT_ONCE = 512


def fetch_encoder(report: Report) -> tuple[Path, Path]:
    return hub.download(REPO, "tokenizer.json", report), hub.download(REPO, "onnx/model.onnx", report)


class Encoder:
    """Reads the first 256 tokens of a text, which is all that the model was trained on."""

    name = REPO

    def __init__(self, report: Report, threads: int | None) -> None:
        vocabulary, weights = fetch_encoder(report)
        remedy = f"Delete {vocabulary.parent}, and it is fetched again."
        self._session = runtime.session(weights, threads, remedy)
        try:
            self.tokenizer = Tokenizer.from_file(str(vocabulary))
        except Exception as error:  # Its errors have no narrower base.
            raise ModelError(f"{vocabulary} could not be loaded ({error}). {remedy}") from None
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_TRAINED_LENGTH)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.zeros((len(texts), _WIDTH), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[start : start + _TEXTS_AT_ONCE]
            tokens = [self.tokenizer.encode(well_formed(text[:_CHARACTERS_READ])).ids for text in some]
            for rows in _batches(tokens):
                means = self.mean_states([tokens[row] for row in rows])
                vectors[np.add(rows, start)] = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors

    def mean_states(self, batch: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        shares = (mask / mask.sum(axis=1, keepdims=True)).astype(np.float32)
        means: NDArray[np.float32] = np.einsum("btw,bt->bw", self._session.run(None, feed)[0], shares)
        return means


def _batches(tokens: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Rows of like length, so that little is padding. A text with only its two end markers keeps a zero vector."""
    batch: list[int] = []
    for row in sorted((r for r in range(len(tokens)) if len(tokens[r]) > 2), key=lambda r: len(tokens[r])):
        if batch and (len(batch) + 1) * len(tokens[row]) > _TOKENS_AT_ONCE:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
