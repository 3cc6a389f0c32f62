import pytest
from textual._xterm_parser import XTermParser

from tinytalk.tui.chat.composer import Composer
from tinytalk.tui.widgets.line_input import LineInput

TEXTS = [
    "我今天晚上想吃一点清淡的东西" * 5,
    "می\u200cخواهم",
    "क्\u200dष 👩\u200d🔬",
    "你好\u3000世界",
    "quoi\u202f? 5\u00a0€",
]


def as_one_sequence(text):
    """How a terminal reports an input method's phrase under the kitty keyboard protocol."""
    return f"\x1b[0;;{':'.join(str(ord(character)) for character in text)}u"


async def type_in(pilot, sent):
    for key in XTermParser().feed(sent):
        pilot.app.post_message(key)
    await pilot.pause(0.2)


@pytest.mark.parametrize("send", [as_one_sequence, str])
async def test_typed_text_arrives_whole(running, send):
    async with running() as pilot:
        await type_in(pilot, "".join(map(send, TEXTS)) + send("\u202e"))
        assert pilot.app.screen.query_one(Composer).draft == "".join(TEXTS)
        await pilot.press("ctrl+f")
        await pilot.pause(0.3)
        field = pilot.app.screen.query_one(LineInput)
        field.focus()
        await type_in(pilot, send(TEXTS[1]))
        assert field.value == TEXTS[1]
