import pytest

from tests.household import Saying, record


@pytest.fixture
def model(home, small_model):
    model = Saying(small_model, "OK")
    home.restart(model)
    return model


def test_a_save_is_a_live_turn_and_a_command_is_not(home, model):
    home.remember("I keep bees.")
    home.say("/memory")
    home.remember("I play the cello.")
    prompt = home.prompt("What do you think of that?")
    assert "user\nRemember this: I keep bees.\nRemember this: I play the cello.<|im_end|>" in prompt
    assert prompt.count("assistant\nThanks for telling me.") == 1
    assert "/memory" not in prompt


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize(
    "change",
    [
        "Remember this: my dentist is Dr. Lindqvist.",
        "/forget dentist",
        "/scope dentist private",
        "/scope dentist project:atlas",
        "/owner dentist bo",
        "/undo",
    ],
)
def test_turns_that_hold_a_lapsed_value_leave_and_the_rest_stay(home, model, change, resumed):
    home.remember("my dentist is Dr. Okafor.")
    home.say("Who is my dentist?")
    assert "Okafor" in home.say("Write to my dentist. Marker Q1Z.").prompt
    model.reply = "Dear okafor,"
    home.say("Write to my dentist again. Marker Q2Z.")
    home.say("/inbox")
    home.say("/dismiss")
    first, forgotten = home.session.conversation.id, model.forgotten

    if resumed:
        home.say("/new")
        home.say(change)
        home.restart(model).resume(first)
    else:
        assert "no longer sees 3 earlier turns" in home.say(change).notices[0]
    prompt = home.prompt("Write a note to my dentist.")
    assert "okafor" not in prompt.casefold()
    assert "Q1Z" in prompt
    assert model.forgotten > forgotten


def test_a_replacement_that_names_the_old_value_stays_live(home, model):
    home.remember("I love olives.")
    home.remember("I hate olives.")
    assert "Remember this: I hate olives." in home.prompt()
    assert "love olives" not in home.prompt()


def test_a_private_memory_goes_to_the_model_once_and_then_nowhere(home, model):
    home.write("memories/pin.md", "My bike lock code is 5831.", scope="private")
    assert "5831" in home.say("What is my bike lock code?").reply
    home.say("/use pin")
    model.reply = "A rhyme on 5831"
    assert record(home.say("Make a rhyme of my bike lock code."), "5831").reason == "requested"
    assert "5831" not in home.prompt("Make a rhyme of my bike lock code.")
    assert home.say("/search bike lock code rhyme").records == ()


def test_another_owner_starts_afresh_and_sees_nothing(home, model):
    home.remember("the birthday present is a telescope.")
    home.say("Wrap the telescope.")
    theirs = home.session.conversation.id
    home.say("/user Bo")
    asked = (
        "/preview The birthday present?",
        "/memory",
        "/history present",
        "/search present",
        "/about",
        "/about me",
        "/diff",
        "/log",
    )
    for message in (*asked, "/why present", "/conversations", "/forget present", "/undo"):
        assert "telescope" not in repr(home.say(message))
    assert "telescope" not in repr(home.say(f"/resume {theirs}")).replace(theirs, "")


def test_an_unsaved_conversation_writes_nothing(home, model):
    home.say("/new --unsaved")
    home.say("Marker Q7Z.")
    assert home.remember("Marker Q8Z.").outcome == "not_saved"
    assert "Q7Z" in home.prompt()
    home.close()
    assert not any(b"Q7Z" in content or b"Q8Z" in content for content in home.files().values())


def test_a_resumed_conversation_has_its_sidebars_and_survives_losing_them(home, model):
    home.write("memories/kayak.md", "My kayak is stored at the marina.")
    before, conversation = home.say("Write about my kayak."), home.session.conversation.id
    home.restart(model).resume(conversation)
    assert list(home.session.conversation.turns) == [before]

    for trace in (home.root / ".tinytalk/traces").iterdir():
        trace.write_bytes(trace.read_bytes()[:-40])
    home.restart(model).resume(conversation)
    assert [(turn.message, turn.reply) for turn in home.session.conversation.turns] == [("Write about my kayak.", "OK")]


def test_a_turn_that_is_taken_back_leaves_the_window_and_the_transcript(home, model):
    home.say("Marker Q1Z.")
    home.say("Marker Q2Z.")
    assert home.session.take_back() == "Marker Q2Z."
    said = home.session.vault.transcripts.read(home.session.conversation.id).messages
    assert [message.text for message in said] == ["Marker Q1Z.", "OK"]
    assert "Q2Z" not in home.prompt()


def test_conversations_are_committed_apart_from_memories(home, model):
    home.remember("I keep bees.")
    home.close()
    assert home.git("status", "--short") == ""
    assert "conversations/" not in home.git("log", "--full-diff", "--name-only", "--", "memories")


def test_a_purge_from_another_terminal_is_not_undone_by_an_open_chat(home, model):
    home.remember("my dentist is Dr. Okafor.")
    home.say("Marker Q1Z.")
    assert home.run("purge", "dentist", "--yes").returncode == 0
    assert "Q1Z" in home.say("Hello").prompt
    home.close()
    assert not any(b"okafor" in content.lower() for content in home.files().values())
