"""The real command in a pseudo-terminal: however it ends, it ends, and gives the terminal back."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

termios = pytest.importorskip("termios", reason="needs a POSIX terminal")
LEAVE_THE_ALTERNATE_SCREEN = b"\x1b[?1049l"


class Terminal:
    def __init__(self, *arguments):
        self.ours, self.theirs = os.openpty()
        termios.tcsetwinsize(self.theirs, (30, 120))
        self.modes = termios.tcgetattr(self.theirs)
        command = [sys.executable, "-c", "from tinytalk.cli.main import main; main()", *arguments]
        sized = os.environ | {"COLUMNS": "120", "LINES": "30"}
        self.process = subprocess.Popen(command, stdin=self.theirs, stdout=self.theirs, stderr=self.theirs, env=sized)
        self.output = b""

    def type(self, keys):
        os.write(self.ours, keys.encode())

    def read(self, wait):
        if ready := select.select([self.ours], [], [], wait)[0]:
            self.output += os.read(self.ours, 1 << 16)
        return ready

    def shows(self, text):
        while text.encode() not in self.output:
            assert self.read(120), f"{text!r} never appeared in {self.output[-2000:]!r}"

    def assert_ends_cleanly(self, end):
        children = psutil.Process(self.process.pid).children(recursive=True)
        end()
        while self.read(0.1) or self.process.poll() is None:
            pass
        assert self.process.returncode == 0
        assert LEAVE_THE_ALTERNATE_SCREEN in self.output
        assert b"Traceback" not in self.output
        assert termios.tcgetattr(self.theirs) == self.modes
        assert psutil.wait_procs(children, timeout=30)[1] == []


@pytest.fixture
def terminal():
    opened = []
    yield lambda *arguments: opened.append(Terminal(*arguments)) or opened[-1]
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.ours)
        os.close(each.theirs)


@pytest.fixture
def stalled_hub(monkeypatch, tmp_path):
    """Sends the start of a large file, and never the rest."""
    over = threading.Event()

    class Stalls(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("Content-Length", "50000000")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            with contextlib.suppress(OSError):
                self.wfile.write(bytes(1_000_000))
            over.wait()

    with ThreadingHTTPServer(("127.0.0.1", 0), Stalls) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "3600")
        monkeypatch.setenv("TINYTALK_MODELS_DIR", str(tmp_path / "models"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("HF_TOKEN", "HF_HUB_OFFLINE"):
            monkeypatch.delenv(name, raising=False)
        yield
        over.set()
        server.shutdown()


@pytest.mark.slow
def test_quitting_does_not_wait_for_a_download(terminal, stalled_hub):
    app = terminal("--model", "smollm2-135m")
    app.shows("of 50 MB")
    app.assert_ends_cleanly(lambda: app.type("\x11"))


@pytest.mark.slow
def test_a_signal_in_mid_reply_leaves_no_process_behind(terminal, small_model):
    app = terminal("--model", "smollm2-135m")
    app.shows("window ")
    app.type("Write a long essay about bread.\r")
    app.shows("esc stops")
    app.assert_ends_cleanly(lambda: app.process.send_signal(signal.SIGTERM))
