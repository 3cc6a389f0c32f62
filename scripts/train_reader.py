"""Rebuild the reader's weights from its training text, in about six minutes on one core.

With --score, hold out every fifth person instead, print how the reader does on them, and
write nothing.
"""

import argparse

import numpy as np

from tinytalk.language.noticing import notice
from tinytalk.language.reader import training, training_text
from tinytalk.language.reader.kinds import TELLING
from tinytalk.language.reader.reader import ClauseReader
from tinytalk.language.reader.weights import SHIPPED
from tinytalk.models import embedders
from tinytalk.models.backend import Embedder


def score(embedder: Embedder) -> None:
    examples = training_text.examples()
    seen = [example for example in examples if example.person % 5]
    reader = ClauseReader(training.train(embedder, seen, training_text.pairs()), embedder)
    unseen = [example for example in examples if not example.person % 5]
    tells = np.array([any(clause.kind in TELLING for clause in example.clauses) for example in unseen])
    offered = np.array([bool(notice(example.message, reader).statements) for example in unseen])
    print(f"{len(unseen):,} messages by people whom it has not seen, with {embedder.name}")
    print(f"telling ones offered {offered[tells].mean():.3f}; others offered {offered[~tells].mean():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--score", action="store_true")
    if parser.parse_args().score:
        score(embedders.load_encoder())
        score(embedders.load_static())
        return
    weights = training.train(embedders.load_encoder(), training_text.examples(), training_text.pairs())
    SHIPPED.write_bytes(weights.to_bytes(training_text.digest()))
    print(f"Wrote {SHIPPED.name}, {SHIPPED.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
