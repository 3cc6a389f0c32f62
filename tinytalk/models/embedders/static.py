"""model2vec's static vectors: the embedder of the first step, and the stand-in that is distilled from MiniLM."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from model2vec import StaticModel
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer

from tinytalk import places
from tinytalk.models import stand_ins, store
from tinytalk.models.backend import ModelError, well_formed
from tinytalk.models.download import hub
from tinytalk.models.stand_ins import Job, StandIn
from tinytalk.progress import Report, Step

_REPO = "minishlab/potion-base-8M"
_DISTILLED = "minilm-distilled"
_WEIGHTS, _TOKENIZER = "model.safetensors", "tokenizer.json"
_WIDTH = 256
_TEXTS_AT_ONCE = 1024


class Static:
    def __init__(self, folder: Path) -> None:
        try:
            tensors = load_file(folder / _WEIGHTS)
            tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
            tokenizer.no_padding()
            tokenizer.no_truncation()
            self._model = StaticModel(
                tensors["embeddings"],
                tokenizer,
                normalize=True,
                weights=tensors.get("weights"),
                token_mapping=tensors.get("mapping"),
                max_length=None,
            )
        except Exception as error:  # Both readers raise classes with no narrower base.
            raise ModelError(
                f"The static embedder could not be loaded ({error}). Delete {folder}, and it is fetched again."
            ) from None
        self.name = f"{folder.name}@{hashlib.sha256(tensors['embeddings'][::97].tobytes()).hexdigest()[:8]}"

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.zeros((len(texts), self._model.dim), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = [well_formed(text) for text in texts[start : start + _TEXTS_AT_ONCE]]
            vectors[start : start + len(some)] = self._model.encode(some)
        return vectors


def fetch_static(report: Report, *, ask_again: bool = False) -> Path:
    """The folder of the default static model or, once the hub has refused that, of its stand-in."""
    if ask_again or not stand_ins.recorded(Job.STATIC):
        try:
            hub.download(_REPO, _TOKENIZER, report)
            folder = hub.download(_REPO, _WEIGHTS, report).parent
        except hub.Refused as refusal:
            stand_ins.record(Job.STATIC, StandIn(_REPO, _DISTILLED, refusal.status), report)
        else:
            stand_ins.clear(Job.STATIC)
            return folder
    weights = places.models_folder() / _DISTILLED / _WEIGHTS
    if not weights.is_file():
        with store.making(weights, report):
            if not weights.is_file():
                _distil(weights, report)
    return weights.parent


def _distil(target: Path, report: Report) -> None:
    """The recipe of model2vec, without PyTorch: each token through the encoder, then PCA, then Zipf weights."""
    from tinytalk.models.embedders.encoder import Encoder

    encoder = Encoder(report, threads=None)
    tokenizer = encoder.tokenizer
    tokens = [tokenizer.id_to_token(n) or "" for n in range(tokenizer.get_vocab_size())]
    opening, closing = tokenizer.encode("").ids
    pieces = []
    for start in range(0, len(tokens), 256):
        report(Step("Distilling static vectors from MiniLM", start, len(tokens), "tokens"))
        ids = range(start, min(start + 256, len(tokens)))
        pieces.append(encoder.mean_states([(opening, n, closing) for n in ids]))
    states = np.concatenate(pieces)
    del encoder, pieces

    weights = _rarity(tokens)
    states -= states.mean(axis=0, where=weights[:, None] > 0)
    _, axes = np.linalg.eigh(states.T @ states)
    vectors = states @ np.ascontiguousarray(axes[:, : -_WIDTH - 1 : -1])
    vectors *= weights[:, None]

    tokenizer.save(str(target.with_name(_TOKENIZER)))
    draft = target.with_suffix(".part")
    try:
        draft.write_bytes(save({"embeddings": vectors}))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _rarity(tokens: Sequence[str]) -> NDArray[np.float32]:
    """Zipf weights. The vocabulary lists markers, then single characters, then words from the most common down."""
    weights, rank = np.zeros(len(tokens), np.float32), 0
    for n, token in enumerate(tokens):
        if len(token) == 1:
            weights[n] = 0.0 if not token.isalnum() else 0.1 if token.isascii() and token.isalpha() else 0.6
        elif not token.startswith("["):
            rank += 1
            weights[n] = rank / (rank + 300)
    return weights
