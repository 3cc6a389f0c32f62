import pytest

from tinytalk.ingest.documents.documents import ingest
from tinytalk.ingest.documents.merging import merge
from tinytalk.ingest.documents.readers import find_files, read_document


def kept(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    document = read_document(tmp_path / name)
    return [finding.text for finding in merge(document, document.sentences, [])]


@pytest.mark.parametrize("name", ["pay.csv", "pay.txt"])
@pytest.mark.parametrize("title", ["Bills 2024\n", "Bills 2024,,\nExported 3 May by Sam,,\n,,\n", "# From Acme 2\n\n"])
def test_a_tables_title_gives_no_memory(tmp_path, name, title):
    rows = kept(tmp_path, name, f"{title}name,town,paid\nAnna,Riga,12\nMarc,Oslo,88\nBo,Lyon,7\n" + "Al,Rome,1\n" * 4)
    assert rows[:2] == ["name: Anna; town: Riga; paid: 12", "name: Marc; town: Oslo; paid: 88"]


def test_a_header_alone_gives_no_memory_and_a_sentence_above_a_table_in_a_note_does(tmp_path):
    assert kept(tmp_path, "a.csv", "Name,Town,Paid\n") == []
    assert kept(tmp_path, "a.txt", "Bo met Al in Riga.\nname;paid\nAnna;12\nMarc;88\nBo;7\n")[0] == "Bo met Al in Riga."


def test_a_title_is_reported_and_still_shows_that_the_rows_are_secrets(vault, tmp_path):
    (file := tmp_path / "a.csv").write_text("Passwords,\nsite,value\nbank,hunter22x\n")
    report = ingest(file, vault, None, list_left_out=True)
    assert [memory.private for memory in vault.scan().memories.values()] == [True]
    assert "1 line of a template's own text or a table's title" in str(report) and "Passwords" in report.unkept[0]


def test_a_heading_that_holds_the_only_fact_is_kept(tmp_path):
    cv = (
        "## Experience\n### Surveyor, Halden Marine (March 2024 - Present)\n- Inspecting hulls\n"
        "### Deckhand, Orrin Ferries (2018)\n- Sailed to Mull\n### Cook at The Anchor\n"
        "## Monday 4 May 2026\nnothing much\n## Chapter 3\n## Getting Started\n"
    )
    assert kept(tmp_path, "cv.md", cv) == [
        "Current job: Experience: Surveyor, Halden Marine (March 2024 - Present)",
        "Experience › Deckhand, Orrin Ferries (2018): Sailed to Mull",
        "Experience: Cook at The Anchor",
    ]


def test_of_a_template_only_what_was_filled_in_is_kept(tmp_path):
    note = (
        "---\ncreated: {{date}}\nrating: 7\n---\n# {{date:YYYY}}\n## Log\n*List 3 things that went well.*\n\n"
        "- [ ] Task 2\n- Weight: ___ kg\n- Sleep: [hours]\n- Mood: <% tp.mood(1) %>\n- Met [[Priya]] at 9\n\n"
        "![[Daily.base#Today]]\n\n```dataview\nLIST FROM Notes\n```\n\n*Never run it above 3000 rpm.*\n\n"
        "Type {{date}} in Obsidian.\n"
    )
    assert kept(tmp_path, "day.md", note) == [
        "day: rating: 7",
        "Log: Met [[Priya]] at 9",
        "Log: Never run it above 3000 rpm.",
        "Log: Type {{date}} in Obsidian.",
    ]


def test_a_heading_pasted_with_a_no_break_space_is_a_heading(tmp_path):
    assert kept(tmp_path, "a.md", "##\xa0Boat\n-\xa0Built in 1974\n") == ["Boat: Built in 1974"]


def test_what_a_folder_holds_besides_documents_is_named_for_what_it_is(tmp_path):
    (tmp_path / "Templates").mkdir()
    for name in ("Templates/Day.md", "a.md", "friends.vcf"):
        (tmp_path / name).write_text("x")
    files, passed = find_files(tmp_path, tmp_path / "vault")
    assert files == [tmp_path / "a.md"] and "holds templates" in passed[0] and "contacts file" in passed[1]
    assert find_files(tmp_path / "Templates", tmp_path / "vault")[0] == [tmp_path / "Templates/Day.md"]
