import threading

import psutil
import pytest

from tests.household import Saying, record
from tinytalk.chat.result import Prepared
from tinytalk.chat.turn import take_turn
from tinytalk.models import embedders
from tinytalk.models.backend import ModelError, Words


def test_a_preference_saved_in_one_conversation_reaches_the_model_in_the_next(home, small_model):
    assert (
        home.remember("never suggest recipes with cilantro.").line
        == "Memory: saved “never suggest recipes with cilantro.” (replies leave out cilantro (coriander))."
    )
    heard = []
    turn = take_turn(home.restart(small_model), "Suggest a recipe for salsa.", heard.append)

    assert turn.answered_by == "model"
    assert record(turn, "cilantro").sent
    assert "never suggest recipes with cilantro." in turn.prompt
    assert next(h for h in heard if isinstance(h, Prepared)).turn.prompt == turn.prompt
    assert turn.reply == "".join(h.text for h in heard if isinstance(h, Words)) != ""
    assert turn.ending == "cut"
    assert any("cut at its reserve of 4 tokens" in warning for warning in turn.warnings)
    assert home.say("/context").reply == turn.prompt
    assert "the soul" in home.say("/sources").reply
    assert (
        "> Suggest a recipe for salsa." in (home.root / f"conversations/{home.session.conversation.id}.md").read_text()
    )


def test_files_and_the_soul_changed_by_hand_count_on_the_next_turn(home):
    ask = "Which bicycle tyres should I buy?"
    assert "700x" not in home.prompt(ask)
    file = home.write("memories/tyres.md", "My bicycle takes 700x32 tyres.")
    home.write("soul.md", "You are a lighthouse keeper.")
    assert "700x32" in home.prompt(ask)
    assert "lighthouse keeper" in home.prompt(ask)
    assert "700x32" not in home.git("log", "-p"), "a preview commits nothing"
    home.say("/memory")
    assert "700x32" in home.git("log", "-p")
    file.unlink()
    assert "700x" not in home.prompt(ask)


def test_only_the_last_ten_turns_are_live_and_without_their_memories(home, small_model):
    home.write("memories/kayak.md", "My kayak is stored at the marina.")
    home.restart(Saying(small_model, "OK"))
    for n in range(11):
        assert "marina" in home.say(f"Write about my kayak, part Q{n}Z.").prompt
    prompt = home.prompt("Explain how a hash table handles collisions.")
    assert [f"Q{n}Z" in prompt for n in range(11)] == [False] + [True] * 10
    assert "marina" not in prompt


@pytest.mark.parametrize("opening", ["", "From now on, answer in French. Tell me about "])
def test_a_message_that_cannot_fit_is_refused_and_nothing_is_saved(home, opening):
    home.write("soul.md", "Be kind. " * 560)
    home.say("/memory")
    turn = home.say(opening + "zucchini quagmire " * 100)
    assert turn.answered_by == "refused"
    assert "the message" in turn.reply
    assert not any(b"quagmire" in content or b"French" in content for content in home.files().values())


def test_no_turn_goes_to_the_model_with_a_broken_soul(home):
    home.write("soul.md", "---\nrules: [\n---\nBe kind.")
    turn = home.say("Hello")
    assert turn.answered_by == "refused"
    assert turn.reply.startswith("soul.md: line")


def test_a_broken_file_is_named_on_every_turn_and_stops_nothing(home):
    home.write("memories/bad.md", "Lunch is in the bunker.", title="Lunch: a plan")
    home.write("memories/theirs.md", "Lunch is a surprise.", owner="bo", scope="privat")
    home.write("memories/good.md", "Lunch is at half past twelve.")
    for _ in range(2):
        turn = home.say("/preview When is lunch?")
        assert "half past twelve" in turn.prompt
        assert "bunker" not in turn.prompt
        assert [warning.partition(": bad")[0] for warning in turn.warnings] == ["memories/bad.md: line 2"]


def test_an_embedder_that_cannot_load_is_a_warning_on_every_turn(home, monkeypatch):
    def refuse(*_):
        raise ModelError("No network.")

    monkeypatch.setattr(embedders, "load_static", refuse)
    for _ in range(2):
        assert any("No network." in warning for warning in home.say("/preview Hello").warnings)


@pytest.mark.slow
def test_a_killed_model_is_reported_and_the_conversation_goes_on(home):
    others = set(psutil.Process().children())
    session = home.restart(window=1024, max_reply=200)
    [child] = set(psutil.Process().children()) - others
    home.remember("I keep bees.")
    broken = take_turn(
        session, "Tell me a long story.", lambda h: isinstance(h, Words) and child.is_running() and child.kill()
    )
    assert broken.ending == "failed"
    assert any("broke off" in warning for warning in broken.warnings)

    stop = threading.Event()
    again = take_turn(session, "Go on.", lambda h: isinstance(h, Words) and stop.set(), stop)
    assert again.ending == "stopped"
    assert "Tell me a long story." in again.prompt


def test_a_message_that_saves_and_asks_does_both(home):
    turn = home.say("From now on, answer in French. What is the capital of Peru?")
    assert (turn.memory.outcome, turn.answered_by) == ("saved", "model")
    assert record(turn, "French").reason == "pinned"


def test_a_private_save_that_also_asks_hands_the_model_only_the_question(home):
    turn = home.say("Remember this privately: my safe code is 7702. What is the capital of Peru?")
    assert "Peru" in turn.prompt
    assert "7702" not in turn.prompt + home.prompt()


def test_a_promise_to_remember_is_owned_up_to_and_can_be_made_good(home, small_model):
    home.restart(Saying(small_model, "Of course, I'll remember that!"))
    turn = home.say("The blue folder goes on the top shelf")
    assert turn.memory.outcome == "not_saved"
    assert home.statuses() == {}
    assert home.say("/keep").memory.outcome == "saved"
    assert list(home.statuses()) == ["The blue folder goes on the top shelf"]


def test_a_suggestion_is_saved_only_when_asked_and_a_dismissed_one_does_not_return(home, small_model):
    home.restart(Saying(small_model, "I'll remember that."))
    assert home.say("My son has a pet rabbit.").suggestions == ("My son has a pet rabbit.",)
    home.say("/dismiss 1")
    assert (
        take_turn(home.restart(Saying(small_model, "I'll remember that.")), "my son has a pet rabbit").suggestions == ()
    )
    assert home.statuses() == {}


def test_auto_save_keeps_suggestions_as_inferred(home):
    turn = take_turn(home.restart(auto_save=True), "My son has a pet rabbit.")
    assert turn.memory.line == "Memory: saved “My son has a pet rabbit.” (inferred)."
    assert [memory.source for memory in home.session.memory.scan()] == ["inferred"]


def test_lookups_answer_from_keyed_facts_only(home):
    assert "You have not told me" in home.say("What is my name?").reply
    home.remember("my name is Samira.")
    home.remember("I am allergic to peanuts.")
    assert home.say("whats my name").reply.startswith("Samira. From your vault")
    assert home.say("Who is my plumber?").reply.startswith("You have not told me")
    everything = home.say("What do you remember about me?")
    assert (everything.answered_by, len(everything.records), everything.prompt) == ("lookup", 2, None)
    assert "Samira" in take_turn(home.restart(), "/preview Why is the sky blue?").prompt


def test_old_values_come_only_when_asked_for_and_an_edit_in_place_counts(home):
    home.remember("I live in Lisbon.")
    [porto] = home.remember("I live in Porto.").ids
    file = home.root / f"memories/{porto}.md"
    file.write_text(file.read_text().replace("in Porto", "in Faro"))
    old, _, now = home.say("Where did I live before?").reply.partition("Now:")
    assert ["Lisbon" in old, "Porto" in old, "Faro" in old, "Faro" in now] == [True, True, False, True]
    assert not {"Lisbon.", "Porto."} & set(home.prompt("Plan a walk where I live.").replace("”", " ").split())


def test_what_is_said_beside_a_save_is_offered(home):
    turn = home.say("i keep goats. remember that i am vegan")
    assert list(home.statuses()) == ["i am vegan"]
    assert turn.suggestions == ("i keep goats.",)
    assert [offer.text for offer in home.session.memory.inbox.waiting()] == ["i keep goats."]


def test_a_casual_new_figure_for_a_memory_is_offered(home):
    said = "had a look at the amex statement just there and it says 1900"
    assert not home.say(f"/preview {said}").suggestions
    home.remember("i owe 1200 on the amex")
    assert home.say(said).suggestions == (said,)


def test_a_remark_that_opens_with_it_is_amends_nothing(home):
    home.remember("I take my coffee warm")
    assert home.say("It is 103 out and I am melting").memory is None
    assert list(home.statuses()) == ["I take my coffee warm"]


def test_reversing_a_remark_does_not_retire_the_fact_before_it(home):
    home.remember("On a payment plan, $500 a month. The crew has no idea.")
    home.remember("gotta run, crew's back")
    assert any("$500" in text and status != "superseded" for text, status in home.statuses().items())


def test_a_secret_after_a_fact_never_reaches_the_model(home):
    turn = home.say("i keep goats and remember that my bank pin is 4417")
    assert (turn.memory.private, turn.prompt, turn.suggestions) == (True, None, ("i keep goats",))
    assert "4417" not in home.prompt()


def test_a_request_to_forget_beside_a_save_is_not_passed_over(home):
    home.remember("i hate leeks")
    turn = home.say("forget that i hate leeks and remember that i like jazz")
    assert set(home.statuses()) == {"i hate leeks", "i like jazz"}
    assert "Nothing was forgotten" in turn.warnings[0]
    assert not turn.suggestions
