import json

from click.testing import CliRunner

from tinytalk.cli import import_chats, ingest
from tinytalk.errors import TinyTalkError
from tinytalk.memory.opening import open_vault


def run(module, tmp_path, *words):
    options = ["--vault", str(tmp_path / "vault"), "--user", "sam", "--model", str(tmp_path / "missing.gguf")]
    return CliRunner().invoke(module.command, [*map(str, words), *options])


def memories(tmp_path):
    return [(m.text, m.status) for m in open_vault(tmp_path / "vault", "sam").scan().memories.values()]


def test_ingest_loads_a_model_only_when_it_has_work_for_one(tmp_path):
    (file := tmp_path / "boat.txt").write_text("The belt has code B7.")
    assert isinstance(run(ingest, tmp_path, file).exception, TinyTalkError)
    assert "Saved 1 memory" in run(ingest, tmp_path, file, "--verbatim", "--accept").stdout
    assert "Nothing new" in run(ingest, tmp_path, file).stdout
    assert memories(tmp_path) == [("The belt has code B7.", "current")]


def test_import_proposes_memories_only_when_asked(tmp_path):
    message = {"conversation": "a", "id": "1", "speaker": "Sam", "time": None, "text": "I am allergic to walnuts."}
    (file := tmp_path / "chat.jsonl").write_text(json.dumps(message))
    assert "Imported 1 message" in run(import_chats, tmp_path, file).stdout
    assert memories(tmp_path) == []
    assert "Proposed 1 memory" in run(import_chats, tmp_path, file, "--suggest").stdout
    assert memories(tmp_path) == [("I am allergic to walnuts.", "proposed")]
