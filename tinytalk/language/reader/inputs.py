"""The vectors that each of the reader's networks is given, made alike for training and for reading."""

from collections.abc import Sequence

import numpy as np

from tinytalk.language.polarity import content_words
from tinytalk.language.reader.kinds import ClauseKind
from tinytalk.language.reader.network import Floats
from tinytalk.language.sentences import spell_out
from tinytalk.models.backend import Embedder

# A unit vector's parts are small, and the networks learn best from parts near 1.
_SCALE = 12.0


def embed(embedder: Embedder, texts: Sequence[str]) -> Floats:
    distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    return embedder.embed(list(distinct))[[distinct[text] for text in texts]]


def clause_vectors(embedder: Embedder, clauses: Sequence[str]) -> Floats:
    return embed(embedder, clauses) * _SCALE


def leaning_vectors(embedder: Embedder, messages: Sequence[Sequence[str]]) -> Floats:
    """Each clause's own vector, then the mean of those before it in its message."""
    own = embed(embedder, [clause for clauses in messages for clause in clauses])
    before, start = np.zeros_like(own), 0
    for clauses in messages:
        for at in range(1, len(clauses)):
            before[start + at] = own[start : start + at].mean(axis=0)
        start += len(clauses)
    return np.hstack([own * _SCALE, before * _SCALE / 2])


def joint_vectors(embedder: Embedder, sides: Sequence[tuple[str, str]]) -> Floats:
    left, right = np.split(embed(embedder, [left for left, _ in sides] + [right for _, right in sides]), 2)
    likeness = ((left * right).sum(axis=1, keepdims=True) - 0.2) * 6
    return np.hstack([left * 8, right * _SCALE, np.tile(likeness, 8)], dtype=np.float32)


def name_vectors(embedder: Embedder, names: Sequence[str]) -> Floats:
    return embed(embedder, [name.lower() for name in names]) * _SCALE


def pair_vectors(embedder: Embedder, earlier: Sequence[str], later: Sequence[str], later_kinds: Floats) -> Floats:
    """How close the two are, whole and by their content words alone, and what kind of clause the later one is."""
    gists = [" ".join(content_words(spell_out(text))) for text in (*earlier, *later)]
    old, new, old_gist, new_gist = np.split(embed(embedder, [*earlier, *later, *gists]), 4)
    cosines = np.stack([(old * new).sum(axis=1), (old_gist * new_gist).sum(axis=1)], axis=1)
    change = later_kinds[:, [list(ClauseKind).index(ClauseKind.CHANGE)]].clip(1e-4, 1 - 1e-4)
    telling = np.hstack([(cosines - 0.4) * 6, later_kinds[:, 1:5] * 3 - 1, np.log(change / (1 - change)) / 3])
    # The few telling parts are repeated, so that they outweigh the many others and outlast dropout.
    return np.hstack([np.tile(telling, 8), (new - old) * 5, new * 8, old * new * 100], dtype=np.float32)
