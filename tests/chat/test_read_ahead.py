import json
import threading
from queue import SimpleQueue

import pytest

from tinytalk.chat.read_ahead import Drafts, read_ahead

CAKE = "Suggest a nut cake to bake for a birthday on Sunday."


@pytest.fixture
def session(home):
    home.write("memories/nuts.md", "I am allergic to hazelnuts.")
    home.write("memories/bike.md", "My bicycle has hydraulic disc brakes.")
    home.write("memories/pin.md", "The code of my bicycle lock is 4417.", scope="private")
    session = home.restart(window=1024)
    session.memory.index()
    return session


def type_in(session, text):
    read_ahead(session.scene(), session.memory, session.models, text)
    return session.models.loaded.held()[0]


def test_a_draft_leaves_nothing_to_read_and_changes_nothing_that_is_sent(home, session):
    undrafted = home.prompt(CAKE)
    with session.busy():
        for draft in ("Why do my bicycle brakes squeal?", CAKE[:20], CAKE):
            type_in(session, draft)
        turn = home.say(CAKE)
    assert (turn.prompt, turn.timing.evaluated_tokens) == (undrafted, 0)
    assert "hazelnuts" in turn.prompt


def test_nothing_that_was_read_beside_an_abandoned_draft_is_used(home, session):
    with session.busy():
        type_in(session, f"Never mind that. {CAKE}")
        assert home.say(CAKE).timing.evaluated_tokens > session.models.loaded.count(CAKE)


def test_a_draft_with_a_private_memory_is_not_read(home, session):
    home.say("/use pin")
    with session.busy():
        before = type_in(session, "")
        assert type_in(session, "What is the code of my bicycle lock?") == before
    assert "4417" in home.prompt("What is the code of my bicycle lock?")


@pytest.mark.parametrize("wanted", [True, False])
def test_the_setting_turns_drafts_off(home, wanted):
    session, read = home.restart(read_drafts=wanted), threading.Event()
    session.sweep = read.set
    session.draft(CAKE)
    assert read.wait(30 if wanted else 0.2) is wanted


def test_only_the_latest_draft_is_read_and_only_between_turns():
    turn, read = threading.Lock(), SimpleQueue()
    drafts = Drafts(turn, read.put)
    with turn:
        for text in ("One.", "One two.", "One two three."):
            drafts.put(text)
        assert read.empty()
    assert read.get(timeout=30) == "One two three."
    for unread in ("/remember this", "  ", "a " * 20_000):
        with turn:
            drafts.put("Replaced.")
            drafts.put(unread)
    drafts.put("Half a pair \ud800.")
    assert read.get(timeout=30) == "Half a pair ?."
    drafts.close()


def test_a_draft_in_json_is_answered_with_an_empty_turn_and_kept_nowhere(home):
    lines = [{"draft": "Remember this: my heron is Quillon."}, {"draft": ""}, {"draft": 7}, {"text": "Hello"}]
    done = home.run("chat", "--json", stdin="".join(json.dumps(line) + "\n" for line in lines))
    drafted, cleared, wrong, said = map(json.loads, done.stdout.splitlines())
    assert drafted.keys() == said.keys()
    assert (drafted["reply"], drafted["records"], cleared["reply"]) == ("", [], "")
    assert "was not sent" in wrong["reply"]
    assert "Quillon" not in done.stdout + done.stderr
    assert not any(b"Quillon" in content for content in home.files().values())
