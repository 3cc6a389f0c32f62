import pytest
from hypothesis import given
from hypothesis import strategies as st

from tinytalk.language.negation import has_negation, under_denial
from tinytalk.language.sentences import pieces, sentences


@pytest.mark.parametrize("prose", [False, True])
@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Marsh came, e.g. on Monday.", "She left."],
        ["Part no. 12 is in fig. 3.", "I ate a fig.", "Capt. Holt said no.", "Fine."],
        ["It draws 1.5 m!", "“Really?”", "Yes…", "It does… mostly."],
        ["小船很旧。", "它是红色的！"],
    ],
)
def test_messages_and_documents_are_cut_alike(expected, prose):
    assert sentences(" ".join(expected), prose=prose) == expected


def test_a_message_may_start_a_sentence_in_lower_case_or_on_a_new_line_and_prose_does_not():
    text = "Bring rope, tape etc. and oars\nto Brest."
    assert sentences(text) == ["Bring rope, tape etc.", "and oars", "to Brest."]
    assert sentences(text, prose=True) == [text]


@given(st.text("ab ,;\n"), st.integers(1, 20))
def test_pieces_lose_nothing_and_keep_to_their_length(text, longest):
    found = list(pieces(text, longest))
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(piece) <= longest for piece in found)


@pytest.mark.parametrize(
    ("text", "expected"), [("I Don’t swim", True), ("i cant swim", True), ("Nobody came", True), ("A knot", False)]
)
def test_a_negation_is_found_however_it_is_typed(text, expected):
    assert has_negation(text) is expected


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("Serve it without", True),
        ("Never add salt, sugar or", True),
        ("Use neither salt nor", True),
        ("Don't add salt, but do add", False),
        ("Never serve it without", False),
        ("Add", False),
    ],
)
def test_a_denial_reaches_as_far_as_a_turn(opening, expected):
    assert list(under_denial([*opening.lower().replace(",", "").split(), ""]))[-1] is expected
