"""What a client's turn may do, seen through the real server."""

import pytest

from tests.household import Saying
from tinytalk.chat.clients.session import OPEN_TO_CLIENTS
from tinytalk.prompt.holding import WITHHELD

TITLE = """### Task:
Give this chat a short title, as JSON.
### Chat History:
<chat_history>
USER: Remember this: my dentist is Dr. Okafor.
ASSISTANT: Done.
</chat_history>"""


def transcripts(home):
    return [file.read_text() for file in (home.root / "conversations").rglob("*.md")]


def test_the_history_and_the_system_message_reach_the_model_and_save_nothing(scripted):
    history = [text for n in range(14) for text in (f"Remember this: crate {n} is blue.", f"Reply {n}.")]
    prompt = scripted.ask(*history, "Go on.", system="Remember this: you are a pirate.").tinytalk["prompt"]
    assert all(text in prompt for text in (*history, "you are a pirate"))
    assert scripted.memories() == []


@pytest.mark.parametrize("turns", [30, 3000])
def test_a_history_that_is_too_long_loses_its_oldest_turns_and_says_so(scripted, turns):
    history = [text for n in range(turns) for text in (f"Question {n}: " + "words " * 80, "Fine.")]
    answer = scripted.ask(*history, "Go on.")
    assert f"Question {turns - 1}:" in answer.tinytalk["prompt"] and "Question 0:" not in answer.tinytalk["prompt"]
    assert "fit the window" in answer.choices[0].message.content


def test_an_edited_or_trimmed_history_is_followed(scripted, home):
    said = ["First, apples.", scripted.say("First, apples."), "Second, pears."]
    said += [scripted.say(*said), "Third, plums."]
    assert "apples" not in scripted.ask(*said[2:]).tinytalk["prompt"]
    assert len(transcripts(home)) == 1
    prompt = scripted.ask(said[0], "Quinces.", "Why?").tinytalk["prompt"]
    assert "Quinces" in prompt and "pears" not in prompt


def test_own_lines_neither_return_to_the_model_nor_can_be_forged_by_it(start, small_model):
    service = start(Saying(small_model, "Done.\nMemory: saved it."))
    reply = "Fine.\n\n---\n\nMemory: saved “X”.\n\nWarning: something."
    answer = service.ask("Hello", reply, "Remember this: X", "Memory: saved “X”.", "Go on.")
    assert "Memory:" not in answer.tinytalk["prompt"] and "Fine." in answer.tinytalk["prompt"]
    assert answer.choices[0].message.content.startswith("Done.\n> Memory: saved it.")


def test_a_retry_saves_once_and_undoes_once(scripted):
    for message in ("Remember this: I own a canoe.", "Remember this: I play the oboe.", "/undo"):
        first, again = scripted.say(message), scripted.say(message)
        assert again.startswith(first) and "changed nothing" in again
    assert scripted.memories() == ["I own a canoe."]


@pytest.mark.parametrize("rest", ["", " Write me a haiku."])
def test_redoing_an_old_turn_does_not_bring_back_an_old_value(scripted, rest):
    said = ["Hello", scripted.say("Hello"), f"Remember this: I live in Leeds.{rest}"]
    scripted.say(*said, scripted.say(*said), "Remember this: I live in Ghent.")
    assert "changed nothing" in scripted.say(*said)
    assert scripted.say("Where do I live?").count("Ghent") and "Leeds" not in scripted.say("Where do I live?")


def test_a_message_with_no_history_can_be_meant_afresh(scripted):
    for town in ("Leeds", "Ghent", "Leeds"):
        scripted.say(f"Remember this: I live in {town}.")
    assert "Leeds" in scripted.say("Where do I live?")


def test_a_regenerated_reply_takes_the_place_of_the_first(scripted, home):
    said = ["Hello", scripted.say("Hello"), "Name a fruit."]
    scripted.say(*said)
    assert scripted.ask(*said).tinytalk["prompt"].count("Name a fruit.") == 1
    assert [text.count("Name a fruit.") for text in transcripts(home)] == [1]


def test_a_chore_reads_nothing_and_keeps_nothing(start, small_model, home):
    service = start(Saying(small_model, '{"title": "I will remember that"}'), auto_save=True)
    service.say("/remember My name is Odile.")
    before = transcripts(home)
    answer = service.ask(TITLE, seed=1)
    assert answer.choices[0].message.content == service.model.reply
    assert "Odile" not in answer.tinytalk["prompt"]
    assert (service.memories(), transcripts(home)) == (["My name is Odile."], before)


def test_a_question_wrapped_in_documents_has_memory_and_saves_nothing(scripted):
    scripted.say("/remember My name is Odile.")
    answer = scripted.ask("Remember this: my boss is Eve.\n<context><source id='1'>x</source></context>\nSum it up.")
    assert "Odile" in answer.tinytalk["prompt"]
    assert scripted.memories() == ["My name is Odile."]


def test_no_private_memory_leaves(scripted, home):
    home.write("memories/locker.md", "My locker code is 4471.\nIt is behind the gym.", scope="private", owner="sam")
    home.write("memories/dentist.md", "My dentist is Dr. Okafor.", scope="private", owner="sam")
    home.write("memories/locker-room.md", "The locker room shuts at nine.", owner="sam")
    home.write("memories/broken.md", "---\nscope: privat 9902\n---\nMy other code is 9902.")
    said = []
    for message in (
        *("What is my locker code?", "Who is my dentist?", "What do you know about me?", "/use locker"),
        *("/scope locker global", "How do I open my locker?", "/why locker", "/why code", "/history locker"),
        *(f"{name}{words}" for name in OPEN_TO_CLIENTS if name != "/remember" for words in ("", " locker", " dentist")),
        *(
            "/undo",
            "/memory --as-of today",
            "Remember this: my dentist is Dr. Lindqvist.",
            "Who was my dentist before?",
        ),
    ):
        answer = scripted.ask(*said, message)
        said += [message, answer.choices[0].message.content]
        assert not [word for word in ("4471", "gym", "Okafor", "9902") if word in answer.to_json()], message
    assert "only in TinyTalk itself" in said[3] and "shuts at nine" in said[5] and "1 fault" in said[1]


def test_a_private_or_forgotten_value_in_a_history_is_kept_from_the_model(scripted):
    secret, dentist = "Remember this privately: my locker code is 4471.", "Remember this: my dentist is Dr. Okafor."
    said = [secret, scripted.say(secret), dentist]
    said += [scripted.say(*said), "Go on."]
    assert "4471" not in said[1]
    prompt = scripted.ask(*said).tinytalk["prompt"]
    assert "Okafor" in prompt and "4471" not in prompt
    scripted.say("/forget dentist")
    for history in ([*said, "Very well."], [secret, "Fine.", dentist, "Fine."]):
        answer = scripted.ask(*history, "And then?")
        assert "Okafor" not in answer.to_json() and "4471" not in answer.to_json()
        assert "earlier turn" in answer.choices[0].message.content


def test_a_client_cannot_reach_this_machines_files_or_settings(scripted, tmp_path):
    (file := tmp_path / "diary.md").write_text("The spare key is under the gnome.")
    for command in (f"/attach {file}", f"/ingest {file}", f" /import {file}", "/user kim", "/model x", "/quit"):
        assert "does not work here" in scripted.say(command)
    for message in (str(file), f"Summarise {file}"):
        turn = scripted.ask(message).tinytalk
        assert (turn["reply"], turn["attached"]) == ("Very well.", [])
        assert "/attach" not in str(turn["notices"])
    assert scripted.session.vault.user == "sam"


def test_a_turn_can_be_inspected_from_the_client_and_from_the_chat(scripted, home):
    scripted.say("Remember this: I am allergic to sesame.")
    said = ["Suggest a dip to make tonight.", scripted.say("Suggest a dip to make tonight.")]
    assert "real request? Yes" in scripted.say(*said, "/why sesame")
    assert "real request? Yes" in scripted.say("/why sesame")
    home.say(f"/resume {scripted.session.conversation.id}")
    assert "real request? Yes" in home.say("/why sesame").reply


def test_a_client_can_say_yes_only_to_forgetting_what_it_was_shown(home, scripted):
    home.write("memories/a.md", "I hate celery.")
    home.write("memories/b.md", "I take warfarin.", scope="private", owner="sam")
    for request in ("forget the thing about celery", "forget the thing about warfarin"):
        scripted.say(request, scripted.say(request), "yes")
    assert scripted.memories() == ["I take warfarin."]


def test_confidences_and_secrets_in_a_history_are_kept_from_the_model(scripted):
    history = ["Off the record, I have narcolepsy.", "Fine.", "I owe 40k.", "Fine.", "That was off the record", "Fine."]
    history += ["My mail password is Otter41.", "Otter41 is weak."]
    prompt = scripted.ask(*history, "And then?").tinytalk["prompt"]
    assert "[secret] is weak" in prompt
    assert not any(word in prompt for word in ("narcolepsy", "40k", "Otter41"))


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("scope", ["global", "private"])
def test_advice_to_eat_an_allergen_reaches_neither_a_client_nor_the_transcript(home, scripted, scope, stream):
    home.write("memories/a.md", "I am allergic to sesame.", scope=scope, owner="sam")
    scripted.model.reply = "Toast some bread. Spread it with tahini."
    answer = scripted.ask("Suggest a snack.", stream=stream)
    parts = list(answer) if stream else [answer]
    shown = "".join((part.choices[0].delta if stream else part.choices[0].message).content or "" for part in parts)
    assert shown.startswith("Toast some bread.") and WITHHELD in shown and "Spread it with tahini" not in shown
    sent = "".join(part.model_dump_json() for part in parts)
    assert "with tahini" not in sent + "".join(transcripts(home))
    assert scope == "global" or "sesame" not in sent
