import json
from contextlib import closing

import pytest
from click.testing import CliRunner
from safetensors.numpy import load_file, save

from tests.models.parts import CHATML, ask, tiny_checkpoint, user
from tinytalk import places
from tinytalk.cli.models import command
from tinytalk.models import catalogue
from tinytalk.models.backend import ModelError
from tinytalk.models.chat import open_model
from tinytalk.models.download.fetch import get_model
from tinytalk.models.llama import machine
from tinytalk.progress import Notice

GIB = 1 << 30
QWEN, STAND_IN = catalogue.ENTRIES["qwen3-4b"], catalogue.ENTRIES["smollm2-360m"]


@pytest.fixture(autouse=True)
def ordinary_machine(hub, monkeypatch):
    monkeypatch.setattr(machine, "memory", lambda: 16 * GIB)


def test_a_refused_default_is_replaced_announced_once_and_can_be_asked_for_again(hub):
    hub.add(STAND_IN.repo, tiny_checkpoint())
    said = []
    with closing(open_model(None, report=said.append)) as model:
        assert model.info.name == "smollm2-360m"
        assert "qwen3-4b" in model.info.substitution
    requests = hub.requests
    assert get_model("default", said.append) == STAND_IN.path
    assert hub.requests == requests
    assert get_model("default", said.append, ask_again=True) == STAND_IN.path
    assert len([event for event in said if isinstance(event, Notice)]) == 1
    assert not [file for file in places.models_folder().rglob("*") if file.suffix in (".part", ".safetensors")]

    hub.add(QWEN.repo, {QWEN.file: b"GGUF"})
    assert get_model("default", ask_again=True) == QWEN.path
    assert catalogue.display_name(None) == "qwen3-4b"


def test_smollm3_is_the_first_stand_in_and_converts_from_shards_with_added_tokens(hub, tmp_path):
    entry, files = catalogue.ENTRIES["smollm3-3b"], tiny_checkpoint(template=None)
    config, tokenizer = json.loads(files["config.json"]), json.loads(files["tokenizer.json"])
    del tokenizer["model"]["vocab"]["<|im_end|>"]
    (whole := tmp_path / "whole").write_bytes(files.pop("model.safetensors"))
    weights = list(load_file(whole).items())
    files |= {name: save(dict(weights[n::2])) for n, name in enumerate(entry.checkpoint[-2:])}
    files["config.json"] = json.dumps(config | {"model_type": "smollm3"}).encode()
    files |= {"tokenizer.json": json.dumps(tokenizer).encode(), "chat_template.jinja": CHATML.encode()}
    hub.add(entry.repo, files)
    hub.add(STAND_IN.repo, tiny_checkpoint())
    with closing(open_model(None)) as model:
        assert model.info.name == "smollm3-3b"
        assert ask(model, [user("Hi")]).finished.evaluated_tokens
    assert catalogue.sampling_of(entry.path)["top_p"] == 0.95


def test_a_server_error_brings_in_no_stand_in(hub):
    hub.add(QWEN.repo, {QWEN.file: b"GGUF"})
    hub.add(STAND_IN.repo, tiny_checkpoint())
    hub.mishaps = [502] * 9
    with pytest.raises(ModelError, match="502"):
        get_model("default")
    assert catalogue.display_name(None) == "qwen3-4b"


def test_a_model_asked_for_by_name_has_no_stand_in(hub):
    hub.add(STAND_IN.repo, tiny_checkpoint())
    with pytest.raises(ModelError, match="refused"):
        get_model("qwen3-4b")


def test_a_hub_that_refuses_everything_points_to_other_ways():
    with pytest.raises(ModelError, match="every stand-in"):
        get_model("default")


def test_a_checkpoint_that_will_not_convert_leaves_no_model(hub):
    hub.add(STAND_IN.repo, tiny_checkpoint() | {"model.safetensors": b"not tensors"})
    with pytest.raises(ModelError, match="could not be converted"):
        get_model(STAND_IN.name)
    assert not STAND_IN.path.exists()


def test_a_small_machine_gets_a_smaller_default(monkeypatch):
    monkeypatch.setattr(machine, "memory", lambda: 4 * GIB)
    listings = {listing.name: listing for listing in catalogue.list_models()}
    assert listings["qwen2.5-1.5b"].default
    assert not listings["qwen3-4b"].fits


@pytest.mark.parametrize(
    ("memory", "asked", "expected"),
    [(32, None, (8192, 4)), (6, None, (4096, 1)), (3, None, (2048, 1)), (6, 9000, (9000, 1))],
)
def test_the_window_and_the_slots_suit_the_machine(monkeypatch, memory, asked, expected):
    monkeypatch.setattr(machine, "memory", lambda: memory * GIB)
    assert machine.fit_cache(asked, 4, 262_144, 147_456, 2_500_000_000) == expected


def test_get_prints_the_path_last_and_list_then_shows_the_model(hub):
    hub.add("owner/repo", {"sub/m.gguf": b"GGUF"})
    result = CliRunner().invoke(command, ["get", "hf:owner/repo/sub/m.gguf"])
    assert result.stdout.splitlines()[-1] == str(places.models_folder() / "hub/owner/repo/sub/m.gguf")
    assert "hf:owner/repo/sub/m.gguf" in CliRunner().invoke(command, ["list"]).stdout


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("smollm2-135", "Did you mean smollm2-135m"),
        ("nowhere/m.gguf", "no model file at"),
        ("hf:owner/repo", "hf:OWNER/REPO/FILE"),
        ("ollama:qwen3", "nothing to fetch"),
        (".", "is a folder"),
    ],
)
def test_a_name_that_leads_nowhere_says_why(spec, message):
    with pytest.raises(ModelError, match=message):
        get_model(spec)


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("SmolLM2-135M", "smollm2-135m"),
        ("~/models/Phi-3.5.gguf", "Phi-3.5"),
        ("hf:a/b/c.gguf", "c"),
        ("ollama:qwen3:4b", "ollama:qwen3:4b"),
        ("http://me:secret@localhost:8080/v1", "localhost:8080"),
        ("http://localhost:1234#gemma", "gemma"),
    ],
)
def test_every_kind_of_model_has_a_short_name(spec, name):
    assert catalogue.display_name(spec) == name
