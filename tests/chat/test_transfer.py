import json
import subprocess
import threading

from tests.household import Home
from tinytalk.chat.turn import take_turn

LIST = "Name: Priya\nPriya lives in Leeds.\nIs allergic to sesame.\nHas a cat named Nori.\nPrefers short answers.\n"


def test_import_brings_a_list_that_counts_as_the_persons_own_once_accepted(home, tmp_path):
    (file := tmp_path / "my list.txt").write_text(LIST)
    assert "Proposed 5 memories" in home.say(f"/import '{file}'").reply
    assert not any(word in home.prompt("Suggest a dip.") for word in ("Priya", "sesame", "short answers"))
    home.say("/accept all")
    prompt = home.prompt("Suggest a dip to make tonight.")
    assert all(words in prompt for words in ("Priya", "sesame", "short answers")) and "Nori" not in prompt
    assert home.say("Where do I live?").reply.startswith("Leeds")
    assert home.remember("I live in York.").outcome == "replaced"


def test_an_imported_line_never_replaces_what_the_person_said(home, tmp_path):
    home.remember("I live in York.")
    (file := tmp_path / "list.txt").write_text("Lives in Leeds.")
    home.say(f"/import {file}")
    assert home.say("Where do I live?").reply.startswith("York")
    assert "not settled" in home.say("/accept all").memory.line


def test_import_makes_old_chats_searchable_and_can_be_stopped(home, tmp_path):
    message = {"conversation": "a", "id": "1", "speaker": "user", "text": "I am allergic to walnuts."}
    (file := tmp_path / "chat.jsonl").write_text(json.dumps(message))
    (stop := threading.Event()).set()
    assert "Stopped" in take_turn(home.session, f"/import {file}", stop=stop).reply
    assert "Imported 1 message" in home.say(f"/import {file} --suggest").reply
    assert "walnuts" in home.say("/search walnuts").reply
    assert list(home.statuses().values()) == ["proposed"]


def test_import_names_a_file_that_is_not_there(home, tmp_path):
    assert "missing.json: it cannot be read" in home.say(f"/import {tmp_path}/missing.json").reply


def test_sync_carries_a_memory_to_another_vault_and_says_when_there_is_no_remote(home, tmp_path, small_model):
    subprocess.run(["git", "init", "--quiet", "--bare", remote := str(tmp_path / "remote.git")], check=True)
    home.remember("My kayak is orange.")
    assert "remote" in home.say("/sync").reply
    home.say(f"/sync --yes {remote}")
    other = Home(tmp_path / "other", lambda: small_model)
    try:
        other.say(f"/sync --yes {remote}")
        assert other.say("What colour is my kayak?").reply.startswith("orange")
        other.remember("My shed is green.")
        other.say("/sync")
    finally:
        other.close()
    home.say("/sync")
    assert set(home.statuses()) == {"My kayak is orange.", "My shed is green."}
