"""An English embedder for text in any language: multilingual vectors are carried into its space by a linear map.

All that was fitted to its vectors then holds in every language: topics, delicacy, the weights of the ranking.
"""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tinytalk.errors import TinyTalkError
from tinytalk.language.languages import is_english
from tinytalk.language.learned import multilingual
from tinytalk.language.subjects.training import SOURCES, examples
from tinytalk.models.backend import Embedder
from tinytalk.retrieve.cache import Cache, Vectors, code_version

TO_MINILM = Path(__file__).with_name("to_minilm.npy")

_SHRINKAGE = 0.1

Embed = Callable[[Sequence[str]], Vectors]


class AnyLanguage:
    """English goes to the English embedder alone, and nothing more is loaded until another language comes."""

    def __init__(self, english: Embedder, others: Embed, get_map: Callable[[], Vectors]) -> None:
        self.name, self.fault = f"{english.name}+multilingual", ""
        self._english, self._others, self._get_map = english, others, cache(get_map)

    def embed(self, texts: Sequence[str]) -> Vectors:
        others = {row: text for row, text in enumerate(texts) if not is_english(text)}
        vectors = self._english.embed(["" if row in others else text for row, text in enumerate(texts)])
        if others and not self.fault:
            try:
                given, carry = _unit(self._others(list(others.values()))), self._get_map()
                vectors[list(others)] = _unit(given @ carry[:-1] + carry[-1])
            except (TinyTalkError, OSError, ImportError) as error:
                self.fault = f"The multilingual model did not load, so only English is searched by meaning. {error}"
        return vectors


def around_minilm(minilm: Embedder) -> AnyLanguage:
    return AnyLanguage(minilm, multilingual.encoded, lambda: np.load(TO_MINILM).astype(np.float32))


def around_static(static: Embedder, folder: Path | None) -> AnyLanguage:
    """The map that ships is MiniLM's. A static model gets its own, fitted once."""

    def fitted() -> Vectors:
        version = code_version((*SOURCES, Path(__file__), Path(multilingual.__file__)))
        kept = Cache(folder, "languages", f"{static.name}, build {version}")
        [stored] = kept.fetch(["map"], lambda _: [fit_map(multilingual.static, static).tobytes()])
        return np.frombuffer(stored, np.float32).reshape(multilingual.WIDTH + 1, -1)

    return AnyLanguage(static, multilingual.static, fitted)


def fit_map(others: Embed, english: Embedder) -> Vectors:
    """Ridge regression on English text alone, which both embedders know. The last row is the bias."""
    texts = examples()
    given, wanted = _unit(others(texts)), english.embed(texts)
    centred = given - given.mean(axis=0)
    spread = centred.T @ centred
    weights = np.linalg.solve(spread + _SHRINKAGE * spread.diagonal().mean() * np.eye(len(spread)), centred.T @ wanted)
    return np.vstack([weights, wanted.mean(axis=0) - given.mean(axis=0) @ weights]).astype(np.float32)


def _unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
