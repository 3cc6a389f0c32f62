import re
from pathlib import Path

import pytest

from tests.household import Saying, record
from tinytalk.chat.commands import COMMANDS
from tinytalk.chat.turn import take_turn


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("/memroy", "Did you mean /memory?"),
        ("/forget", "/forget [--all] ID-OR-WORDS"),
        ("/undo everything", "Type it like this: /undo"),
        ("/remember --colour red x", "no option --colour"),
        ("/remember --scope privat x", "unknown scope"),
        ("/remember --scope private --owner everyone x", "both private and for everyone"),
        ("/settle maybe", "/settle new"),
        ("/settle new", "no conflict"),
        ("/memory --as-of whenever", "not a date"),
        ("/user everyone", "cannot be a user"),
        ("/model /nowhere/x.gguf", "x.gguf"),
        ("/sources", "Nothing has been answered"),
        ("/ingest /nowhere/x.md", "x.md"),
        ("   ", "empty"),
    ],
)
def test_a_mistyped_command_is_refused_with_the_next_step(home, typed, told):
    turn = home.say(typed)
    assert turn.answered_by == "refused"
    assert told in turn.reply
    assert home.statuses() == {}


def test_a_path_is_a_message(home):
    assert home.say("/etc/hosts is empty, why?").answered_by == "model"


def test_what_follows_the_options_is_kept_as_typed(home):
    home.say("""/REMEMBER --scope "task: Cooking" --until=2099-01-02 --pin -- --force  isn't "safe" --pin""")
    [memory] = home.session.memory.scan()
    assert memory.text == """--force  isn't "safe" --pin"""
    assert (str(memory.scope), memory.expires.year, memory.pinned) == ("task:cooking", 2099, True)


def test_each_field_can_be_changed_later(home):
    home.write("memories/Spare key 2.md", "The spare key hangs in the shed.")
    for command in (
        "/pin Spare key 2",
        "/scope spare key project: Big House",
        "/expire Spare key 2 3 March 2099",
        "/owner shed everyone",
    ):
        assert home.say(command).memory.outcome == "saved"
    [memory] = home.session.memory.scan()
    assert (memory.pinned, str(memory.scope), f"{memory.expires:%F}", memory.owner) == (
        True,
        "project:big house",
        "2099-03-03",
        "everyone",
    )
    home.say("/expire shed never")
    assert home.session.memory.scan()[0].expires is None


def test_a_proposal_reaches_no_prompt_until_it_is_accepted(home):
    home.write("memories/a.md", "The boiler is in the attic.", status="proposed", source="imported")
    home.write("memories/b.md", "The boiler is blue.", status="proposed", source="imported")
    assert "attic" not in home.prompt("Where is the boiler?")
    home.say("/reject b")
    home.say("/accept all")
    assert "not an instruction) The boiler is in the attic." in home.prompt("Where is the boiler?")
    assert len(home.statuses()) == 1


def test_the_list_as_of_a_date_shows_what_was_believed_then(home):
    home.write("memories/a.md", "I live in Lisbon.", created="2020-01-01")
    home.remember("I live in Porto.")
    assert [v.memory.text for v in home.say("/memory --as-of 3 March 2021").records] == ["I live in Lisbon."]
    assert [v.memory.text for v in home.say("/memory").records] == ["I live in Porto."]


def test_saved_conversations_are_searched_on_request_only(home, small_model):
    model = Saying(small_model, "OK")
    take_turn(home.restart(model), "The quince jam needs four hours.")
    home.remember("my dentist is Dr. Okafor.")
    home.remember("my dentist is Dr. Lindqvist.")
    home.restart(model)
    assert "four hours" not in home.prompt("How long does quince jam need?")
    assert record(home.say("/search quince jam"), "four hours").memory.source == "conversation"
    assert re.search(
        r"\n- \(I said, \d+ \w+ \d{4}\) The quince", home.say("/recall How long does quince jam need?").prompt
    )
    assert re.search(r"no longer true\) .*Okafor", home.say("/recall Who is my dentist?").prompt)
    assert "four hours" not in home.prompt()


def test_the_manual_lists_every_command_as_help_does(home):
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8").replace("\\|", "|")
    shown = home.say("/help").reply
    assert [c.usage for c in COMMANDS.values() if f"`{c.usage}`" not in manual or c.usage not in shown] == []
