import pytest
from hypothesis import given
from hypothesis import strategies as st

from tinytalk.retrieve.markdown import PASSAGE_LENGTH, code_words, read_note


def test_markup_is_not_searched_and_what_it_points_to_is_kept():
    note = read_note("**Ask** [[Ana|her]] or [the shop](my%20shop.md#hours) about `pay()` #Urgent, not #1 or a#b.")
    assert note.passages[0] == ("Ask her or the shop about pay() #Urgent, not #1 or a#b.", None)
    assert (note.links, note.tags, note.code) == ((("Ana", 0), ("my shop.md", 0)), ("urgent",), ("pay",))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Call charge() in billing/pay.py.", ["charge", "billing/pay.py"]),
        ("max_retries, HttpClient and a::b", ["max_retries", "HttpClient", "a::b"]),
        ("The ledger module belongs to @acme/books", ["ledger", "@acme/books"]),
        ("Plain words, e.g. these. See https://example.org/a_b", []),
    ],
)
def test_names_from_code_are_recognised_without_backticks(text, found):
    assert code_words(text) == found


BLOCKS = st.tuples(
    st.sampled_from(["", "# ", "## ", "- ", "> ", "    ", "1. ", "> - > - > - > - > - > - > - "]), st.integers(1, 200)
)


@given(st.lists(BLOCKS, min_size=1, max_size=8), st.sampled_from(["\n", "\n\n", "\r\n\r\n"]))
def test_splitting_loses_no_word_and_keeps_passages_short(blocks, gap):
    lines = [(mark, [f"w{n}x{k}" for k in range(length)]) for n, (mark, length) in enumerate(blocks)]
    text = gap.join(mark + " ".join(words) for mark, words in lines)
    passages = read_note(text).passages
    for part in ("".join(f" {p.plain}" for p in passages), "".join(f" {p.shown or text}" for p in passages)):
        assert {word for _, words in lines for word in words} <= set(part.replace(":", " ").split())
    assert all(len(passage.shown or text) <= 2 * PASSAGE_LENGTH for passage in passages)
