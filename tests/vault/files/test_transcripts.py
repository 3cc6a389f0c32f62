from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.defaults import BO, SAM
from tinytalk.domain.transcript import Transcript, Utterance
from tinytalk.vault.files.transcripts import TranscriptError, Transcripts, parse, render

NOON = datetime(2026, 3, 14, 12, tzinfo=UTC)
PIECES = st.sampled_from(
    ["## bo · undated", "---", "> ", "\n", " ", "<!-- {} -->", "<<<<<<< a", ">>>>>>> b", "é", "```"]
)


@given(st.lists(st.lists(PIECES).map("".join), max_size=4), st.booleans())
def test_nothing_that_is_said_can_change_a_transcripts_structure(texts, windows):
    said = (
        Utterance(id=f"{n} -->", speaker="a · <!--", time=NOON, text=t, private=n == 1) for n, t in enumerate(texts)
    )
    conversation = Transcript(id="c", owner="sam", title="a: [b", started=NOON, messages=tuple(said))
    content = render(conversation)
    assert parse("c", content.replace(b"\n", b"\r\n") if windows else content, BO) == conversation


def test_a_damaged_comment_leaves_a_private_turn_private():
    [said] = parse("c", '## sam · undated <!-- {"id": "1", "private": tru -->\n> x'.encode(), SAM).messages
    assert said.private


def test_an_id_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "soul.md").write_text("x")
    with pytest.raises(TranscriptError, match="no conversation"):
        Transcripts(tmp_path, SAM).read("../soul")
