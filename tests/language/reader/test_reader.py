import numpy as np
from safetensors import safe_open

from tinytalk.language.noticing import notice
from tinytalk.language.reader import training_text
from tinytalk.language.reader.loading import load_reader
from tinytalk.language.reader.network import Recipe, fit
from tinytalk.language.reader.weights import SHIPPED
from tinytalk.models.embedders import load_static


def test_the_shipped_weights_were_fitted_to_the_text_beside_them():
    assert safe_open(SHIPPED, "numpy").metadata()["text"] == training_text.digest(), "run scripts/train_reader.py"


def test_every_line_of_the_training_text_is_read():
    lines = [
        line for file in training_text.FOLDER.glob("examples/*.txt") for line in file.read_text("utf-8").split("\n")
    ]
    assert len(training_text.examples()) == sum(line.startswith("[") for line in lines) > 6000


def test_a_network_learns_from_cues_and_from_vectors_and_always_alike():
    vectors = np.random.default_rng(0).normal(size=(600, 8)).astype(np.float32)
    cues = [["marked"] if row % 3 == 0 else ["plain"] for row in range(600)]
    labels = [2 if row % 3 == 0 else int(vectors[row, 0] > 0) for row in range(600)]
    one, other = (fit(cues, vectors, labels, Recipe(hidden=16, epochs=60, rate=0.01, dropout=0.1)) for _ in range(2))
    assert (one.chances(cues, vectors).argmax(axis=1) == labels).mean() > 0.9
    assert np.array_equal(one.inner, other.inner)


def test_without_the_second_step_it_is_fitted_to_the_static_model_or_goes_by_words():
    for reader in (load_reader(load_static(), None), load_reader(None, None)):
        found = notice("My wife is allergic to walnuts. What can I bake?", reader).statements
        assert [statement.text for statement in found] == ["My wife is allergic to walnuts."]
        assert notice("How do I reverse a list in Python?", reader).statements == ()
