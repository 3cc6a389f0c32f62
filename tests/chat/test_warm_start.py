import json
import os

import pytest

from tests.models.parts import user
from tinytalk.chat.read_ahead import read_ahead
from tinytalk.memory.service import MemoryService
from tinytalk.settings import load_settings

STORY = "The ferry to the island leaves from the north quay, and the crossing takes most of an hour. " * 4


def start(home):
    return home.restart(window=1024)


@pytest.fixture
def file(home):
    home.write("memories/nuts.md", "I am allergic to hazelnuts.")
    return home.root / ".tinytalk" / "model-cache"


@pytest.fixture
def talked(home, file):
    start(home)
    home.say(STORY)
    return home.session.conversation.id


@pytest.fixture
def saved(home, file, talked):
    home.close()
    assert file.exists()
    return talked


def elsewhere(home):
    return MemoryService(load_settings(vault=home.root, user="sam"))


def read_on_resuming(home, conversation):
    with start(home).busy():
        home.session.resume(conversation)
        home.session.models.forget()
        return home.say("Thanks.").timing.evaluated_tokens


def test_a_resumed_conversation_is_not_read_again(home, file, saved):
    assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600
    assert "model-cache" not in home.git("status", "--porcelain") + home.git("ls-files")
    assert read_on_resuming(home, saved) < 50


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:-9] + b"\xff" * 9, lambda data: data[:70]]
)
def test_a_damaged_file_is_passed_over(home, file, saved, damage):
    file.write_bytes(damage(file.read_bytes()))
    assert read_on_resuming(home, saved) > 100


def test_a_draft_is_not_in_the_file(home, file, talked):
    session = home.session
    model = session.models.loaded
    read_ahead(session.scene(), session.memory, session.models, "Do not tell a soul about the surprise party.")
    held = model.held()[0]
    drafted = set(model.tokens([user("the surprise party")])) - set(model.tokens([user("the")]))
    home.close()
    tokens = json.loads(file.read_bytes().split(b"\n")[1])["tokens"]
    assert drafted
    assert drafted <= set(held)
    assert drafted.isdisjoint(tokens)


def test_an_unsaved_chat_leaves_no_file(home, file):
    start(home).start(unsaved=True)
    home.say(STORY)
    home.close()
    assert not file.exists()


def test_a_forget_in_this_chat_leaves_no_file(home, file, saved):
    start(home).resume(saved)
    home.say("Thanks.")
    home.say("/forget nuts")
    assert not file.exists()
    home.close()
    assert not file.exists()


def test_a_forget_elsewhere_deletes_the_file_at_once(home, file, saved):
    other = elsewhere(home)
    other.forget(other.scan())
    other.close()
    assert not file.exists()


def test_a_chat_that_was_open_during_a_forget_elsewhere_saves_nothing(home, file, talked):
    other = elsewhere(home)
    other.forget(other.scan())
    other.close()
    home.close()
    assert not file.exists()


@pytest.mark.parametrize("closed", [True, False])
def test_a_purge_from_the_command_line_leaves_no_file(home, file, talked, closed):
    if closed:
        home.close()
    assert home.run("purge", "nuts", "--yes").returncode == 0
    home.close()
    assert not file.exists()


@pytest.mark.parametrize("folder", ["memories", "conversations"])
def test_a_file_deleted_by_hand_ends_the_cache_at_the_next_start(home, file, saved, folder):
    for deleted in (home.root / folder).rglob("*.md"):
        deleted.unlink()
    start(home)
    assert not file.exists()


def test_deleting_the_conversation_deletes_the_file(home, file, saved):
    home.restart().delete(saved)
    assert not file.exists()
