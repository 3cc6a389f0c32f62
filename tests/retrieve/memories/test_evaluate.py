import re
import shutil

import pytest
from click.testing import CliRunner

from tests.retrieve.vaults import SAM
from tinytalk import places
from tinytalk.cli.evaluate import command
from tinytalk.errors import TinyTalkError
from tinytalk.retrieve.memories.evaluate import evaluate


@pytest.fixture
def run(desk, tmp_path):
    desk.write("home/007", "The tent is in the loft.")
    desk.write("code", "The safe code is 1234.", scope="private")
    desk.write("gift", "The present is a kite.", owner="bo")

    def run(content):
        (tmp_path / "q.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return evaluate(tmp_path / "q.yaml", desk.retriever, desk.vault.scan(), SAM)

    return run


def test_the_sample_vault_answers_its_own_questions(tmp_path):
    shutil.copytree(places.shipped("vault"), tmp_path / "sample")
    result = CliRunner().invoke(command, ["--vault", str(tmp_path / "sample")], catch_exceptions=False)
    (words, asked), (whole, _) = (
        map(int, re.search(rf"{row}.*?(\d+) of (\d+)", result.stdout).groups()) for row in ("BM25", "TinyTalk")
    )
    assert asked >= 25
    assert words < 0.9 * asked <= whole


def test_a_miss_is_named_with_its_line_and_reason(run):
    report = run(
        "\ufeff- Ask: Where is the tent?\r\n  Needs: [[007]]\r\n\r\n- {ask: The safe code, needs: code.md}\r\n"
    )
    assert re.search(r"TinyTalk, as sent +1 of 2", report)
    assert "line 4: “The safe code” needs code: private" in report


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no list of questions"),
        ("- ask: Why: not\n", "line 1"),
        ("- just words\n", "one `ask`"),
        ("- {ask: Where}\n", "one `needs`"),
        ("- {ask: Where, need: code}\n", "“need” is not"),
        ("- {ask: Where, needs: []}\n- {ask: What, needs: gift}\n", "line 2: “gift” is not one of your memories"),
        ("- {ask: Où, needs: []}".encode("utf-16"), "UTF-8"),
        ("[" * 5000, "YAML"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(run, content, cause):
    with pytest.raises(TinyTalkError, match=re.escape(cause)):
        run(content)
