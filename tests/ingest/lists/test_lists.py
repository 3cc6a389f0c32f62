import io
import json
import shutil
import zipfile
from datetime import date

import pytest

from tinytalk.domain.memory import PRIVATE, Draft, Status
from tinytalk.errors import TinyTalkError
from tinytalk.ingest.importing import import_file

LINES = ["Has a cat named Nori.", "Is lactose intolerant.", "Prefers short answers."]
SAID = ["I am lactose intolerant.", "I have a cat named Nori.", "I prefer short answers."]


def bring(vault, content, name="list.txt"):
    (file := vault.root.parent / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return import_file(file, vault)


def memories(vault):
    return {memory.text: memory for memory in vault.scan().memories.values()}


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return packed.getvalue()


@pytest.mark.parametrize(
    "form",
    ["{}\n", "{}\r\n\r\n", "- {}\n", "•\t{}\n", "7. {}\n", "  * {}  \r", "{}\n§\n", "[unknown] - {}\n", "- [x] {}\n"],
)
@pytest.mark.parametrize("frame", ["{}", "\ufeffSaved memories\n\n{}", "```\n{}\n```"])
def test_a_list_comes_in_line_for_line_however_it_was_copied(vault, form, frame):
    bring(vault, frame.format("".join(map(form.format, LINES))))
    assert sorted(memories(vault)) == SAID
    assert {memory.status for memory in memories(vault).values()} == {Status.PROPOSED}


@pytest.mark.parametrize(
    "line",
    [
        "[2024-05-02]. {}",
        "1. [2024-05-02] - {}",
        "2 May 2024: {}",
        "May 2, 2024\n{}",
        "## 2024-05-02\n- {}",
        "{} (2024-05-02)",
        "{} - saved 2 May 2024",
    ],
)
def test_the_day_that_a_line_was_saved_is_its_date(vault, line):
    bring(vault, line.format(LINES[0]))
    assert memories(vault)["I have a cat named Nori."].created.date() == date(2024, 5, 2)


def test_a_date_that_is_part_of_the_memory_or_in_doubt_stays_in_it(vault):
    result = bring(vault, "Anniversary: 2023-06-01\n1 June 2099: the bond matures\n03/04/2024 - Has a cat.")
    assert sorted(memories(vault)) == [
        "1 June 2099: the bond matures",
        "I have a cat. (03/04/2024)",
        "My anniversary is 2023-06-01.",
    ]
    assert "line 3: its date was kept as text" in str(result)


def test_a_line_under_another_subjects_heading_is_not_about_the_person(vault):
    bring(
        vault,
        "---\ntype: user\n---\n# USER.md - About Your Human\n\n- **Name:** Sam Okafor\n- **Pronouns:** _(optional)_\n"
        "- **Timezone:**\n\n## Health\n- Takes `lithium` every\n  evening.\n\n## Mia\n- Is allergic to nuts.\n\n"
        "## Pets\n- Name: Nori\n- Dog\n  - Is deaf.\n\n## Deploy\n```bash\nmake ship\n```\n",
        "USER.md",
    )
    assert sorted(memories(vault)) == [
        "Deploy:\n```\nmake ship\n```",
        "Dog: Is deaf.",
        "I take lithium every evening.",
        "Mia: Is allergic to nuts.",
        "My name is Sam Okafor.",
        "Pets: Name: Nori",
    ]


def test_a_line_with_a_secret_is_private_and_keeps_every_character(vault):
    result = bring(vault, "Their Wi-Fi password is *hun\\ter*22.\nHas a cat.")
    (secret,) = (memory for memory in memories(vault).values() if memory.scope == PRIVATE)
    assert "*hun\\ter*22" in secret.text and "hun" not in secret.id and "Private" in str(result)


@pytest.mark.parametrize("cache_kept", [True, False])
def test_a_second_import_adds_nothing_not_even_what_was_rejected(vault, cache_kept):
    first = bring(vault, "\n".join(LINES))
    vault.apply("Reject", delete=first.listed[:1])
    if not cache_kept:
        shutil.rmtree(vault.cache)
    again = bring(vault, "\n".join(f"- {line}" for line in LINES), "copy.md")
    assert (again.listed, again.known) == ((), 3) and "Nothing new" in str(again)


def test_a_list_that_has_grown_adds_only_what_the_vault_never_had(vault):
    vault.apply("Remember", add=[Draft(text="I live in Leeds", owner="sam")])
    vault.apply("Reject", delete=bring(vault, "\n".join(LINES)).listed[:1])
    bring(vault, "\n".join([*LINES, "Lives in Leeds.", "Sam plays the cello."]))
    assert sorted(memories(vault)) == [SAID[0], "I live in Leeds", "I play the cello.", SAID[2]]


def test_the_memory_servers_graph_gives_observations_and_relations(vault):
    graph = [
        {"type": "entity", "name": "default_user", "entityType": "person", "observations": ["Is vegan"]},
        {"type": "entity", "name": "Odile_Marsh", "entityType": "person", "observations": ["Repairs organs", "Tall"]},
        {"type": "entity", "name": "Brun", "entityType": "organization", "observations": []},
        {"type": "relation", "from": "default_user", "to": "Brun", "relationType": "works_at"},
        {"type": "relation", "from": "Odile_Marsh", "to": "default_user", "relationType": "sisterOf"},
    ]
    bring(vault, "\n".join(map(json.dumps, graph)), "memory.json")
    assert sorted(memories(vault)) == [
        "Brun is an organization.",
        "I am vegan",
        "I work at Brun.",
        "Odile Marsh is sister of me.",
        "Odile Marsh repairs organs",
        "Odile Marsh: Tall",
    ]


def test_a_graphs_only_person_is_not_taken_for_the_user(vault):
    bring(vault, json.dumps({"name": "Odile", "observations": ["Lives in Brest", "Likes tea"]}), "memory.jsonl")
    assert sorted(memories(vault)) == ["Odile likes tea", "Odile lives in Brest"]


CHAT = [{"uuid": "c", "name": "Hi", "chat_messages": [{"uuid": "m", "sender": "human", "text": "Hello"}]}]
PROJECT = {"uuid": "p1", "name": "Atlas", "prompt_template": "", "docs": []}
REMEMBERED = {
    "account_uuid": "a",
    "conversations_memory": "**Work context**\n\nArjun is a nurse. He lives in Pune.",
    "project_memories": {"p1": "Uses Postgres."},
    "memory_files": [{"path": "/people/mia.md", "content": "---\nname: mia\n---\n- [stated] Is deaf."}],
}
ZIPS = {
    "conversations-000.zip": zipped({"conversations.json": CHAT}),
    "memories-000.zip": zipped({"memories/a.json": REMEMBERED}),
    "projects-000.zip": zipped({"projects/p1.json": PROJECT}),
}
MANIFEST = json.dumps({"data_files": [{"export_url": "https://example.org/secret", "filename": n} for n in ZIPS]})


@pytest.mark.parametrize("shape", ["one zip", "manifest", "folder", "unpacked"])
def test_a_claude_export_brings_its_memories_with_its_chats(vault, tmp_path, shape):
    (folder := tmp_path / "export").mkdir()
    for name, content in ZIPS.items():
        if shape == "unpacked":
            zipfile.ZipFile(io.BytesIO(content)).extractall(folder / name.removesuffix(".zip"))
        else:
            (folder / name).write_bytes(content)
    if shape == "one zip":
        whole = {"conversations.json": CHAT, "memories.json": [REMEMBERED], "projects.json": [PROJECT]}
        result = bring(vault, zipped(whole), "data.zip")
    elif shape == "manifest":
        result = bring(vault, MANIFEST, "export/manifest-1.json")
    else:
        result = import_file(folder, vault)
    assert result.added == 1 and "Arjun throughout" in str(result)
    assert {text: str(memory.scope) for text, memory in memories(vault).items()} == {
        "My name is Arjun.": "global",
        "I am a nurse.": "global",
        "I live in Pune.": "global",
        "Mia: Is deaf.": "global",
        "Uses Postgres.": "project:atlas",
    }


def test_a_zip_that_the_manifest_lists_and_the_folder_lacks_is_named(vault, tmp_path):
    (tmp_path / "memories-000.zip").write_bytes(ZIPS["memories-000.zip"])
    assert "conversations-000.zip is in the manifest" in str(bring(vault, MANIFEST, "manifest.json"))


def test_the_privacy_portals_zip_in_a_zip_is_read_in_place(vault):
    inner = {"User Online Activity/Conversations_a-chatgpt-0001.zip": ZIPS["conversations-000.zip"]}
    assert bring(vault, zipped(inner | {"User Online Activity/Files_a.zip": b"PK"}), "portal.zip").added == 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n---\n", "no conversation and no memory"),
        ("a.txt", "Has a café.".encode("utf-16"), "UTF-8"),
        ("a.txt", "x" * 5_000_001, "up to 5 MB"),
        ("a.txt", "Has a cat.\n" * 20_001, "up to 20,000"),
        ("a.txt", "Has a cat.\n" + "X" * 20_001, "line 2 is over"),
        ("a.pdf", "%PDF", "Use ingest"),
        ("memory.jsonl", '{"name": "A", "observations": ["Is tall"]}\n{"observations": [', "damaged"),
        ("memory.jsonl", '{"name": "A", "observations": ["Is tall"]}\n{"observations": [1]}', "entry 2"),
        ("manifest.json", MANIFEST, "downloads nothing"),
        ("a.zip", zipped({"conversations.json": b"[{", "memories.json": [REMEMBERED]}), "damaged"),
        ("a.zip", zipped({"a.zip": zipped({"b.zip": ZIPS["conversations-000.zip"]})}), "no conversations.json"),
        ("a.zip", zipped({"a.zip": zipped({"conversations.json": b" " * 70_000_000})}), "would unpack"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_bad_list_is_named_with_its_cause_and_leaves_the_vault_as_it_was(vault, name, content, cause):
    with pytest.raises(TinyTalkError) as refusal:
        bring(vault, content, name)
    assert cause in str(refusal.value).partition(f"{name}: ")[2] and str(refusal.value).count(name) == 1
    assert not memories(vault) and not vault.transcripts.stamps()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ChatGPT remembers useful details about you. Learn more", "Delete all"),
        ("Sure! Here’s everything I remember about you:", "Let me know if you want any of it forgotten."),
        ("87% full", "Would you like me to update anything?"),
    ],
)
def test_the_page_around_a_list_is_left_out_and_named(vault, before, after):
    report = bring(vault, "\n\n".join([before, *LINES, after]))
    assert sorted(memories(vault)) == SAID
    assert "line 1 was left out" in str(report)
    assert "line 9 was left out" in str(report)


def test_a_verb_after_a_semicolon_does_not_become_an_order(vault):
    bring(vault, "Is allergic to wasps; carries an EpiPen.\n")
    assert list(memories(vault)) == ["I am allergic to wasps; I carry an EpiPen."]


@pytest.mark.parametrize(
    ("listed", "points"),
    [
        ("• [2025-02-03]. {0}\n  1. {1}\n  2. {2}\n• {3}", ("1.", "2.")),
        ("{0}\n1. {1}\n2. {2}\n{3}", ("1.", "2.")),
        ("1. {0}\n* {1}\n* {2}\n2. {3}", "--"),
        ("- {0}\n\n\t- {1}\n\n\t- {2}\n\n- {3}", "--"),
    ],
)
def test_sub_points_stay_with_their_item_and_the_next_item_is_free(vault, listed, points):
    bring(vault, listed.format("User wants recipes to:", "Use grams.", "Give the cost.", "Keeps bees."))
    wish = f"I want recipes to:\n{points[0]} Use grams.\n{points[1]} Give the cost."
    assert sorted(memories(vault)) == ["I keep bees.", wish]


def test_a_secret_or_a_change_in_a_sub_point_counts_for_its_item(vault):
    bring(vault, "- Has a shed.\n  - It is green.")
    bring(vault, "- Has a shed.\n  - The door code is 4471.")
    assert {text: memory.private for text, memory in memories(vault).items()} == {
        "I have a shed.\n- It is green.": False,
        "I have a shed.\n- The door code is 4471.": True,
    }


def test_a_topic_gives_its_points_their_meaning_and_ends_with_them(vault):
    bring(vault, "Dislikes:\n- olives\n- being asked the same thing twice\nMia:\n- Name is Mia Berg\nName is Sam Reed.")
    assert sorted(memories(vault)) == [
        "I dislike being asked the same thing twice.",
        "I dislike olives.",
        "Mia: Name is Mia Berg",
        "My name is Sam Reed.",
    ]
    assert memories(vault)["My name is Sam Reed."].values == {"name": "Sam Reed"}


def test_any_other_topic_is_only_a_label(vault):
    bring(vault, "## Home\n- new boiler\n- The roof was mended in the spring.")
    assert sorted(memories(vault)) == ["Home: new boiler", "The roof was mended in the spring."]


def test_a_templates_own_text_is_left_out_and_named(vault):
    report = bring(
        vault,
        "---\ncreated: {{date}}\n---\n# USER.md\n\n_Get to know them. Fill this in over time._\n\n- **Name:** Sam\n"
        "- Birthday: [your birthday]\n- Weight: ___ kg\n\nWhat annoys them?\n\n_Is allergic to nuts._\n\n"
        "_Never use emoji._\n\n---\n\nThe more you know, the better.\n",
        "USER.md",
    )
    assert sorted(memories(vault)) == ["I am allergic to nuts.", "My name is Sam.", "Never use emoji."]
    assert [warning.split()[2] for warning in report.warnings] == ["6", "9", "10", "12", "20"]


def test_a_job_is_kept_with_or_without_points_under_it(vault):
    bring(vault, "### Surveyor, Halden (March 2024 - Present)\n- Hull checks\n### Deckhand, Orrin (2018)\n### Notes")
    assert {text: memory.when for text, memory in memories(vault).items()} == {
        "Surveyor, Halden (March 2024 - Present): Hull checks": None,
        "Deckhand, Orrin (2018)": None,
    }


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("pay.xlsx", zipped({"xl/workbook.xml": b"<a/>"}), "a spreadsheet"),
        ("pay.csv", "name,paid\nAnna,12\n", "a table"),
        ("me.png", b"\x89PNG\r\n\x1a\n", "a picture"),
        ("all.mbox", "From a@example.org\n", "mail"),
        ("takeout.tgz", b"\x1f\x8b\x08", "not a zip"),
        ("a.yaml", "name: Sam\n", "a .yaml file"),
        ("a.json", '{"name": "left-pad"}', "it is JSON, and not an export"),
        ("a.json", '{"memories": 3}', "not laid out as a memory"),
        ("memory.jsonl", '{"name": "", "observations": ["Repairs organs"]}', "not laid out as a memory"),
        ("MyActivity.html", "<html></html>", "formats and JSON"),
        ("t.zip", zipped({"Takeout/My Activity/Gemini Apps/MyActivity.html": b"<p>"}), "formats and JSON"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_sound_file_of_another_kind_is_named_for_what_it_is(vault, name, content, kind):
    with pytest.raises(TinyTalkError, match=kind) as refusal:
        bring(vault, content, name)
    assert "damaged" not in str(refusal.value)
