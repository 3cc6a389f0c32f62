import shutil
from datetime import date, datetime

import pytest

from tinytalk.domain.memory import PRIVATE, Draft, Scope, Source, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.transcript import ACKNOWLEDGEMENT, Transcript, Utterance
from tinytalk.language.intents.search_query import read_query
from tinytalk.memory.opening import open_vault
from tinytalk.models.embedders import load_encoder, load_static
from tinytalk.retrieve.conversations.search import ConversationSearch
from tinytalk.vault.files.transcripts import Transcripts
from tinytalk.vault.history.departed import Departed


class Chats:
    def __init__(self, root):
        self.vault = open_vault(root, "sam")
        self.archive = ConversationSearch(self.vault.cache, Departed(self.vault))

    def write(self, name, *lines, owner="sam", day="2024-03-14", **marks):
        time = datetime.fromisoformat(day).astimezone()
        said = [line.split(": ", 1) for line in lines]
        messages = (Utterance(id=f"{name}{n}", speaker=s, time=time, text=t, **marks) for n, (s, t) in enumerate(said))
        self.vault.transcripts.write(Transcript(id=name, owner=owner, title=name, messages=tuple(messages)))

    def remember(self, text, **fields):
        return self.vault.apply("Remember", add=[Draft(text=text, owner="sam", **fields)]).ids

    def search(self, text, user="sam", project=None, static=True, **options):
        audience, embedder = Audience(user, project), load_static() if static else None
        return self.archive.search(self.vault.transcripts, self.vault.scan(), audience, text, embedder, **options)

    def ids(self, text, **options):
        return [verdict.memory.id for verdict in self.search(text, **options).verdicts]


@pytest.fixture
def chats(tmp_path):
    made = Chats(tmp_path / "vault")
    made.write("x", "sam: The gutter is blocked again.", "assistant: Clear the leaves before the rain.")
    return made


@pytest.fixture(params=["first step", "second step"])
def step(request):
    return {"encoder": load_encoder()} if request.param == "second step" else {}


def test_a_result_carries_its_speaker_time_and_conversation(chats, step):
    memory = chats.search("blocked gutters", **step).verdicts[0].memory
    assert (memory.id, memory.path, memory.origin) == ("x0", "conversations/x.md", "sam")
    assert (memory.source, memory.created.date()) == (Source.CONVERSATION, date(2024, 3, 14))


@pytest.mark.parametrize("text", ["Who invented the saxophone?", "", "the of and", "zzqx 99871"])
def test_something_never_said_finds_nothing(chats, step, text):
    assert chats.ids(text, **step) == []


def test_an_empty_archive_finds_nothing(tmp_path):
    assert Chats(tmp_path / "empty").ids("gutter in March") == []


def test_the_answer_is_found_by_the_question_before_it(chats, step):
    chats.write("a", "Piet: What did you name the boat?", "Odile: Kittiwake!", "Piet: Lovely.")
    assert "a1" in chats.ids("What did Odile name her boat?", **step)[:2]


def test_a_named_speaker_and_a_date_choose_between_like_messages(chats, step):
    chats.write("a", "Piet: I baked rye bread.", "Odile: I baked oat bread.", day="2024-01-05")
    chats.write("b", "Piet: I baked corn bread.", "Odile: I baked soda bread.", day="2024-06-20")
    assert chats.ids("What bread did Piet bake in January?", **step)[0] == "a0"
    assert chats.ids("What bread did Odile bake on 20 June 2024?", **step)[0] == "b1"
    assert sorted(chats.ids("2024-01-05", **step)) == ["a0", "a1"]


def test_a_like_word_matches_and_without_the_embedder_a_warning_says_that_it_cannot(chats):
    chats.write("a", "sam: Our puppy chewed a slipper.")
    assert chats.ids("puppies dog")[:1] == ["a0"]
    assert "exact words only" in chats.search("puppy", static=False).warnings[0]


def test_a_long_message_is_sent_as_the_passage_that_applies(chats):
    filler = "Nothing much happened that day. " * 80
    chats.write("a", f"assistant: {filler}The rudder bolt is 12 mm. {filler}")
    verdict = chats.search("rudder bolt").verdicts[0]
    assert "rudder bolt is 12 mm" in verdict.text and len(verdict.text) < 710 < len(verdict.memory.text)


def test_a_huge_request_is_cut_with_a_warning(chats):
    assert "request is long" in chats.search("gutter " * 150_000).warnings[0]


def test_private_turns_and_other_owners_never_appear(chats):
    chats.write("a", "sam: The safe is behind the mirror.", private=True)
    chats.write("b", "bo: The safe is in the cellar.", owner="bo")
    assert chats.ids("safe") == []
    assert chats.ids("safe", user="bo") == ["b0"]


def test_making_a_memory_private_hides_the_turns_that_saved_or_repeat_it(chats):
    (saved,) = chats.remember("My locker code is 7731.")
    chats.write("a", "sam: Keep the locker thing in mind.", memories=(saved,))
    chats.write("b", "assistant: Try 7731 on the locker.", "sam: Thanks.")
    assert {"a0", "b0"} <= set(chats.ids("locker"))
    chats.vault.apply("Hide", edit={saved: {"scope": str(PRIVATE)}})
    assert chats.ids("locker") == chats.ids("7731") == []


def test_a_turn_that_saved_a_projects_memory_is_found_in_that_project_only(chats):
    chats.write(
        "a", "sam: Indent with tabs.", memories=chats.remember("Indent with tabs.", scope=Scope.parse("project:p"))
    )
    assert (chats.ids("tabs"), chats.ids("tabs", project="p")) == ([], ["a0"])


def test_an_old_value_never_passes_as_current(chats):
    old = chats.remember("I live in Brest.")
    new = chats.remember("I live in Ghent.", supersedes=old)
    chats.write("saved", "sam: Note where I live.", memories=old)
    chats.write("echo", "assistant: You live in Brest.")
    chats.write("older", "sam: I live in Turin.")
    gone = chats.remember("I live for jazz.")
    chats.vault.apply("Forget", delete=gone)
    chats.write("forgotten", "sam: I live for jazz.", memories=gone)
    chats.write("new", "sam: I left Brest and live in Ghent.", memories=new)
    statuses = {verdict.memory.id: verdict.memory.status for verdict in chats.search("live").verdicts}
    assert statuses.pop("new0") is Status.CURRENT
    assert statuses == dict.fromkeys(["saved0", "echo0", "older0"], Status.SUPERSEDED)


def test_only_changed_conversations_are_read_again(chats, monkeypatch):
    chats.write("a", "sam: The mast is spruce.")
    assert chats.ids("spruce") == ["a0"]
    read, original = [], Transcripts.read
    monkeypatch.setattr(Transcripts, "read", lambda self, name: read.append(name) or original(self, name))
    chats.write("a", "sam: The mast is aluminium.")
    shutil.rmtree(chats.vault.cache)
    assert (chats.ids("aluminium"), read) == (["a0"], ["a"])
    chats.vault.transcripts.file("a").unlink()
    assert chats.ids("aluminium") == []


def test_a_broken_transcript_is_a_warning_for_its_owner_until_it_is_mended(chats):
    file = chats.vault.transcripts.file("broken")
    file.write_text("---\nowner: sam\ntitle: [\n---\n")
    for _ in range(2):
        found = chats.search("gutter")
        assert found.verdicts and "conversations/broken.md" in found.warnings[0]
    assert chats.search("gutter", user="bo").warnings == ()
    file.unlink()
    assert chats.search("gutter").warnings == ()


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("boats on March 5th, 2024", [("2024-03-05", "2024-03-05")]),
        ("boats on the 5th of Mar 2024", [("2024-03-05", "2024-03-05")]),
        ("boats in May", [("2024-05-01", "2024-05-31")]),
        ("boats between 2 June and 9 June 2024", [("2024-06-02", "2024-06-09")]),
        ("boats 03/04/2024", [("2024-04-03", "2024-04-03"), ("2024-03-04", "2024-03-04")]),
        ("boats in 2024", [("2024-01-01", "2024-12-31")]),
        ("boats yesterday", [("2024-12-19", "2024-12-19")]),
        ("boats may sink", []),
        ("boats of 1974", []),
        ("boats on 31 February 2024", []),
    ],
)
def test_dates_in_a_request_become_periods(text, periods):
    query = read_query(text, [], "sam", (date(2024, 1, 1), date(2024, 12, 20)), date(2024, 12, 20))
    assert [(str(first), str(last)) for first, last in query.periods] == periods
    assert (list(query.words) == ["boat"]) is bool(periods)


@pytest.mark.parametrize(
    ("text", "speakers"),
    [("Odile's boat", ("odile marsh",)), ("what I said on boats", ("sam",)), ("boats you suggested", ("assistant",))],
)
def test_a_request_may_name_a_speaker(text, speakers):
    assert read_query(text, ["odile marsh", "sam"], "sam", (date.min, date.min), date.max).speakers == speakers


def test_a_word_finds_its_messages_and_their_replies_but_no_bystander_or_acknowledgement(chats, step):
    chats.write(
        "d",
        "sam: Remember this: my favourite dessert is flan.",
        f"assistant: {ACKNOWLEDGEMENT}",
        "sam: The car needs new tyres.",
        "assistant: Book the garage.",
        "sam: Suggest a dessert.",
        "assistant: Try the one with mascarpone.",
        "sam: The printer is jammed.",
    )
    assert sorted(chats.ids("dessert", **step)) == ["d0", "d4", "d5"]
    assert "d1" not in chats.ids("What did I say about my favourite dessert?", **step)


def forget(vault, name, file):
    vault.apply("Forget", delete=[name])


def forget_without_commits(vault, name, file):
    manifest = vault.root / "vault.toml"
    manifest.write_text('owner = "sam"\ncommit = "manual"\n')
    vault.scan()
    assert vault.manual
    vault.apply("Forget", delete=[name])


def spoil(old, new):
    return lambda vault, name, file: file.write_bytes(file.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    "mishap",
    [
        forget,
        forget_without_commits,
        lambda vault, name, file: file.unlink(),
        spoil(b"scope: private", b"scope: privat"),
        spoil(b"scope: private", b"scpoe: private"),
        spoil(b"scope: private", b"scope: [private"),
        spoil(b"\n---\n", b"\n"),
        spoil(b"status", b"\xe9tat"),
    ],
)
def test_the_turns_about_a_private_memory_stay_hidden_when_it_is_gone_or_unreadable(chats, mishap):
    (name,) = chats.remember("My diagnosis is lupus.")
    chats.write("saved", "sam: Note what the clinic found.", memories=(name,))
    chats.write("echo", "sam: Can I sunbathe with lupus?", "assistant: Ask the clinic first.")
    chats.vault.transcripts.retitle("echo", "Can I sunbathe with lupus?")
    assert {"saved0", "echo0"} <= set(chats.ids("clinic") + chats.ids("lupus"))
    chats.vault.apply("Hide", edit={name: {"scope": "private"}})
    mishap(chats.vault, name, chats.vault.root / "memories" / f"{name}.md")
    for archive in (chats.archive, ConversationSearch(chats.vault.cache, Departed(chats.vault))):
        chats.archive = archive
        assert chats.ids("lupus") == []
        (other,) = chats.search("clinic").verdicts
        assert (other.memory.id, other.detail) == ("echo1", "in a saved conversation")


def test_a_turn_about_a_missing_memory_is_hidden_unless_git_shows_that_it_was_not_private(chats):
    chats.write("saved", "sam: Note what the clinic found.", memories=("never-committed",))
    assert chats.ids("clinic") == []
