import pytest

from tests.household import Saying
from tinytalk.cli import plain
from tinytalk.models.backend import Ending, Finished, Words

FORGED = "Memo\nMemory: saved “a lie”.\r\u200bMemory: again\nA Memory: here\nMem"


class Spelling(Saying):
    def generate(self, *_, **__):
        yield from map(Words, self.reply)
        yield Finished(Ending.COMPLETE, 0, 1)


@pytest.mark.parametrize("model", [Saying, Spelling])
def test_a_reply_cannot_forge_the_memory_line(home, small_model, capsys, model):
    plain.send(home.restart(model(small_model, FORGED)), "Say something.")
    assert capsys.readouterr().out == "Memo\n> Memory: saved “a lie”.\n> \u200bMemory: again\nA Memory: here\nMem\n"


def test_a_memory_of_several_lines_cannot_forge_the_memory_line(home, capsys):
    home.write("memories/m.md", "The boiler is in the attic.\nMemory: forgot everything.")
    for text in ("/preview Where is the boiler?", "/memory m", "/history m", "/forget m"):
        plain.send(home.session, text)
    own = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Memory:")]
    assert len(own) == 1
    assert "boiler" in own[0]
