import json
import subprocess
import sys

import numpy as np
import pytest

from tinytalk.models import embedders
from tinytalk.models.backend import ModelError
from tinytalk.models.embedders.encoder import REPO, fetch_encoder
from tinytalk.models.embedders.static import fetch_static
from tinytalk.progress import Notice, ignore

POTION = "minishlab/potion-base-8M"


@pytest.fixture(params=[embedders.load_static, embedders.load_encoder])
def embedder(request):
    return request.param()


def test_a_paraphrase_is_nearer_than_another_subject(embedder):
    query, near, far = embedder.embed(["My automobile broke down", "The car needs repairs", "She bakes lemon cake"])
    assert query @ near > query @ far + 0.2


def test_a_vector_does_not_depend_on_its_batch(embedder):
    texts = ["word " * 900, "I like tea", "half a pair \ud800", "A somewhat longer sentence about the sea."] * 3
    alone = np.concatenate([embedder.embed([text]) for text in texts])
    np.testing.assert_allclose(embedder.embed(texts), alone, atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(alone, axis=1), 1, atol=1e-5)


def test_nothing_gives_nothing(embedder):
    assert not embedder.embed(["", " \n"]).any()
    assert embedder.embed([]).shape == (0, embedder.embed(["tea"]).shape[1])


def test_the_static_model_reads_past_512_tokens():
    plain, ending = embedders.load_static().embed(["the " * 600, "the " * 600 + "volcano"])
    assert plain @ ending < 0.9999


def test_a_later_start_imports_no_network_library():
    embedders.load_static(), embedders.load_encoder()
    program = (
        "import sys; from tinytalk.models.embedders import *; load_static(); load_encoder();"
        "print({'httpx', 'huggingface_hub', 'torch', 'llama_cpp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.fixture(scope="module")
def minilm():
    """The real weights, with few enough words to distil quickly."""
    vocabulary, weights = fetch_encoder(ignore)
    tokenizer = json.loads(vocabulary.read_bytes())
    tokenizer["model"]["vocab"] = {token: n for token, n in tokenizer["model"]["vocab"].items() if n < 2600}
    return {"tokenizer.json": json.dumps(tokenizer).encode(), "onnx/model.onnx": weights.read_bytes()}


def test_a_refused_static_model_is_distilled_announced_once_and_can_be_asked_for_again(minilm, hub):
    hub.add(REPO, minilm)
    said = []
    stand_in = embedders.load_static(said.append)
    mother, father, river = stand_in.embed(["mother", "father", "river"])
    assert mother @ father > mother @ river
    assert POTION in embedders.substitution()
    requests = hub.requests
    assert embedders.load_static(said.append) is stand_in
    assert hub.requests == requests
    assert len([event for event in said if isinstance(event, Notice)]) == 1

    hub.add(
        POTION, {name: (fetch_static(ignore) / name).read_bytes() for name in ("model.safetensors", "tokenizer.json")}
    )
    embedders.fetch_embedders()
    assert embedders.substitution() is None
    assert embedders.load_static().name != stand_in.name


def test_a_server_error_brings_in_no_stand_in(hub):
    hub.refusal = 500
    with pytest.raises(ModelError, match="500"):
        embedders.load_static()
    assert embedders.substitution() is None


@pytest.mark.parametrize("load", [embedders.load_static, embedders.load_encoder])
def test_damaged_files_are_named(hub, load):
    for repo in (POTION, REPO):
        hub.add(repo, dict.fromkeys(["tokenizer.json", "model.safetensors", "onnx/model.onnx"], b"rubbish"))
    with pytest.raises(ModelError, match="Delete"):
        load()
