"""Rebuild the weights that are fitted to MiniLM: the classifiers, and the map from other languages."""

import numpy as np

from tinytalk.language.learned import multilingual
from tinytalk.language.subjects.classifier import WEIGHTS_FILE
from tinytalk.language.subjects.training import train
from tinytalk.models import embedders
from tinytalk.retrieve.any_language import TO_MINILM, fit_map

if __name__ == "__main__":
    encoder = embedders.load_encoder()
    WEIGHTS_FILE.write_bytes(train(encoder).to_bytes())
    np.save(TO_MINILM, fit_map(multilingual.encoded, encoder).astype(np.float16))
    print(f"Wrote {WEIGHTS_FILE} and {TO_MINILM}.")
