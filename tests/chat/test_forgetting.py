import pytest

from tests.household import Saying
from tinytalk import open_vault
from tinytalk.language.intents.forget_requests import read_forget
from tinytalk.language.sameness import gist


@pytest.fixture
def talk(home, small_model):
    home.restart(Saying(small_model, "I see."))
    return home


def holding(home, *texts):
    for name, text in enumerate(texts):
        home.write(f"memories/m{name}.md", text)


@pytest.mark.parametrize(
    ("memory", "message"),
    [
        ("I keep goats.", "Forget that I keep goats"),
        ("I'm allergic to latex", "Could you please forget that I am allergic to latex?"),
        ("I like fish and chips", "erase the fact that I really like fish and chips"),
        ("My optician is Dr. Roe.", "remove my optician from your memory"),
        ("The freezer is at -18", "forget that the freezer is at -18"),
        ("I keep goats in the orchard.", "/forget goats"),
        ("I keep goats in the orchard.", "/forget m0"),
    ],
)
def test_an_exact_match_is_deleted_at_once(talk, memory, message):
    holding(talk, memory)
    assert talk.say(message).memory.outcome == "forgotten"
    assert talk.statuses() == {}


@pytest.mark.parametrize(
    ("memory", "message"),
    [
        ("My son is afraid of wasps.", "Forget that I am afraid of wasps"),
        ("I am allergic to latex.", "Forget that I'm not allergic to latex"),
        ("I am allergic to latex.", "/forget I am not allergic to latex"),
        ("The freezer is at -18", "forget that the freezer is at 18"),
        ("The freezer is at -18", "/forget 18"),
        ("I like jazz clubs.", "/forget I like jazz"),
        ("My dog walker is Ann.", "remove my dog from your memory"),
        ("My dentist is Dr. Roe and I take warfarin.", "forget my dentist"),
        ("I hate celery", "forget the thing about celery"),
        ("no tengo cabras", "Olvida que tengo cabras"),
    ],
)
def test_anything_less_is_shown_and_deleted_only_after_a_yes(talk, memory, message):
    holding(talk, memory)
    asked = talk.say(message).memory
    assert (asked.outcome, memory in asked.line, list(talk.statuses())) == ("not_saved", True, [memory])
    assert talk.say("Yes, please").memory.outcome == "forgotten"
    assert talk.statuses() == {}


@pytest.mark.parametrize("between", ["no", "What is a haiku?"])
def test_only_the_next_message_can_say_yes(talk, between):
    holding(talk, "I hate celery")
    for message in ("forget the thing about celery", between, "yes"):
        talk.say(message)
    assert len(talk.statuses()) == 1


def test_a_yes_does_not_reach_a_memory_that_has_changed_since_it_was_shown(talk):
    holding(talk, "I hate celery")
    talk.say("forget the thing about celery")
    holding(talk, "I am allergic to celery")
    assert talk.say("yes").answered_by == "refused"
    assert len(talk.statuses()) == 1


def test_a_yes_after_a_reply_is_for_the_model(talk):
    holding(talk, "I am vegan.")
    turn = talk.say("Forget that I am vegan. Which cheese melts best?")
    assert (turn.answered_by, turn.suggestions, "/forget m0" in turn.memory.line) == ("model", (), True)
    assert talk.say("yes").answered_by == "model"
    assert len(talk.statuses()) == 1


def test_everything_about_someone_leaves_those_who_share_a_word_to_be_chosen(talk):
    holding(talk, "My aunt is 78.", "My aunt keeps hens.", "My friend's aunt is ill.", "I owe my aunt a letter.")
    turn = talk.say("forget everything about my aunt")
    assert sorted(turn.memory.ids) == ["m0", "m1"]
    talk.say(str(list(turn.memory.asks_about).index("m3") + 1))
    assert list(talk.statuses()) == ["My friend's aunt is ill."]


@pytest.mark.parametrize(
    "message",
    [
        "forget that my uncle has gout",
        "From now on, forget that my uncle has gout",
        "Thanks. Please forget that my uncle has gout. What is a sonnet?",
        "Remember that I like jazz. Forget that my uncle has gout.",
        "Remember that I like jazz and forget that my uncle has gout",
        "Oublie que mon oncle a la goutte",
    ],
)
def test_a_request_to_forget_saves_and_offers_nothing_that_it_names(home, small_model, message):
    home.restart(Saying(small_model, "I will remember that."), auto_save=True)
    turn = home.say(message)
    assert "othing was forgotten" in f"{turn.memory.line} {turn.warnings}"
    assert "gout" not in f"{home.statuses()} {turn.suggestions} {home.say('/inbox').reply}"


@pytest.mark.parametrize("opening", ["/new", "/new --unsaved"])
@pytest.mark.parametrize("message", ["Forget that I have asthma", "/forget asthma", "Forget that I have asthma. Why?"])
def test_a_request_to_forget_withdraws_the_offer(talk, opening, message):
    talk.say(opening)
    assert talk.say("I was diagnosed with asthma last year.").suggestions
    assert "withdrawn" in talk.say(message).memory.line
    assert talk.say("/keep").answered_by == "refused"
    assert talk.say("/inbox").reply == "No offer is waiting."


def test_an_offer_about_someone_else_stays(talk):
    talk.say("My brother is allergic to latex.")
    talk.say("Forget that I am allergic to latex")
    assert "My brother" in talk.say("/inbox").reply


@pytest.mark.parametrize("commit", ["auto", "manual"])
def test_scratch_that_takes_back_only_this_conversations_save(talk, commit):
    talk.write("vault.toml", f'format = 1\ncommit = "{commit}"\n')
    talk.remember("I live in Ghent.")
    talk.remember("I live in Turin.")
    holding(talk, "The stopcock is under the stairs.")
    talk.say("/memory")
    assert talk.say("scratch that").memory.outcome == "replaced"
    talk.say("scratch that")
    assert talk.statuses() == {"I live in Ghent.": "current", "The stopcock is under the stairs.": "current"}


def test_scratch_that_spares_what_another_copy_saved_since(talk):
    talk.remember("I play the oboe.")
    with open_vault(talk.root, user="sam") as other:
        other.remember("I am allergic to latex.")
    talk.say("don't save that")
    assert list(talk.statuses()) == ["I am allergic to latex."]


def test_scratch_that_asks_before_deleting_what_was_already_saved(talk):
    holding(talk, "I play the oboe.")
    assert talk.remember("I play the oboe").outcome == "unchanged"
    assert talk.say("scratch that").memory.asks_about == {"m0": "I play the oboe."}
    assert len(talk.statuses()) == 1


def test_scratch_that_after_a_reply_is_about_the_reply(talk):
    talk.remember("I play the oboe.")
    talk.say("Write a limerick.")
    talk.say("scratch that")
    assert len(talk.statuses()) == 1


@pytest.mark.parametrize("commit", ["auto", "manual"])
def test_one_keep_is_one_undo(talk, commit):
    talk.write("vault.toml", f'format = 1\ncommit = "{commit}"\n')
    talk.remember("I play the oboe.")
    for message in ("I live in Ghent.", "I live in Turin.", "I keep two goats.", "/inbox", "/keep"):
        talk.say(message)
    assert len(talk.statuses()) == 4
    talk.say("/undo")
    assert list(talk.statuses()) == ["I play the oboe."]
    talk.say("/undo")
    assert talk.statuses() == {}


@pytest.mark.parametrize(
    ("said", "repair", "amended"),
    [
        ("the freezer is set to 20", "sorry, -20", "the freezer is set to -20"),
        ("the freezer is set to -20", "sorry, 18 not -20", "the freezer is set to 18"),
        ("my niece is 9", "oops, my niece is 10", "my niece is 10"),
        ("I like coffee", "oh I like tea", None),
        ("I like coffee", "actually I don't like tea", None),
        ("my niece is 9", "sorry, my nephew is 9", None),
        ("my niece is 9", "no, not 10", None),
        ("my niece is 9", "actually he is 12", None),
        ("My neighbour is called Martin", "Oh Jesus", None),
    ],
)
def test_a_correction_changes_one_word_or_nothing(talk, said, repair, amended):
    talk.remember(said)
    talk.say(repair)
    assert [text for text, status in talk.statuses().items() if status == "current"] == [amended or said]


@pytest.mark.parametrize(("one", "other"), [("20 C", "-20 C"), ("20 C", "- 20 C"), ("5 ml", ".5 ml"), ("O", "O-")])
def test_a_sign_is_a_difference(one, other):
    assert gist(f"The label says {one}.") != gist(f"The label says {other}.")


def traces(home):
    return b"".join(content for path, content in home.files().items() if "traces/" in path).decode().lower()


@pytest.mark.parametrize("how", ["in words", "private", "by hand", "by hand while closed", "from python"])
def test_traces_lose_a_forgotten_memory_and_keep_the_other_turns(home, small_model, how):
    model = Saying(small_model, "Mind your warfarin.")
    home.restart(model)
    [name] = home.say("/remember --pin I take warfarin").memory.ids
    home.say("Marker Q1Z.")
    model.reply = "I see."
    home.say("Marker Q2Z.")
    assert "warfarin" in traces(home)
    if how == "private":
        home.say(f"/scope {name} private")
        [name] = (memory.id for memory in home.session.memory.scan())
    if how in ("by hand while closed", "from python"):
        home.close()
    if how.startswith("by hand"):
        (home.root / f"memories/{name}.md").unlink()
        home.say("/memory")
        home.close() if how.endswith("closed") else None
    elif how == "from python":
        with open_vault(home.root, user="sam") as vault:
            vault.forget(name)
    else:
        home.say("Forget that I take warfarin")
    assert "warfarin" not in traces(home)
    assert "marker q2z" in traces(home)
    home.say("/resume")
    assert "warfarin" not in home.prompt()


def test_a_request_after_an_outburst_reaches_the_inbox_and_the_traces(talk):
    assert talk.say("My cousin Wilma lives in Ghent.").suggestions
    talk.say("argh forget what i said about wilma")
    assert not talk.session.memory.inbox.waiting()
    assert "ghent" not in traces(talk)


@pytest.mark.parametrize("message", ["I always forget that I keep goats", "never forget that I keep goats"])
def test_a_subject_or_a_denial_before_forget_makes_it_no_request(message):
    assert read_forget(message) is None


@pytest.mark.parametrize("answer", ["yes", "yup", "Yes, cancel it, thanks."])
def test_a_plain_yes_answers_the_question_after_a_loose_cancel(talk, answer):
    talk.remember("Ida's recital at the library is next Friday")
    assert talk.say("cancel the library").memory.asks_about
    assert talk.say(answer).memory.outcome == "forgotten"


def test_taking_back_among_other_words_asks(talk):
    talk.remember("I keep goats")
    assert talk.say("hm nvm scratch that haha").memory.asks_about
    assert talk.statuses()
    talk.say("yup")
    assert not talk.statuses()


def test_a_reply_that_repeats_a_forgotten_linked_memory_stays_out_when_resumed(home, small_model, tmp_path_factory):
    home.restart(Saying(small_model, "Mind your warfarin."))
    (target := tmp_path_factory.mktemp("elsewhere") / "pills.md").write_text("---\npinned: true\n---\nI take warfarin")
    (home.root / "memories").mkdir(exist_ok=True)
    (home.root / "memories/pills.md").symlink_to(target)
    assert "warfarin" in home.say("Marker Q1Z.").prompt
    home.say("/forget pills")
    home.restart()
    home.say("/resume")
    assert "warfarin" not in home.prompt() + traces(home)
