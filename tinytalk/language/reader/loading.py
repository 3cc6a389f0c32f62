"""The reader for whichever embedders are loaded."""

import contextlib
import hashlib
import os
from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from threading import Lock

import numpy as np
from safetensors import SafetensorError

from tinytalk import places
from tinytalk.language.reader.network import Floats
from tinytalk.language.reader.reader import ClauseReader
from tinytalk.language.reader.weights import SHIPPED, ReaderWeights
from tinytalk.models.backend import Embedder
from tinytalk.progress import Report, Step, ignore

_MOST_RECALLED = 2000


def load_reader(static: Embedder | None, encoder: Embedder | None, report: Report = ignore) -> ClauseReader:
    """The shipped weights need the second step's model. For a static model the same reader is fitted here, once."""
    if encoder or not static:
        return ClauseReader(_shipped(), encoder and _Recalling(encoder))
    return ClauseReader(_fitted_to(static, report), static)


@cache
def _shipped() -> ReaderWeights:
    return ReaderWeights.read(SHIPPED)


def _fitted_to(static: Embedder, report: Report) -> ReaderWeights:
    version = hashlib.sha256(static.name.encode() + SHIPPED.read_bytes()).hexdigest()[:16]
    file = places.models_folder() / "reader" / f"{version}.safetensors"
    with contextlib.suppress(OSError, SafetensorError):
        return ReaderWeights.read(file)

    from tinytalk.language.reader import training, training_text

    report(Step("Fitting the reader to the static embedder, once"))
    weights = training.train(static, training_text.examples(), training_text.pairs(), _shipped().cuts)
    # If it cannot be kept, it is only fitted again at the next start.
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_bytes(weights.to_bytes(training_text.digest()))
        draft.replace(file)
    return weights


class _Recalling:
    """One save asks for the vectors of the same few texts several times."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder, self.name = embedder, embedder.name
        self._vectors: OrderedDict[str, Floats] = OrderedDict()
        self._lock = Lock()

    def embed(self, texts: Sequence[str]) -> Floats:
        with self._lock:
            if new := [text for text in texts if text not in self._vectors]:
                self._vectors.update(zip(new, self._embedder.embed(new), strict=True))
            found = np.stack([self._vectors[text] for text in texts])
            while len(self._vectors) > _MOST_RECALLED:
                self._vectors.popitem(last=False)
            return found
