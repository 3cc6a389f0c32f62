import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")

ECHO = """
import json, sys
from tinytalk.cli.keyboard import Keyboard
keyboard = Keyboard()
while True:
    print(json.dumps(keyboard.message("> ")), file=sys.stderr, flush=True)
"""


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("Hello\r", "Hello"),
        ("Ana wrote:\r\rI live in Graz.\r/quit\r", "Ana wrote:\n\nI live in Graz.\n/quit"),
        ("Read \x1b[200~one\r\ttwo\r\x1b[201~and say why\r", "Read one\n\ttwo\nand say why"),
    ],
)
def test_a_paste_is_one_message_and_what_follows_is_another(keys, message):
    ours, theirs = os.openpty()
    ends = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", ECHO], env=os.environ | {"TERM": "xterm"}, **ends) as child:
        try:
            for typed, heard in ((keys, message), ("Thanks\r", "Thanks")):
                shown = b""
                while b"> " not in shown:
                    shown += os.read(ours, 1)
                os.write(ours, typed.encode())
                assert json.loads(child.stderr.readline()) == heard
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)
