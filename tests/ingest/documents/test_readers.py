import zipfile

import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.readers import find_files, read_document
from tinytalk.ingest.documents.sentences import split_sentences

MANUAL = """---
berth: 014
---
# Boat

## Engine

Dr. Marsh serviced it, e.g. the 3.5 l sump. Part no. 12 is [worn](http://x.example/1).

Never use:

- petrol
- ~~diesel~~ paraffin

| Part | Code |
|---|---|
| belt | B7 |
"""


def read(tmp_path, name, content):
    file = tmp_path / name
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(s.text, s.headings, s.place) for s in read_document(file).sentences]


def write_pdf(file, pages, password=None):
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        content = ContentStream(None, writer)
        content.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file


def write_docx(file, body):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>')
    return file


@pytest.mark.parametrize(
    "saved",
    [MANUAL, MANUAL.replace("\n", "\r\n"), "\ufeff" + MANUAL, MANUAL.rstrip()],
    ids=["lf", "crlf", "bom", "end"],
)
def test_markdown_gives_sentences_with_their_headings_and_lines(tmp_path, saved):
    assert read(tmp_path, "Yawl.MD", saved) == [
        ("berth: 014", ("Yawl",), "front matter"),
        ("Dr. Marsh serviced it, e.g. the 3.5 l sump.", ("Boat", "Engine"), "line 8"),
        ("Part no. 12 is worn.", ("Boat", "Engine"), "line 8"),
        ("Never use:", ("Boat", "Engine"), "line 10"),
        ("petrol", ("Boat", "Engine", "Never use"), "line 12"),
        ("paraffin", ("Boat", "Engine", "Never use"), "line 13"),
        ("Part: belt; Code: B7", ("Boat", "Engine"), "line 17"),
    ]


def test_plain_text_joins_wrapped_lines_and_keeps_short_ones_apart(tmp_path):
    text = (
        "Engine\n\nThe belt of the engine was changed in the spring by Odile\nMarsh.\n\nGate: \x1b[1m4471\nLocker: 902"
    )
    assert read(tmp_path, "a.txt", text) == [
        ("The belt of the engine was changed in the spring by Odile Marsh.", ("Engine",), "line 3"),
        ("Gate: 4471", ("Engine",), "line 6"),
        ("Locker: 902", ("Engine",), "line 7"),
    ]


def test_a_table_that_lost_its_layout_stays_together(tmp_path):
    assert [text for text, _, _ in read(tmp_path, "a.md", "Belt\n\n$5\n\nPump\n\n$80\n")] == ["Belt; $5; Pump; $80"]


def test_html_gives_what_a_reader_sees(tmp_path):
    page = "<title>T</title><script>x=1</script><nav>Menu 1</nav><h1>Engine</h1><p>Use *5W* &lt;oil&gt;\n now.</p>"
    assert read(tmp_path, "a.html", page) == [("Use *5W* <oil> now.", ("Engine",), "")]


def test_docx_keeps_its_headings(tmp_path):
    heading = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Engine</w:t></w:r></w:p>'
    file = write_docx(tmp_path / "a.docx", heading + "<w:p><w:r><w:t>The belt is B7.</w:t></w:r></w:p>")
    assert [(s.text, s.headings) for s in read_document(file).sentences] == [("The belt is B7.", ("Engine",))]


def test_pdf_gives_pages_and_names_those_without_text(tmp_path):
    document = read_document(write_pdf(tmp_path / "a.pdf", ["", "The belt is B7."]))
    assert [(s.text, s.place) for s in document.sentences] == [("The belt is B7.", "page 2")]
    assert "no text on page 1" in document.notes[0]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.md", lambda f: f.write_bytes(b""), "empty"),
        ("a.md", lambda f: f.write_text(" \n\n"), "no text"),
        ("a.txt", lambda f: f.write_bytes(b"\x7fELF\0\0"), "binary"),
        ("a.txt", lambda f: f.write_text("café 1", encoding="utf-16"), "UTF-8"),
        ("a.xlsx", lambda f: f.write_text("x"), "a spreadsheet. Save it as CSV"),
        ("a.txt", lambda f: f.write_bytes(b"x" * 20_000_001), "limit is 20 MB"),
        ("a.md", lambda f: f.write_text(">" * 500 + " The code is 4."), "nested"),
        ("a.html", lambda f: f.write_text("<div>" * 3000 + "x"), "nested"),
        ("a.html", lambda f: f.write_text("<table>" + ("<tr>" + "<td colspan=99>x" * 30) * 2), "2,000 columns"),
        ("a.pdf", lambda f: f.write_bytes(b"%PDF-1.4 and no more"), "damaged"),
        ("a.pdf", lambda f: write_pdf(f, [""]), "scanned"),
        ("a.pdf", lambda f: write_pdf(f, ["Code 1."], "secret"), "encrypted"),
        ("a.docx", lambda f: f.write_bytes(b"PK\3\4 cut"), "damaged"),
        ("a.docx", lambda f: write_docx(f, "<unclosed>"), "damaged"),
        ("a.docx", lambda f: f.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(99)), "encrypted"),
        ("a.docx", lambda f: write_docx(f, " " * 101_000_000), "unpacked"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(TinyTalkError) as refusal:
        read_document(tmp_path / name)
    file, _, said = str(refusal.value).partition(f"{name}: ")
    assert file.startswith(str(tmp_path)) and cause in said


def test_a_folder_leaves_out_the_vault_and_hidden_files_and_names_other_kinds(tmp_path):
    for name in ("a.md", "deep/b.TXT", ".obsidian/c.md", "vault/memories/d.md", "e.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    files, passed = find_files(tmp_path, tmp_path / "vault")
    assert [file.name for file in files] == ["a.md", "b.TXT"]
    assert len(passed) == 1 and "e.png" in passed[0]
    with pytest.raises(TinyTalkError, match="the vault itself"):
        find_files(tmp_path / "vault" / "memories", tmp_path / "vault")


@given(st.lists(st.sampled_from(["Aa", "b", "7", ".", ". ", "? ", " ", "。", "Dr. ", "x" * 700])).map("".join))
def test_splitting_loses_no_letter_and_bounds_each_sentence(text):
    parts = split_sentences(text)
    assert list(filter(str.isalnum, "".join(parts))) == list(filter(str.isalnum, text))
    assert all(len(part) <= 600 for part in parts)
