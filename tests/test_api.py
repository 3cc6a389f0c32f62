import re
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest

import tinytalk

MANUAL = (Path(__file__).parents[1] / "docs/integrations.md").read_text(encoding="utf-8")


@pytest.fixture
def vault(tmp_path):
    with tinytalk.open_vault(tmp_path / "vault", user="sam") as opened:
        yield opened


@pytest.mark.parametrize("example", re.findall(r"```python\n(.*?)```", MANUAL, re.S), ids=["memories", "chat"])
def test_the_manuals_examples_run(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example, {})


def test_the_manual_names_all_that_is_public():
    for name in tinytalk.__all__:
        assert f"`{name}`" in MANUAL
        for member in {*vars(getattr(tinytalk, name)), *getattr(getattr(tinytalk, name), "__dataclass_fields__", ())}:
            assert member.startswith("_") or f"`{member}" in MANUAL


def test_nothing_heavy_is_imported_until_it_is_needed(tmp_path):
    script = """
import sys, tinytalk
assert [name for name in sys.modules if name.startswith("tinytalk.")] == ["tinytalk.errors"]
with tinytalk.open_vault(sys.argv[1]) as vault:
    vault.remember("I keep bees.")
    assert vault.recall("my bees").records
assert not {"textual", "llama_cpp"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_a_private_memory_is_listed_but_not_recalled(vault):
    assert vault.remember("My bike lock code is 5831.", scope="private").private
    vault.chat("/use bike lock")
    assert vault.recall("my bike lock code").records == vault.search("bike lock").records == vault.history("bike") == ()
    assert [value.text for value in vault.history("bike", private=True)] == ["My bike lock code is 5831."]
    assert [record.reason for record in vault.memories().records] == ["private"]


def test_a_memory_can_expire_and_be_forgotten(vault):
    moment = (datetime.now() + timedelta(days=2)).replace(microsecond=0).astimezone()
    (memory_id,) = vault.remember("I am on call.", until=moment).ids
    assert [record.expires for record in vault.memories().records] == [moment]
    assert vault.forget(memory_id).outcome == "forgotten"
    assert vault.memories().records == ()


def test_a_hand_edit_counts_at_the_next_call(vault, tmp_path):
    (tmp_path / "vault/memories/bees.md").write_text("I keep bees.")
    (tmp_path / "vault/memories/bad.md").write_text("---\nscope: privat\n---\nA secret.")
    found = vault.recall("Tell me about my bees.")
    assert [record.id for record in found.records] == ["bees"]
    assert "tinytalk check" in found.warnings[-1]


def test_bad_input_raises_with_the_cause_and_saves_nothing(vault):
    for call, cause in (
        (lambda: vault.remember(" "), "0 characters"),
        (lambda: vault.remember("x " * 150_000), "not saved"),
        (lambda: vault.remember("I row.", scope="privat"), "unknown scope"),
        (lambda: vault.remember("I row.", until="2001-01-01"), "already passed"),
        (lambda: vault.forget("nothing"), "no memory"),
        (lambda: vault.chat("/nonsense"), "nonsense"),
    ):
        with pytest.raises(tinytalk.TinyTalkError, match=cause):
            call()
    assert vault.memories().records == ()
    vault.close()
    with pytest.raises(tinytalk.TinyTalkError, match="closed"):
        vault.recall("bees")


def test_a_date_expires_as_the_same_date_in_words_does(vault):
    day = (datetime.now() + timedelta(days=30)).date()
    vault.remember("The lift is out of order.", until=day)
    vault.remember("I am watering Odile's plants.", until=day.isoformat())
    one, other = (record.expires for record in vault.memories().records)
    assert one == other > datetime.now().astimezone()
