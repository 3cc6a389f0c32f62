import pytest

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.formats.pdf import read_pages
from tinytalk.ingest.documents.readers import read_document, read_source, read_text
from tinytalk.ingest.documents.sentences import sentences_of

PAY = "name;town;paid\nAnna;Riga;120,50\nMarc;Oslo;88,00\n"
ROWS = ["name: Anna; town: Riga; paid: 120,50", "name: Marc; town: Oslo; paid: 88,00"]


def save(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return tmp_path / name


def read(tmp_path, name, text):
    return [sentence.text for sentence in read_document(save(tmp_path, name, text)).sentences]


@pytest.mark.parametrize("name", ["pay.csv", "pay.TSV", "pay.txt"])
@pytest.mark.parametrize(
    "saved",
    [
        PAY,
        PAY.replace(";", "\t"),
        PAY.replace(";", " ; "),
        PAY.replace(";", "    "),
        'name,town,paid\nAnna,Riga,"120,50"\n"Marc", Oslo,"88,00"',
        "| name | town | paid |\n|---|---|---|\n| Anna | Riga | 120,50 |\n| Marc | Oslo | 88,00 |\n",
        "\ufeffsep=;\r\n" + PAY.replace("\n", "\r\n"),
        PAY.replace("\n", ";;\n") + ";;;;\n",
        PAY.replace("\n", "\r\r\n"),
        PAY.replace("Marc", "name;town;paid\nMarc"),
    ],
)
def test_a_table_gives_whole_rows_however_it_was_saved(tmp_path, name, saved):
    assert read(tmp_path, name, saved) == ROWS


@pytest.mark.parametrize("name", ["pay.csv", "pay.txt"])
def test_a_title_above_the_header_names_no_column(tmp_path, name):
    assert read(tmp_path, name, f"Paid in May 2024;;\n;;\n{PAY}") == ["Paid in May 2024", *ROWS]


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("name,town,paid\nAnna,,12\nMarc,Oslo\n", ["name: Anna; paid: 12", "name: Marc; town: Oslo"]),
        ('name,note\nAnna,"Late.\nThen paid, twice."\n', ["name: Anna; note: Late. Then paid, twice."]),
        ("Anna,Riga,12\nMarc,Oslo,88\n", ["Anna; Riga; 12", "Marc; Oslo; 88"]),
        (",2023,2024\nAnna,5,7\n", ["Anna; 2023: 5; 2024: 7"]),
        ("name,paid\nAnna,12\n\nboat,feet\nPip,9\n", ["name: Anna; paid: 12", "boat: Pip; feet: 9"]),
        ("name,paid\n,EUR\nAnna,12\n", ["name: Anna; paid (EUR): 12"]),
        ("Who,,Sum\nname,town,paid\nAnna,Riga,12\n", ["Who Sum", "name: Anna; town: Riga; paid: 12"]),
        ("name\nAnna Berg\nMarc\n", ["name: Anna Berg", "name: Marc"]),
    ],
)
def test_no_cell_takes_another_columns_name(tmp_path, table, rows):
    assert read(tmp_path, "a.csv", table) == rows


def test_a_row_that_has_slipped_gets_no_names_and_is_named(tmp_path):
    document = read_document(save(tmp_path, "a.csv", "name,paid\nAnna,12\nBerg, Bo,7\nMarc,88\n"))
    assert document.sentences[1].text == "Berg; Bo; 7" and "line 3" in document.notes[0]


def test_a_quote_that_is_never_closed_is_named_by_its_line(tmp_path):
    with pytest.raises(TinyTalkError, match="line 3 has a quote that is never closed"):
        read(tmp_path, "a.csv", 'name,paid\nBo,1\n"Anna,12\nMarc,88\n')


def test_each_part_of_a_long_row_says_whose_it_is(tmp_path):
    header, row = (",".join(f"{word}{n}" for n in range(90)) for word in ("column", "cell"))
    parts = read(tmp_path, "a.csv", f"name,{header}\nAnna,{row}\n")
    assert len(parts) > 1 and all(part.startswith("name: Anna; ") and len(part) <= 600 for part in parts)
    assert all(any(f"column{n}: cell{n}" in part for part in parts) for n in range(90))


def test_a_table_among_prose_is_found(tmp_path):
    text = f"We met in May.\nIt rained all day.\n\n{PAY}\nThat is all, for now.\n"
    assert read(tmp_path, "a.txt", text) == ["We met in May.", "It rained all day.", *ROWS, "That is all, for now."]


@pytest.mark.parametrize(
    "prose",
    [
        "In May, we sailed.\nIn June, we rested.\nIn July, we left.\n",
        "Dear Anna,\nThanks, that is kind\nYours, Marc\n",
        "1.\tBuy rope\n2.\tMend the sail\n3.\tCall Bo\n",
        "\tThe belt is worn\n\tThe pump is new\n",
        "The mooring costs 1,200 euros\nThe sail costs 2,400 euros\nThe mast costs 3,100 euros\n",
        "It is old.  It leaks.\nIt is red.  It floats.\nIt is ours.  It stays.\n",
    ],
)
def test_prose_is_not_taken_for_a_table(tmp_path, prose):
    file = save(tmp_path, "a.txt", prose)
    assert read_text(file).text == prose.strip() and not any(s.row for s in read_document(file).sentences)


@pytest.mark.parametrize(
    ("opening", "item"),
    [("<ol>", "<li>Crate {} is full."), ("", "<p>Crate {} is full."), ("", "<p><font>Crate {} is full.")],
)
def test_tags_that_were_left_open_are_not_nesting(tmp_path, opening, item):
    page = opening + "".join(item.format(n) for n in range(1000))
    assert read(tmp_path, "a.html", page) == [f"Crate {n} is full." for n in range(1000)]


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (
            "<tr><th>town<th>name<th>paid<tr><td rowspan=2>Riga<td>Anna<td>12<tr><td>Bo<td>7",
            ["town: Riga; name: Anna; paid: 12", "town: Riga; name: Bo; paid: 7"],
        ),
        (
            "<tr><th rowspan=2>name<th colspan=2>paid<tr><th>May<th>June<tr><td>Anna<td><td>7",
            ["name: Anna; paid June: 7"],
        ),
        ("<tr><th>Name<td>Anna<tr><th>Town<td>Riga", ["Name: Anna", "Town: Riga"]),
        ("<tr><td><p>It is red.<p>It floats.<td><p>It is ours.", ["It is red.", "It floats.", "It is ours."]),
    ],
)
def test_a_web_pages_tables_keep_their_columns(tmp_path, table, rows):
    assert read(tmp_path, "a.html", f"<table>{table}</table>") == rows


def test_a_definition_keeps_its_term(tmp_path):
    found = read_document(save(tmp_path, "a.html", "<dl><dt>Berth<dd>It is 14.<dt>Gate<dd>It is 9.</dl>")).sentences
    assert [(s.headings, s.text) for s in found if s.headings] == [(("Berth",), "It is 14."), (("Gate",), "It is 9.")]


def test_the_whole_text_keeps_headings_lists_rows_and_code(tmp_path):
    page = "<h2>Oil *5W*</h2><ul><li>one<ul><li>two</ul></ul><pre>if x:\n  y()</pre>"
    assert read_text(save(tmp_path, "a.html", page)).text == "## Oil *5W*\n\n- one\n  - two\n\n```\nif x:\n  y()\n```"
    assert read_text(save(tmp_path, "a.csv", PAY)).text.split("\n") == ROWS
    assert read_source(save(tmp_path, "a.py", "if x:\r\n\ty()\r\n")) == "if x:\n\ty()\n"


def test_a_comment_in_markdown_is_not_text(tmp_path):
    document = read_document(save(tmp_path, "a.md", "%%\nOld code 1.\n\n%%\nThe code is %%not %%4. <!-- 5 > 4 -->"))
    assert [(s.text, s.place) for s in document.sentences] == [("The code is 4.", "line 5")]


def printed(pages):
    contents = read_pages(pages)
    return [(s.text, s.place) for s in sentences_of(contents.blocks, "")], contents.notes


@pytest.mark.parametrize("foot", ["{}", "- {} -", "Page {} of 3", "Harbour Trust | {}", "Printed in 2024, page {}"])
def test_a_pdf_loses_its_running_heads_and_page_numbers_and_rejoins_its_words(foot):
    bodies = ["The engine of the yawl is due for its main-", "tenance in May.\nThe belt is B7.", "The pump is P2."]
    found, notes = printed([f"Yawl manual\n{body}\n{foot.format(n)}" for n, body in enumerate(bodies, 7)])
    assert found == [
        ("The engine of the yawl is due for its maintenance in May.", "page 1"),
        ("The belt is B7.", "page 2"),
        ("The pump is P2.", "page 3"),
    ]
    assert "“Yawl manual”" in notes[0]


def test_a_head_that_changes_with_the_section_is_known_by_its_page_number():
    heads = ["ii", "2 The hull", "1.1 Planks 3", "4 The hull", "1.2 Ribs 5", "6 The hull", "Chapter 2", "8 The rig"]
    text = read_pages(
        [f"{head}\nIt is sound, says {letter}." for head, letter in zip(heads, "ABCDEFGH", strict=True)]
    ).text
    assert [line for line in text.split("\n") if "sound" not in line] == ["Chapter 2"]


def test_lines_that_only_look_alike_are_not_running_heads():
    pages = [f"Invoice {1000 + n}\nLocker {n} is empty.\nTotal\n{n * 37}" for n in range(1, 9)]
    text = read_pages(pages).text
    assert all(f"Invoice {1000 + n}\nLocker {n} is empty.\nTotal\n{n * 37}" in text for n in range(1, 9))


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("A \ufb01ne self-\nbailing cockpit.", "A fine self-bailing cockpit."),
        ("A sea-going yawl is sea-\ngoing.", "A sea-going yawl is sea-going."),
        ("The Anglo-\nDutch fleet has two-\nand three-masters.", "The Anglo-Dutch fleet has two- and three-masters."),
        ("The tag is KV-\n4471 now.", "The tag is KV-4471 now."),
        ("The har\u00ad\nbour is shut.", "The harbour is shut."),
    ],
)
def test_a_hyphen_that_belongs_to_the_word_stays(page, text):
    assert printed([page])[0] == [(text, "page 1")]
