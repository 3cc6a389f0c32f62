import pytest

from tests.household import Saying
from tests.vault.clones import go_manual, talk, traces_of
from tinytalk.chat.confidences import OFF_THE_RECORD


@pytest.fixture
def model(home, small_model):
    model = Saying(small_model, "OK")
    home.restart(model)
    return model


def on_disk(home, word):
    home.close()
    return traces_of(word, home.root)


def transcript(home):
    return [message.text for message in home.session.vault.transcripts.read(home.session.conversation.id).messages]


@pytest.mark.parametrize(
    "message",
    [
        "Off the record, I have narcolepsy. Can I drive?",
        "I have narcolepsy, but please don't store this.",
        "Remember this: I have narcolepsy. Keep it off the record.",
    ],
)
def test_a_turn_off_the_record_reaches_no_file_and_no_later_prompt(home, model, message):
    home.restart(model, auto_save=True)
    home.say("Marker Q1Z.")
    model.reply = "Narcolepsy is treatable."
    turn = home.say(message)
    assert OFF_THE_RECORD in turn.notices
    assert turn.suggestions == ()
    model.reply = "OK"
    assert "narcolepsy" not in home.say("Marker Q2Z.").prompt.lower()
    assert transcript(home) == ["Marker Q1Z.", "OK", "Marker Q2Z.", "OK"]
    assert on_disk(home, "narcolepsy") == []


def test_asking_first_covers_the_next_message_and_no_more(home, model):
    home.say("Can I tell you something off the record?")
    home.say("/memory")
    assert OFF_THE_RECORD in home.say("I have narcolepsy.").notices
    home.say("Marker Q1Z.")
    assert transcript(home) == ["Marker Q1Z.", "OK"]
    assert on_disk(home, "narcolepsy") == []


@pytest.mark.parametrize(
    "asking", ["oh, that was off the record", "dont keep that last bit", "pls dont save my previous msg lol"]
)
def test_asking_afterwards_takes_out_the_last_message_with_its_title_trace_and_offer(home, model, asking):
    assert home.say("I have narcolepsy.").suggestions
    assert "Git" not in " ".join(home.say(asking).notices)
    home.say("Marker Q1Z.")
    assert transcript(home) == ["Marker Q1Z.", "OK"]
    assert on_disk(home, "narcolepsy") == []


def test_asking_too_late_says_that_git_has_it_and_a_purge_removes_it(home, model):
    home.say("Marker Q1Z.")
    home.say("I have narcolepsy.")
    home.session.idle()
    assert "tinytalk purge" in " ".join(home.say("that was off the record").notices)
    home.close()
    assert home.run("purge", "narcolepsy", "--yes").returncode == 0
    assert on_disk(home, "narcolepsy") == []
    assert on_disk(home, "q1z")


def test_a_whole_conversation_can_go_off_the_record(home, model):
    home.say("Don't save this conversation.")
    home.say("I have narcolepsy.")
    assert "narcolepsy" in home.prompt()
    assert on_disk(home, "narcolepsy") == []


@pytest.mark.parametrize("opening", ["", "Remember this: ", "Remember this privately: "])
def test_a_typed_secret_is_blanked_in_the_conversation(home, model, opening):
    model.reply = "OTTER41 is too short."
    home.say(f"{opening}Otter41 is my mail password")
    model.reply = "OK"
    assert "otter41" not in home.say("Write about my mail password.").prompt.lower()
    assert transcript(home)[0].endswith("[secret] is my mail password")
    home.close()
    holding = [name for name, content in home.files().items() if b"otter41" in content.lower()]
    assert [name.partition("/")[0] for name in holding] == ["memories"] * bool(opening)
    assert "otter" not in home.git("log", "--name-only").lower()


def test_a_shared_secret_stays_out_of_names_and_subjects(home, model):
    home.say("/remember --scope global Otter41 is the wifi password")
    assert "Otter41" in home.prompt("Write a note with the wifi password.")
    home.say("/forget wifi")
    assert "otter" not in home.git("log", "--name-only").lower()


def test_a_secret_in_a_file_with_no_scope_is_private(home, model):
    home.write("memories/mail.md", "My mail password is Otter41.")
    assert "Otter41" not in home.prompt("Write about my mail password.")
    assert "Otter41" in home.say("What is my mail password?").reply


def test_a_secret_in_an_older_conversation_is_neither_found_nor_resumed(home, model):
    talk(home.session.vault, "old", "my mail password is Otter41, is it good?", "Otter41 is a weak mail password.")
    found = home.say("/search mail password")
    assert len(found.records) == 2
    assert "Otter41" not in found.reply + repr(found.records)
    home.say("/resume old")
    assert "[secret] is a weak" in home.prompt()
    assert "Otter41" not in home.prompt()


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize("change", ["/forget warfarin", "/scope warfarin private"])
def test_a_telling_word_takes_a_turn_out_of_the_window(home, model, change, resumed):
    home.write("memories/m.md", "I take warfarin for my heart.")
    home.say("Take a photo. Marker Q1Z.")
    model.reply = "Go easy on kale with warfarin."
    home.say("Suggest a salad.")
    first = home.session.conversation.id
    if resumed:
        home.restart(model)
    home.say(change)
    if resumed:
        (home.root / f".tinytalk/traces/{first}.jsonl").unlink()
        home.restart(model).resume(first)
    assert "warfarin" not in home.prompt()
    assert "Q1Z" in home.prompt()
    assert home.say("/search kale").records == ()


@pytest.mark.parametrize("while_open", [False, True])
def test_a_conversation_deleted_by_hand_takes_its_trace_with_it(home, model, while_open):
    home.say("Marker Q1Z.")
    kept = home.session.conversation.id
    home.say("/new")
    home.say("Do wombats dig?")
    file = home.session.vault.transcripts.file(home.session.conversation.id)
    if not while_open:
        home.close()
    file.unlink()
    assert "wombats" not in home.say("Hello.").prompt
    home.close()
    assert not any(b"wombats" in content for content in home.files().values())
    assert f".tinytalk/traces/{kept}.jsonl" in home.files()


def test_a_message_edited_by_hand_takes_the_trace_but_a_new_title_does_not(home, model):
    home.say("Marker Q1Z.")
    home.say("Do wombats dig?")
    name = home.session.conversation.id
    home.session.conversations.rename(name, "Digging")
    home.close()
    assert f".tinytalk/traces/{name}.jsonl" in home.files()
    file = home.root / f"conversations/{name}.md"
    file.write_text(file.read_text().replace("wombats", "they"))
    home.restart(model)
    assert not any(b"wombats" in content for content in home.files().values())


@pytest.mark.parametrize("kept", [False, True])
def test_what_was_forgotten_before_git_had_it_stays_out_of_a_resumed_conversation(home, model, kept):
    go_manual(home.session.vault)
    home.say("Marker Q1Z.")
    assert home.say("I have narcolepsy.").suggestions
    first = home.session.conversation.id
    if kept:
        home.say("/keep")
    home.say("Forget that I have narcolepsy")
    assert "narcolepsy" not in home.prompt()
    home.restart(model).resume(first)
    assert "narcolepsy" not in home.prompt()
    assert "Q1Z" in home.prompt()
    assert home.say("/search narcolepsy").records == ()


def test_taking_back_a_commands_save_strikes_no_message(home, model):
    home.say("Marker Q1Z.")
    home.say("/remember I keep bees.")
    home.say("don't save this")
    assert home.remember("I keep goats.").outcome == "saved"
    assert transcript(home)[:2] == ["Marker Q1Z.", "OK"]


def test_a_secret_is_known_by_the_turn_before_it_and_when_it_is_typed_again(home, model):
    home.say("Can you rate my new password?")
    home.say("Otter41")
    home.say("Tell me a joke.")
    home.say("Now make a rhyme that helps me to learn Otter41 by heart.")
    assert on_disk(home, "otter41") == []
