import unicodedata
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.defaults import SAM
from tinytalk.domain.memory import Draft, knows_of
from tinytalk.language.english import ENGLISH
from tinytalk.vault.files.front_matter import UnreadableError, unix_lines, with_fields
from tinytalk.vault.files.memory_file import id_of, new_id, read_memory, render

CLEAN = (
    "---\nowner: sam\nscope: project:atlas\nsupersedes: [old]\nexpires: 2031-03-14\n---\nIndent with tabs.\nAlways.\n"
)


def read(text):
    return read_memory("memories/a.md", text if isinstance(text, bytes) else text.encode(), SAM)


@pytest.mark.parametrize(
    "spelling",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("\n", "\n\n", 5) + "\n\n",
        CLEAN.replace("---\n", "---  \n"),
        CLEAN.replace("owner: sam", "Owner :  SAM  # me"),
        CLEAN.replace("owner: sam", "owner:\xa0sam"),
        CLEAN.replace("owner: sam", "owner:\nstatus: null\ncontent: x\n2024: y\nhandler: {a: b}"),
        CLEAN.replace("scope: project:atlas", "SCOPE: 'Project: Atlas '"),
        CLEAN.replace("scope: project:atlas", "scope:\n  - project:atlas"),
        *(CLEAN.replace("[old]", link) for link in ("old", "[[old]]", '"[[old]]"', '\n  - "[[old]]"', "\n  - [[old]]")),
        *(
            CLEAN.replace("2031-03-14", day)
            for day in ("14 March 2031", "March 14th, 2031", "14.03.2031", "3/14/2031", "2031/3/14", '"[[2031-03-14]]"')
        ),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(spelling):
    assert read(spelling) == read(CLEAN)
    assert read(CLEAN)[0].expires.date() == date(2031, 3, 14)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("---\nowner: sam\nscope: privat\n---\nx", 3, "unknown scope"),
        ("---\nscop: private\n---\nx", 2, "spell it scope"),
        ("---\nscope:private\n---\nx", 2, "space after the colon"),
        ("---\nscope: private\nx", 1, "never closed"),
        ("scope: private\n---\nx", 1, "outside the front matter"),
        ('+++\nscope = "private"\n+++\nx', 2, "outside the front matter"),
        ("---\nscope: private\nScope: global\n---\nx", 3, "twice"),
        ("---\nscope: [private, global]\n---\nx", 2, "one value"),
        ("\n---\n\ntitle: Lunch: a plan\n---\nx", 4, "bad YAML"),
        ("---\nstatus: draft\n---\nx", 2, "'draft' is unknown"),
        ("---\npinned: perhaps\n---\nx", 2, "true or false"),
        ("---\nexpires: 01/02/2031\n---\nx", 2, "day or the month first"),
        ("---\nexpires: Friday\n---\nx", 2, "not a date"),
        ("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> theirs\n", 2, "merge markers"),
        ("---\nowner: sam\n---\n", 3, "no text"),
        ("one\ncafé".encode("cp1252"), 2, "UTF-8"),
        ("x".encode("utf-16"), 1, "UTF-8"),
        pytest.param("---\na: " + "[" * 9000 + "\n---\nx", 2, "bad YAML", id="deep"),
        pytest.param("x" * 4_000_001, 1, "limit", id="large"),
    ],
)
def test_a_file_that_cannot_be_understood_is_named_with_its_line(text, line, cause):
    memory, [fault] = read(text)
    assert memory is None
    assert fault.line == line
    assert cause in fault.cause


def test_a_doubtful_date_or_field_is_a_warning_and_the_memory_still_counts():
    memory, faults = read("---\ncreated: 01/02/2024\nsupercedes: old\nscore: 5\n---\nI keep bees.")
    assert memory.text == "I keep bees."
    assert sorted(fault.line for fault in faults) == [2, 3]


def test_a_broken_file_is_its_owners_business():
    assert read("---\nOwner: Bo\nscope: privat\n---\nx")[1][0].owner == "bo"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "---\n# note\nzip: 01234\nStatus:  current # why\n---\nx",
            "---\n# note\nzip: 01234\nStatus:  superseded # why\n---\nx",
        ),
        ("\ufeff---\r\nlease: no\r\n---\r\nx\r\n", "\ufeff---\r\nlease: no\r\nstatus: superseded\r\n---\r\nx\r\n"),
        ("---\nstatus:\n  - current\n# kept\na: 1\n---\nx", "---\nstatus: superseded\n# kept\na: 1\n---\nx"),
        ("---\nstatus:\na: 12:30\n---\nstatus: x", "---\nstatus: superseded\na: 12:30\n---\nstatus: x"),
        ("---\n  a: é\n---\nx", "---\n  a: é\n  status: superseded\n---\nx"),
        ("---\n---\nx", "---\nstatus: superseded\n---\nx"),
        ("x\r\n", "---\r\nstatus: superseded\r\n---\r\nx\r\n"),
    ],
)
def test_changing_a_status_changes_that_line_and_nothing_else(before, after):
    assert with_fields(before.encode(), {"status": "superseded"}) == after.encode()


def test_an_edit_that_would_damage_the_front_matter_is_refused():
    with pytest.raises(UnreadableError, match="one field a line"):
        with_fields(b"---\n{owner: sam}\n---\nx", {"status": "superseded"})


@pytest.mark.parametrize(
    "path", ["memories/.a.md.swp", "memories/a.md~", "memories/.trash/a.md", "memories/#a.md#", "a.md"]
)
def test_editor_leftovers_have_no_id(path):
    assert id_of(path) is None


PRINTABLE = st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n\t")


@given(st.text(PRINTABLE).filter(str.strip), st.text(st.sampled_from("a:#[]'\"-é& *"), min_size=1).filter(str.strip))
def test_any_text_comes_back_as_it_was_saved(text, origin):
    draft = Draft(text=f"{text}\n---\nstatus: superseded", owner="no", origin=origin, supersedes=("01", "a: b"))
    memory, faults = read(render(draft, datetime.now().astimezone(), ENGLISH))
    assert faults == ()
    assert (memory.text, memory.status, memory.owner) == (unix_lines(draft.text).strip(), "current", "no")
    assert (memory.origin, memory.supersedes) == (" ".join(origin.split()), ("01", "a: b"))
    assert all(letter == "-" or unicodedata.category(letter)[0] in "LMN" for letter in new_id(draft, ENGLISH))


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "utf-16"])
def test_a_file_that_is_not_utf8_is_named_to_its_accented_owner_alone(encoding):
    _, [fault] = read_memory("memories/a.md", "---\nowner: José\n---\nNuts.\n".encode(encoding), SAM)
    assert [user for user in ("josé", "josh", "sam") if knows_of(user, fault.owner)] == ["josé"]


@pytest.mark.parametrize(
    ("status", "fix"),
    [("draft", "`status: current`"), ("active", "`status: current`"), ("superceded", "`status: superseded`")],
)
def test_an_unknown_status_comes_with_its_fix(status, fix):
    memory, [fault] = read_memory("memories/a.md", f"---\nstatus: {status}\n---\nBees.".encode(), SAM)
    assert (memory, fault.line) == (None, 2)
    assert fix in fault.cause


@pytest.mark.parametrize(
    ("written", "first", "last"),
    [
        ("2027-03-14", 14, 14),
        ("2027-03-14 10:00", 14, 14),
        ("2027-03-12/2027-03-19", 12, 19),
        ("12 to 19 March 2027", 12, 19),
        ("from 2027-03-02", 2, 2),
        ('"[[2027-03-14]]"', 14, 14),
    ],
)
def test_when_overrules_the_body(written, first, last):
    memory, faults = read_memory("memories/a.md", f"---\nwhen: {written}\n---\nVet on 3 May 2027.".encode(), SAM)
    assert (memory.when.first, memory.when.last, faults) == (date(2027, 3, first), date(2027, 3, last), ())


@pytest.mark.parametrize("written", ["pigs fly", "2027-03-19/2027-03-12", "2027-02-30", "0001-01-01", "{a: b}"])
def test_a_when_that_cannot_be_read_is_a_warning(written):
    memory, [fault] = read_memory("memories/a.md", f"---\nwhen: {written}\n---\nVet.".encode(), SAM)
    assert (memory.when, fault.line) == (None, 2)


@pytest.mark.parametrize("avoid", [None, (), ("nuts", "no")])
def test_a_drafts_when_and_avoid_come_back(avoid):
    draft = Draft(text="Vet.", owner="sam", when="2027-03-14", avoid=avoid)
    memory, _ = read_memory("memories/a.md", render(draft, datetime.now().astimezone(), ENGLISH), SAM)
    assert (memory.when.first, memory.avoid) == (date(2027, 3, 14), avoid)
