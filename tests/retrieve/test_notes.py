import pytest

from tinytalk.domain.memory import Source
from tinytalk.domain.verdict import Reason
from tinytalk.retrieve.notes import Notes

NOTE = (
    "---\nstatus: draft\nscope: private\npinned: true\nauthor: [[Tove]]\ntags: [books]\n---\nI live in a lighthouse.\n"
)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "Island.md").write_text(NOTE)
    return tmp_path / "notes"


def scanned(folder):
    notes = Notes(folder, None)
    notes.scan()
    return notes


def test_a_note_is_searched_and_its_front_matter_is_only_words(folder, open_desk):
    desk = open_desk(notes_dir=folder)
    desk.write("Island", "The lighthouse is red.")
    sent = desk.sent("Tell me about the lighthouse.")
    assert list(sent) == ["Island", "notes://Island"]
    assert (sent["notes://Island"].reason, sent["notes://Island"].memory.source) == (Reason.MATCH, Source.NOTES)
    assert not desk.sent("What is 12 squared?")
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("Island.md", NOTE)]


def test_a_link_in_the_properties_is_in_the_graph_and_edits_count_at_once(folder, open_desk):
    desk = open_desk(notes_dir=folder)
    assert desk.sent("Tell me about the lighthouse.").keys() == {"notes://Island"}
    (folder / "Tove.md").write_text("Born in 1914, and trained as a painter in three cities. " * 3)
    assert desk.sent("Tell me about the lighthouse.")["notes://Tove"].reason is Reason.LINKED
    (folder / "Island.md").unlink()
    assert not desk.sent("Tell me about the lighthouse.")


@pytest.mark.parametrize("saved", ["\ufeff" + NOTE, NOTE.replace("\n", "\r\n"), f"\n\n{NOTE}\n\n"])
def test_a_note_reads_the_same_however_it_was_saved(folder, saved):
    clean = scanned(folder).memories["notes://Island"]
    (folder / "Island.md").write_bytes(saved.encode())
    again = scanned(folder).memories["notes://Island"]
    assert (again.text, again.tags) == (clean.text, ("books",))


@pytest.mark.parametrize("text", ["---\nbad: yaml: here\n---\nBody", "---\nJust prose.\n---\nBody", "---\nBody"])
def test_what_only_looks_like_front_matter_stays_text(folder, text):
    (folder / "Island.md").write_text(text)
    assert scanned(folder).memories["notes://Island"].text == f"# Island\n\n{text}"


@pytest.mark.parametrize(
    ("content", "cause"), [("Café".encode("utf-16"), "UTF-8"), (b"x" * 2_000_001, "2 MB")], ids=[1, 2]
)
def test_a_note_that_cannot_be_read_is_named_and_stops_nothing(folder, content, cause):
    (folder / "Bad.md").write_bytes(content)
    notes = scanned(folder)
    assert list(notes.memories) == ["notes://Island"]
    assert ["Bad.md" in warning and cause in warning for warning in notes.warnings] == [True]


@pytest.mark.parametrize("given", [".", "vault", "vault/memories"])
def test_a_vault_is_never_read_as_notes(tmp_path, open_desk, given):
    desk = open_desk(notes_dir=tmp_path / given)
    desk.write("gift", "The present is a telescope.", owner="bo")
    assert not desk.select("What is the present?").everything


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("The lamp %%ask Bo%%is lit.", "The lamp is lit."),
        ("The lamp is lit.\n\n%%\n```\nask Bo\n```\n\n%%", "The lamp is lit."),
        ("The lamp is lit.<!-- ask Bo -->\n%% and never closed\nask Bo", "The lamp is lit."),
        ("The lamp is 100%% lit.", "The lamp is 100%% lit."),
        ("Use `%%a` or `%%b`.\n\n```\n%%time\n%% x\n```", "Use `%%a` or `%%b`.\n\n```\n%%time\n%% x\n```"),
        ("![lamp](data:image/png;base64,iVBORw0KGgo=)", "![lamp]()"),
    ],
)
def test_a_comment_is_not_text_unless_it_is_in_code(folder, written, text):
    (folder / "Island.md").write_text(written)
    assert scanned(folder).memories["notes://Island"].text == f"# Island\n\n{text}"


@pytest.mark.parametrize(("before", "between"), [("", "%%\n"), ("%%\n", ""), ("", "")])
def test_a_drawing_gives_its_words_and_not_its_data(folder, before, between):
    (folder / "Loft.excalidraw.md").write_text(
        "---\n\nexcalidraw-plugin: parsed\n\n---\n==⚠  Switch to EXCALIDRAW VIEW. ⚠==\n\nDrawn in May.\n"
        f"{before}# Excalidraw Data\n\n## Text Elements\nfuse box ^p1p2p3p4\n\n## Embedded Files\n0f3a: [[a.png]]\n\n"
        f"{between}## Drawing\n```compressed-json\nN4KAkARALgngDgUwgLgAQQQDwMYEMA2\n```\n%%"
    )
    assert scanned(folder).memories["notes://Loft.excalidraw"].text.split() == "# Loft Drawn in May. fuse box".split()  # noqa: SIM905
