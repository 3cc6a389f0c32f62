import pytest

from tests.household import Saying
from tinytalk.chat.turn import take_turn


@pytest.fixture
def talk(home, small_model):
    def restart(**settings):
        home.restart(Saying(small_model, "I see."), **settings)

    restart()
    home.again = restart
    return home


def test_an_offer_waits_across_restarts_and_reaches_no_prompt(talk):
    assert talk.say("my new manager is called Ottoline").suggestions == ("my new manager is called Ottoline",)
    talk.say("thanks")
    talk.again()
    assert "Ottoline" not in talk.prompt("Write to my manager.")
    assert "1. my new manager is called Ottoline" in talk.say("/inbox").reply
    assert talk.say("/keep 1").memory.outcome == "saved"
    assert talk.say("/inbox").reply == "No offer is waiting."
    assert list(talk.root.glob("inbox/*.md")) == []


def test_offers_stay_out_of_git_and_out_of_another_owners_inbox(talk):
    talk.say("I keep two goats behind the house.")
    assert "inbox" not in talk.git("status", "--porcelain", "--untracked-files=all")
    talk.again(user="bo")
    assert talk.say("/inbox").reply == "No offer is waiting."


def test_a_folder_of_the_persons_own_called_inbox_is_left_alone(talk):
    talk.write("inbox/idea.md", "A note of my own.")
    talk.say("I keep two goats behind the house.")
    assert "inbox/idea.md" in talk.git("status", "--porcelain", "--untracked-files=all")
    assert "note of my own" not in talk.say("/inbox").reply


def test_several_are_kept_reworded_or_dismissed_by_number(talk):
    for message in ("I keep two goats.", "My brother lives in Tromsø.", "I am allergic to latex."):
        talk.say(message)
    talk.say("/inbox")
    talk.say("/keep 1: I keep three goats.")
    talk.say("/dismiss 2")
    talk.say("/keep 3")
    assert sorted(talk.statuses()) == ["I am allergic to latex.", "I keep three goats."]
    assert talk.say("/keep 2").answered_by == "refused"


def test_a_dismissal_outlives_the_cache_and_leaves_no_words(talk):
    talk.say("My brother lives in Tromsø.")
    talk.say("/dismiss")
    assert not any(b"Troms" in content for path, content in talk.files().items() if path.startswith("inbox"))
    assert not (talk.root / ".tinytalk/dismissed").exists()
    talk.again()
    assert talk.say("My brother lives in Tromsø.").suggestions == ()


def test_a_dismissal_that_an_earlier_release_kept_in_the_cache_still_holds(talk):
    talk.say("My brother lives in Tromsø.")
    talk.say("/dismiss")
    (talk.root / "inbox/dismissed").rename(talk.root / ".tinytalk/dismissed")
    talk.again()
    assert talk.say("My brother lives in Tromsø.").suggestions == ()


def test_a_dismissal_that_cannot_be_written_is_refused(talk):
    talk.say("My brother lives in Tromsø.")
    (talk.root / "inbox/dismissed").mkdir()
    turn = talk.say("/dismiss")
    assert (turn.answered_by, "Cannot write" in turn.reply) == ("refused", True)
    assert "Tromsø" in talk.say("/inbox").reply


def test_an_old_offer_does_not_replace_what_was_saved_since(talk):
    talk.say("I live in Ghent.")
    talk.remember("I live in Turin.")
    talk.say("/inbox")
    assert talk.say("/keep").memory.outcome == "conflict"


def test_a_later_offer_replaces_an_earlier_one_when_both_are_kept(talk):
    talk.say("I live in Ghent.")
    talk.say("I live in Turin.")
    talk.say("/inbox")
    talk.say("/keep")
    assert talk.statuses() == {"I live in Ghent.": "superseded", "I live in Turin.": "current"}


def test_an_unsaved_conversation_leaves_no_offer_on_disk(talk):
    talk.say("/new --unsaved")
    assert talk.say("I keep two goats.").suggestions
    assert not (talk.root / "inbox").exists()


@pytest.mark.parametrize("auto_save", [False, True])
def test_a_secret_is_neither_offered_nor_saved_unasked(talk, auto_save):
    talk.again(auto_save=auto_save)
    turn = talk.say("I keep two goats, and my NAS password is Fig-Tuba-19")
    assert not any("Tuba" in text for text in (*turn.suggestions, *talk.statuses()))
    assert list(talk.root.glob("inbox/*.md")) == []


def test_the_first_offer_asks_once_whether_to_save_unasked(talk):
    assert "/autosave" in talk.say("I keep two goats.").notices[-1]
    assert not any("/autosave" in notice for notice in talk.say("I am allergic to latex.").notices)
    talk.say("/autosave on")
    talk.again()
    assert take_turn(talk.session, "My brother lives in Tromsø.").memory.outcome == "saved"


@pytest.mark.parametrize(
    ("said", "repair", "amended"),
    [
        ("ida has ballet on mondays at 4:30", "no wait, it's Thursday", "4:30"),
        ("my car is a red golf", "no wait its blue", "my car is a blue golf"),
        ("my gp is dr. lal", "no wait its dr. lall", "my gp is dr. lall"),
        ("my shoe size is 43", "sorry, 44", "my shoe size is 44"),
        ("I drink oolong every morning", "sorry, sencha not oolong", "I drink sencha every morning"),
        ("My neighbour is called Martin", "oops, I meant Marcus", "My neighbour is called Marcus"),
    ],
)
def test_a_correction_amends_what_was_just_saved(talk, said, repair, amended):
    talk.remember(said)
    assert talk.say(repair).memory.outcome == "replaced"
    [current] = [text for text, status in talk.statuses().items() if status == "current"]
    assert amended in current
    assert current != said


def test_a_correction_amends_what_was_just_offered(talk):
    talk.say("my daughter is 9")
    assert talk.say("no wait, 10").suggestions == ("my daughter is 10",)
    assert "1 offer is waiting:\n1. my daughter is 10" in talk.say("/inbox").reply


def test_a_save_can_be_taken_back_in_plain_words(talk):
    talk.remember("I hate olives")
    assert talk.say("please dont save that").memory.outcome == "forgotten"
    assert talk.statuses() == {}


def test_everything_about_someone_can_be_forgotten_at_once(talk):
    for name, text in enumerate(("My mum is 78.", "My mum keeps hens.", "My dad is 80.")):
        talk.write(f"memories/{name}.md", text)
    assert talk.say("forget everything about my mum").memory.outcome == "forgotten"
    assert list(talk.statuses()) == ["My dad is 80."]


def test_a_change_to_the_reply_amends_no_memory(talk):
    talk.remember("my daughter is 9")
    assert talk.say("no wait, make it 3 lines").answered_by == "model"
    assert talk.statuses() == {"my daughter is 9": "current"}


@pytest.mark.parametrize(
    ("message", "outcome"),
    [
        ("remember pickle died", "saved"),
        ("Merk dir bitte: Ich trinke keinen Tee.", "saved"),
        ("Recuerda que soy alérgica al marisco", "saved"),
        ("Запомни, что я живу в Туле", "saved"),
        ("请记住我不吃花生", "saved"),
        ("take my dentist out of your memory", "forgotten"),
        ("remove my plumber from your memory", "not_saved"),
        ("forget that I own a yacht", "not_saved"),
        ("wipe what i told you about my dentist", "forgotten"),
        ("olvida que tengo un yate", "not_saved"),
        ("update that", "not_saved"),
    ],
)
def test_no_request_is_passed_over_in_silence(talk, message, outcome):
    talk.write("memories/a.md", "My dentist is Dr. Amari.")
    assert talk.say(message).memory.outcome == outcome
