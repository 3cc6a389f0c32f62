"""The fine-tuned multilingual MiniLM on ONNX Runtime. Its layers ship with TinyTalk, and its tokens are the hub's."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from tinytalk import places
from tinytalk.language.learned.labels import HEADS, Effect
from tinytalk.language.learned.tokens import Tokens, Vocabulary
from tinytalk.models.embedders import runtime
from tinytalk.progress import Report

WEIGHTS = Path(__file__).with_name("reader.onnx")

Chances = NDArray[np.float32]

_loading = Lock()
_loaded: dict[Path, "Encoder"] = {}


@dataclass(frozen=True)
class Tags:
    """A row for each token of a message. The columns are in the order of the enums in `labels.py`."""

    spans: list[tuple[int, int]]
    kind: Chances
    about: Chances
    slot: Chances
    marks: Chances
    whole: Chances
    """The kinds of the message as a whole."""


class Encoder:
    def __init__(self, report: Report, threads: int | None) -> None:
        self._vocabulary = Vocabulary(report)
        self._session = runtime.session(WEIGHTS, threads, "Install TinyTalk again.")
        self.judge = lru_cache(maxsize=4096)(self._judge)

    def tag(self, text: str, before: str) -> Tags:
        tokens = self._vocabulary.message(text, before)
        answers = self._answers(tokens)
        kind, about, slot, marks, _ = (head[1 : 1 + len(tokens.spans)] for head in answers)
        marked = (1 + np.tanh(marks / 2)) / 2
        return Tags(tokens.spans, _shares(kind), _shares(about), _shares(slot), marked, _shares(answers[0][0]))

    def _judge(self, earlier: str, later: str) -> dict[Effect, float]:
        effects = self._answers(self._vocabulary.pair(earlier, later))[-1]
        return dict(zip(Effect, _shares(effects.mean(axis=0)).tolist(), strict=True))

    def _answers(self, tokens: Tokens) -> list[Chances]:
        feed = {
            "vectors": self._vocabulary.vectors(tokens.ids)[None],
            "roles": np.array([tokens.roles], np.int64),
            "places": np.arange(len(tokens.ids), dtype=np.int64)[None],
        }
        answers: Chances = self._session.run(None, feed)[0][0]
        return np.split(answers, list(accumulate(map(len, HEADS[:-1]))), axis=1)


def load_encoder(report: Report, threads: int | None) -> Encoder:
    """Once in a process."""
    with _loading:
        folder = places.models_folder()
        if folder not in _loaded:
            _loaded[folder] = Encoder(report, threads)
        return _loaded[folder]


def _shares(logits: Chances) -> Chances:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Chances = raised / raised.sum(axis=-1, keepdims=True)
    return shares
