import pytest

from tests.household import record
from tinytalk.chat.turn import take_turn


@pytest.mark.parametrize(
    ("first", "second", "outcome", "statuses"),
    [
        ("I live in Lisbon.", "I moved to Porto.", "replaced", "superseded current"),
        ("my boat is named Petrel.", "the name of my boat is Skua", "replaced", "superseded current"),
        ("my dog is called Biscuit.", "my sister's dog is called Pepper.", "saved", "current current"),
        ("I am allergic to peanuts.", "I am allergic to shellfish.", "saved", "current current"),
        ("I live in Lisbon.", "I would love to live in Porto.", "saved", "current current"),
        ("my wifi password is Tulip99", "my wifi password is tulip99", "replaced", "superseded current"),
        ("I love olives.", "I hate olives.", "replaced", "superseded current"),
        ("I play the cello.", " i play  the Cello", "unchanged", "current"),
        ("I moved to Porto.", "I live in Porto.", "unchanged", "current"),
    ],
)
def test_what_a_second_statement_does_to_the_first(home, first, second, outcome, statuses):
    home.remember(first)
    receipt = home.remember(second)
    now = home.statuses()
    assert receipt.outcome == outcome
    assert receipt.line.startswith(f"Memory: {outcome}")
    assert " ".join(now[text] for text in (first, second) if text in now) == statuses
    assert len(home.git("log", "--oneline", "--", "memories").splitlines()) == len(now)


def test_two_facts_in_one_sentence_can_each_be_replaced_alone(home):
    assert len(home.remember("I live in Lisbon and my dentist is Dr. Okafor.").ids) == 2
    assert len(home.git("log", "--oneline", "--", "memories").splitlines()) == 1
    home.remember("I live in Porto.")
    assert "Okafor" in home.say("Who is my dentist?").reply


def test_replacing_half_of_a_hand_written_file_keeps_the_other_half(home):
    home.write("memories/me.md", "I live in Lisbon and my dentist is Dr. Okafor.")
    assert "Kept apart" in home.remember("I live in Porto.").line
    assert "Okafor" in home.say("Who is my dentist?").reply
    assert "Lisbon" not in home.prompt("Write to my dentist about where I live.")


def test_a_private_memory_has_a_neutral_name_and_subject_and_so_has_its_replacement(home):
    home.say("Remember this privately: my bike lock code is 5831.")
    assert home.remember("my bike lock code is 2264.").outcome == "replaced"
    assert {memory.private for memory in home.session.memory.scan()} == {True}
    assert "lock" not in home.git("log", "--format=%s", "--name-only")


def test_a_replacement_inherits_the_scope_and_pin_in_effect(home):
    home.write("memories/general.md", "My editor is Kate.")
    home.write("memories/atlas.md", "My editor is Vim.", scope="project:atlas", pinned="true")
    home.say("/project Atlas")
    [memory_id] = home.remember("my editor is Helix.").ids
    new = home.session.vault.scan().memories[memory_id]
    assert (str(new.scope), new.pinned, new.supersedes) == ("project:atlas", True, ("atlas",))


def test_a_value_that_expires_overrides_the_lasting_one_and_supersedes_nothing(home):
    home.remember("I live in Lisbon.")
    [stay] = home.say("Remember this until next Friday: I live in Rome.").memory.ids
    assert set(home.statuses().values()) == {"current"}
    assert home.say("Where do I live?").reply.startswith("Rome")
    home.write(f"memories/{stay}.md", "I live in Rome.", expires="2020-01-01")
    assert home.say("Where do I live?").reply.startswith("Lisbon")
    assert "Rome" not in home.prompt("Where should I go for a walk near home?")


def test_a_guess_never_replaces_or_outranks_what_was_said(home):
    home.remember("I live in Lisbon.")
    assert "overrides it" in home.say("/remember --source inferred I live in Oslo.").memory.line
    assert record(home.say("/preview Is Oslo where I live?"), "Oslo").reason == "overridden"


def test_saving_for_another_owner_reveals_and_replaces_nothing(home):
    home.write("memories/bo.md", "I live in Oslo.", owner="bo")
    turn = home.say("/remember --owner bo I live in Rome.")
    assert turn.memory.outcome == "saved"
    assert "Oslo" not in repr(turn)
    assert "Rome" not in home.prompt("Where do I live, Rome or not?").replace("Rome or not", "")


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("Remember this for this project: use tabs.", "/project"),
        ("Remember this until 1/2/2031: the lift is broken.", "month first"),
        ("Remember this until 2001-01-01: the lift is broken.", "already passed"),
        ("Please don't do that again.", "What should I avoid"),
        ("Remember this:", "What should I remember"),
        ("Remember this: a\n<<<<<<< x\nb\n>>>>>>> y", "merge markers"),
        pytest.param("Remember this: " + "a b " * 250_000, "200,000", id="huge"),
    ],
)
def test_a_save_that_cannot_be_made_says_why_and_writes_no_memory(home, message, cause):
    receipt = home.say(message).memory
    assert receipt.outcome == "not_saved"
    assert cause in receipt.line
    assert home.statuses() == {}


@pytest.fixture
def unsettled(home):
    home.write("memories/a.md", "My car is a Volvo.", created="2026-01-01")
    home.write("memories/b.md", "My car is a Saab.", created="2026-02-01")
    assert "not settled" in home.say("What is my car?").reply
    return home


@pytest.mark.parametrize(
    ("side", "statuses"), [("new", "superseded current"), ("old", "current superseded"), ("both", "current current")]
)
def test_settling_a_conflict_and_undoing_it(unsettled, side, statuses):
    unsettled.say(f"/settle {side}")
    assert " ".join(unsettled.statuses().values()) == statuses
    assert unsettled.session.memory.faults() == []
    unsettled.say("/undo")
    assert set(unsettled.statuses().values()) == {"conflict"}


def test_a_loop_of_replacements_can_be_settled(home):
    home.write("memories/a.md", "Bins on Monday.", supersedes="b", created="2026-01-01")
    home.write("memories/b.md", "Bins on Friday.", supersedes="a", created="2026-02-01")
    home.say("/settle old a")
    assert list(home.statuses().values()) == ["current", "superseded"]


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("/settle new", {"I live in Lisbon.": "superseded", "I live in Porto.": "current"}),
        ("/settle old", {"I live in Lisbon.": "current"}),
        (
            "Remember this: I live in Faro.",
            {"I live in Lisbon.": "superseded", "I live in Porto.": "superseded", "I live in Faro.": "current"},
        ),
    ],
)
def test_an_unfinished_update_waits_for_the_person(home, answer, left):
    home.write("memories/old.md", "I live in Lisbon.")
    home.write("memories/new.md", "I live in Porto.", status="pending", supersedes="old")
    reply = home.say("Where do I live?").reply
    assert reply.startswith("Lisbon")
    assert "unfinished" in reply
    assert "unfinished, so any older value still holds:\n- (unfinished) I live in Porto." in home.prompt()
    home.say(answer)
    assert home.statuses() == left


@pytest.mark.parametrize("commit", ["auto", "manual"])
def test_undo_goes_back_one_change_at_a_time(home, commit):
    home.write("vault.toml", f'format = 1\ncommit = "{commit}"\n')
    states = []
    for message in (
        "Remember this: I live in Lisbon.",
        "Remember this: I live in Porto.",
        "/pin Porto",
        "/forget Porto",
    ):
        states.append(home.session.memory.scan())
        assert home.say(message).memory.outcome != "not_saved"
    for state in reversed(states):
        home.say("/undo")
        assert home.session.memory.scan() == state
    assert home.say("/undo").answered_by == "refused"


def test_undo_takes_back_a_hand_edit_and_passes_over_other_owners(home):
    home.write("memories/gym.md", "My locker number is 114.")
    home.say("/memory")
    home.write("memories/gym.md", "My locker number is 271.")
    gift = home.write("memories/gift.md", "The present is a telescope.", owner="bo")
    take_turn(home.restart(user="bo"), "Remember this: I keep bees.")
    turn = take_turn(home.restart(), "/undo")
    assert home.statuses() == {"My locker number is 114.": "current"}
    assert gift.exists()
    assert "telescope" not in repr(turn)
    assert len(home.restart(user="bo").memory.scan()) == 2


def test_forgetting_says_that_git_still_has_it_and_brings_no_old_value_back(home):
    home.remember("I live in Lisbon.")
    home.remember("I live in Porto.")
    assert "Git still has it" in home.say("Forget that I live in Porto").memory.line
    assert home.statuses() == {"I live in Lisbon.": "superseded"}
    assert "forgotten" in home.say("/history Porto").reply


def test_words_that_match_two_memories_forget_neither(home):
    home.remember("the garden faces north.")
    home.remember("the garden has a pear tree.")
    assert "2 memories match" in home.say("/forget garden").reply
    assert len(home.statuses()) == 2
