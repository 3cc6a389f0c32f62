import json
import subprocess
import zipfile
from datetime import UTC, datetime

import pytest

from tests.household import suggest
from tinytalk.domain.memory import Source, Status
from tinytalk.errors import TinyTalkError
from tinytalk.ingest.chats.chats import import_chats
from tinytalk.memory.opening import open_vault

NOON = datetime(2024, 3, 14, 12, tzinfo=UTC)


def chatgpt(*said, name="c1"):
    mapping, parent = {"root": {"message": None, "parent": None}}, "root"
    for number, (role, part, *extra) in enumerate(said):
        message = {"id": f"m{number}", "author": {"role": role}, "create_time": NOON.timestamp() + number + 0.5}
        message |= {"content": {"content_type": "text", "parts": [part]}} | dict(*extra)
        mapping[f"m{number}"], parent = {"message": message, "parent": parent}, f"m{number}"
    return {"id": name, "title": "Boats", "create_time": NOON.timestamp(), "mapping": mapping, "current_node": parent}


def line(name, text, **fields):
    message = {"conversation": "a", "id": name, "speaker": "Odile", "time": "2024-03-14T12:00:00Z", "text": text}
    return json.dumps(message | fields) + "\n"


def save(tmp_path, content, name="conversations.json"):
    file = tmp_path / name
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    file.write_bytes(text.encode() if isinstance(text, str) else text)
    return file


def zipped(tmp_path, members):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return tmp_path / "export.zip"


def saved(vault):
    return sorted((vault.transcripts.read(name) for name in vault.transcripts.stamps()), key=lambda c: c.origin)


def spoken(vault):
    return [[(m.speaker, m.text) for m in conversation.messages] for conversation in saved(vault)]


@pytest.mark.parametrize("shape", ["list", "single", "bom", "zip", "folder"])
def test_a_chatgpt_export_keeps_the_visible_branch_and_reports_the_rest(vault, tmp_path, shape):
    chat = chatgpt(
        ("system", ""),
        ("user", "What is a yawl?"),
        ("assistant", "search()", {"recipient": "browser"}),
        ("user", {"content_type": "image_asset_pointer"}),
        ("assistant", "A boat.\ue200cite\ue202turn0\ue201"),
    )
    chat["mapping"]["redone"] = {"parent": "m1", "message": {"author": {"role": "assistant"}}}
    listing = json.dumps([chat])
    file = {
        "list": lambda: save(tmp_path, listing),
        "single": lambda: save(tmp_path, chat),
        "bom": lambda: save(tmp_path, "\ufeff" + json.dumps([chat], indent=1).replace("\n", "\r\n")),
        "zip": lambda: zipped(tmp_path, {"x/conversations-000.json": listing, "../outside.txt": "x"}),
        "folder": lambda: save(tmp_path, listing).parent,
    }[shape]()
    report = str(import_chats(file, vault))
    assert spoken(vault) == [[("sam", "What is a yawl?"), ("assistant", "A boat.")]]
    assert (saved(vault)[0].title, saved(vault)[0].started) == ("Boats", NOON)
    assert all(reason in report for reason in ("1: tool calls", "1: hidden", "1: images", "1: earlier versions"))
    assert not list(tmp_path.parent.rglob("outside.txt"))
    assert not subprocess.check_output(["git", "status", "--porcelain"], cwd=vault.root)


def test_a_claude_export_keeps_text_and_leaves_thinking(vault, tmp_path):
    blocks = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "A boat."}]
    messages = [
        {"uuid": "u1", "sender": " Human", "text": "A yawl?", "created_at": "2024-03-14T12:00:00.000000Z"},
        {"uuid": "u2", "sender": "assistant", "text": "Hm. A boat.", "content": blocks},
    ]
    result = import_chats(save(tmp_path, [{"uuid": "c", "name": "", "chat_messages": messages}]), vault)
    assert spoken(vault) == [[("sam", "A yawl?"), ("assistant", "A boat.")]]
    assert saved(vault)[0].messages[0].time == NOON and "thinking" in str(result)


def test_a_second_import_adds_nothing_and_a_grown_conversation_only_its_new_messages(vault, tmp_path):
    opening = ("user", "One\r\n## two\0")
    import_chats(save(tmp_path, [chatgpt(opening)]), vault)
    again = import_chats(save(tmp_path, [chatgpt(opening)]), vault)
    assert (again.messages, again.unchanged, again.skipped) == (0, 1, {})
    grown = import_chats(save(tmp_path, [chatgpt(opening, ("assistant", "Three"))]), vault)
    assert (grown.messages, grown.grown) == (1, 1)
    assert [[m.id for m in c.messages] for c in saved(vault)] == [["m0", "m1"]]


def test_each_owner_gets_their_own_copy(vault, tmp_path):
    import_chats(file := save(tmp_path, [chatgpt(("user", "Hello"))]), vault)
    assert import_chats(file, open_vault(vault.root, "bo")).added == 1


def test_a_malformed_conversation_is_named_and_the_rest_go_on(vault, tmp_path):
    looped = chatgpt(("user", "Round \ud83d"), name="c2")
    looped["mapping"]["root"]["parent"] = "m0"
    result = import_chats(save(tmp_path, [{"mapping": {"a": 1}}, 7, looped]), vault)
    assert result.added == 1 and "conversation 1 was skipped" in str(result)


def test_json_lines_keep_their_ids_and_may_be_interleaved(vault, tmp_path):
    lines = line("A:1", "One") + "\n" + line(7, "Other", conversation="../b") + line("A:2", "Two", time=None)
    file = save(tmp_path, "\ufeff" + lines.replace("\n", "\r\n"), "chat.txt")
    import_chats(file, vault)
    assert [[m.id for m in c.messages] for c in saved(vault)] == [["7"], ["A:1", "A:2"]]
    assert import_chats(file, vault).messages == 0


@pytest.mark.parametrize("time", ["14 March 2024 12:00 UTC", "2024-03-14 13:00+01:00", 1710417600, 1710417600000])
def test_a_time_may_be_spelt_in_other_ways(vault, tmp_path, time):
    import_chats(save(tmp_path, line("1", "One", time=time), "a.jsonl"), vault)
    assert saved(vault)[0].messages[0].time == NOON


def test_ids_that_collide_lose_no_message(vault, tmp_path):
    first = save(tmp_path, line("1", "One") + line("1", "One") + line("1", "Two"), "a.jsonl")
    second = save(tmp_path, line("1", "Another archive"), "b.jsonl")
    assert [import_chats(file, vault).messages for file in (first, second, first, second)] == [2, 1, 0, 0]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{oops\n", "not JSON"),
        ("[1]\n", "not an object"),
        ("[" * 100_000 + "\n", "nested"),
        (line("2", None), '"text"'),
        (line("2", "x", speaker=""), '"speaker"'),
        (line("2", "x", time="03/04/2024"), "day or the month"),
        (line("2", "x", time=1e30), "not a time"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_line_is_named_by_number_and_nothing_is_imported(vault, tmp_path, bad, cause):
    with pytest.raises(TinyTalkError, match=f"line 2: .*{cause}"):
        import_chats(save(tmp_path, line("1", "One") + bad, "a.jsonl"), vault)
    assert saved(vault) == []


GOOD = json.dumps(chatgpt(("user", "Hello")))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda tmp: tmp / "missing.json", "cannot be read"),
        (lambda tmp: save(tmp, ""), "empty"),
        (lambda tmp: save(tmp, "[]"), "no conversation"),
        (lambda tmp: save(tmp, b"\xff\xd8\xff\0"), "binary"),
        (lambda tmp: save(tmp, {"chats": []}), "not an export"),
        (lambda tmp: save(tmp, f"[{GOOD}, {GOOD[:50]}"), "damaged"),
        (lambda tmp: save(tmp, "[" * 1_000_000), "levels deep"),
        (lambda tmp: save(tmp, '[{"a": [' + f'"{"x" * 1000}",' * 65_000 + "0]}]"), "limit of 64 MB"),
        (lambda tmp: save(tmp, b"PK\3\4 cut", "a.zip"), "archive is damaged"),
        (lambda tmp: zipped(tmp, {"user.json": "{}"}), "no conversations.json"),
        (lambda tmp: zipped(tmp, {"conversations.json": " " * 70_000_000}), "would unpack"),
    ],
)
def test_a_bad_export_is_named_with_its_cause_and_leaves_the_vault_as_it_was(vault, tmp_path, make, cause):
    file = make(tmp_path)
    with pytest.raises(TinyTalkError) as refusal:
        import_chats(file, vault)
    assert cause in str(refusal.value).partition(f"{file}: ")[2]
    assert saved(vault) == []


def test_suggestions_come_from_the_users_own_messages_and_a_rejected_one_stays_away(vault, tmp_path):
    said = [
        ("user", "I am allergic to walnuts."),
        ("assistant", "I live in a data centre."),
        ("user", "I live in Brest."),
    ]
    file = save(tmp_path, [chatgpt(*said)])
    import_chats(file, vault)
    result = import_chats(file, vault, suggest=suggest)
    memories = vault.scan().memories.values()
    assert sorted(m.text for m in memories) == ["I am allergic to walnuts.", "I live in Brest."]
    assert {(m.status, m.source) for m in memories} == {(Status.PROPOSED, Source.IMPORTED)}
    vault.apply("Reject", delete=result.ids[:1])
    assert import_chats(file, vault, suggest=suggest).ids == ()


def test_a_folder_of_chats_saved_one_by_one_is_imported_or_its_damaged_file_is_named(vault, tmp_path):
    folder = tmp_path / "chats"
    folder.mkdir()
    with pytest.raises(TinyTalkError, match=r"holds no \.json"):
        import_chats(folder, vault)
    save(folder, chatgpt(("user", "What is a yawl?")), "yawl.JSON")
    save(folder, line("1", "The belt is worn."), "harbour.jsonl")
    save(folder, b"\x00\x05\xff", "._yawl.JSON")
    damaged = save(folder, '{"mapping": ', "zebra.json")
    with pytest.raises(TinyTalkError, match=r"zebra\.json: it is damaged"):
        import_chats(folder, vault)
    assert saved(vault) == []
    damaged.unlink()
    assert import_chats(folder, vault).added == 2
    assert {text for chat in spoken(vault) for _, text in chat} == {"What is a yawl?", "The belt is worn."}


def test_comments_in_json_are_passed_over(vault, tmp_path):
    assert import_chats(save(tmp_path, f"// March\n[/* the first */ {GOOD}]"), vault).added == 1
    with pytest.raises(TinyTalkError, match="not an export"):
        import_chats(save(tmp_path, '{\n  // settings\n  "tabs": 2\n}', "b.json"), vault)


def test_chatgpts_span_marks_are_not_text(vault, tmp_path):
    import_chats(save(tmp_path, [chatgpt(("assistant", "\ue203Figs ripen late.\ue204\ue206"))]), vault)
    assert spoken(vault) == [[("assistant", "Figs ripen late.")]]


ROOT = "00000000-0000-4000-8000-000000000000"


@pytest.mark.parametrize(
    ("parents", "kept"),
    [
        ([ROOT, ROOT, "b"], "bc"),
        ([None, "a", "a", "c"], "acd"),
        ([ROOT, "a", "a", "b"], "abd"),
        ([ROOT, "missing", "b"], "abc"),
        ([None, None, None], "abc"),
        (["b", "a"], "ab"),
    ],
)
def test_a_claude_conversation_keeps_the_branch_that_was_written_last(vault, tmp_path, parents, kept):
    messages = [
        {"uuid": name, "parent_message_uuid": parent, "sender": "human", "text": name}
        for name, parent in zip("abcd", parents, strict=False)
    ]
    result = import_chats(save(tmp_path, [{"uuid": "c", "chat_messages": messages}]), vault)
    assert "".join(text for _, text in spoken(vault)[0]) == kept
    assert result.skipped.total() == len(parents) - len(kept)


def test_thinking_in_claudes_flat_text_is_left_out(vault, tmp_path):
    messages = [
        {"uuid": "a", "sender": "assistant", "text": "Hm.", "content": [{"type": "thinking", "thinking": "Hm."}]},
        {"uuid": "b", "sender": "assistant", "text": "<antThinking>Hm.</antThinking>A boat."},
    ]
    import_chats(save(tmp_path, [{"uuid": "c", "chat_messages": messages}]), vault)
    assert spoken(vault) == [[("assistant", "A boat.")]]


@pytest.mark.parametrize("at", ["Importing", "Committing", "Looking for things to remember"])
def test_an_import_that_was_cut_short_is_finished_by_the_next_with_its_suggestions(vault, tmp_path, at):
    chats = [chatgpt(("user", f"I am allergic to {food}."), name=food) for food in ("walnuts", "sesame", "celery")]
    import_chats(save(tmp_path, chats[:1]), vault, suggest=suggest)

    def die(step):
        if step.label == at and step.done in (None, 0 if at == "Committing" else 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_chats(save(tmp_path, chats), vault, suggest=suggest, report=die)
    import_chats(save(tmp_path, chats), vault, suggest=suggest)
    assert len(saved(vault)) == len(vault.scan().memories) == 3
    assert not subprocess.check_output(["git", "status", "--porcelain"], cwd=vault.root)


def activity(title, time, *replies, **more):
    drafts = {"safeHtmlItem": [{"html": reply} for reply in replies]} if replies else {}
    return {"header": "Gemini Apps", "title": title, "time": f"2026-07-20T{time}:00.100Z"} | drafts | more


@pytest.mark.parametrize(
    "name", ["", "Takeout/My Activity/Gemini Apps/MyActivity.json", "Takeout/Mon activité/Applis Gemini/Activité.json"]
)
def test_geminis_activity_becomes_chats_in_the_order_that_they_were_held(vault, tmp_path, name):
    link = {"titleUrl": "https://gemini.google.com/app/ab12"}
    entries = [
        activity("Prompted And a ketch?", "23:00", **link),
        activity("Prompted Good night", "22:00"),
        activity("Prompted And the sauce?", "15:20", "<p>Lemon &amp; <b>butter</b>.</p>", "<p>Cream.</p>"),
        activity("Gave feedback: Good response", "15:19"),
        activity("Prompted A tart, please", "15:15", "<ul><li>Bake it</li></ul>"),
        activity("Prompted What is a yawl?", "09:00", **link),
    ]
    attached = {"Takeout/My Activity/Gemini Apps/data-1e9873211d1a6157.json": "{"}
    file = zipped(tmp_path, {name: json.dumps(entries)} | attached) if name else save(tmp_path, entries, "a.json")
    assert import_chats(file, vault).skipped.total() == 2
    assert spoken(vault) == [
        [
            ("sam", "A tart, please"),
            ("assistant", "- Bake it"),
            ("sam", "And the sauce?"),
            ("assistant", "Lemon & butter."),
        ],
        [("sam", "Good night")],
        [("sam", "What is a yawl?"), ("sam", "And a ketch?")],
    ]
    again = import_chats(save(tmp_path, [activity("Prompted Thanks", "22:05"), *entries], "b.json"), vault)
    assert (again.added, again.grown, again.messages) == (0, 1, 1)


@pytest.mark.parametrize(
    "reply",
    [
        {"content": '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> Hm\n</details>\nA boat.'},
        {"content": "", "output": [{"type": "reasoning"}, {"type": "message", "content": [{"text": "A boat."}]}]},
    ],
)
@pytest.mark.parametrize("wrapped", [True, False])
def test_an_open_webui_export_keeps_the_branch_that_was_shown_without_its_thinking(vault, tmp_path, reply, wrapped):
    messages = {
        "a": {"parentId": None, "role": "user", "content": "What is a yawl?", "timestamp": NOON.timestamp()},
        "b": {"parentId": "a", "role": "assistant"} | reply,
        "c": {"parentId": "a", "role": "assistant", "content": "A yawn."},
    }
    chat = {"title": "Boats", "timestamp": NOON.timestamp() * 1000, "history": {"currentId": "b", "messages": messages}}
    result = import_chats(save(tmp_path, [{"id": "c1", "chat": chat} if wrapped else chat], "chats.json"), vault)
    assert spoken(vault) == [[("sam", "What is a yawl?"), ("assistant", "A boat.")]]
    assert (saved(vault)[0].title, saved(vault)[0].started, result.skipped.total()) == ("Boats", NOON, 2)
