"""How quick the interface is, each figure beside its baseline. Runs the real `tinytalk` in a pseudo-terminal (POSIX).

python scripts/bench_interface.py [--model NAME] [--quick]
"""

import argparse
import fcntl
import json
import os
import pty
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil

from tinytalk import places
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.models.backend import Ending, Finished, Message, ModelInfo, Prompt, Words
from tinytalk.models.download.fetch import get_model
from tinytalk.settings import Settings

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Write a message")
Empty().run()
"""
TINYTALK = "from tinytalk.cli.main import main; main()"
TIMED_TINYTALK = """
import json, os, time
from tinytalk.chat import turn as turns
from tinytalk.models.backend import Words
send = turns.take_turn
def timed(self, text, listen=lambda _: None, stop=None, **more):
    times = []
    def note(happening):
        if isinstance(happening, Words):
            times.append(time.perf_counter())
            if len(times) == 1:
                with open(os.environ["BENCH_LOG"], "a") as log:
                    log.write(" ")
        listen(happening)
    turn = send(self, text, note, stop, **more)
    with open(os.environ["BENCH_LOG"], "a") as log:
        print(json.dumps([turn.timing.written_tokens - 1, times[-1] - times[0]] if times else [0, 0]), file=log)
    return turn
turns.take_turn = timed
from tinytalk.cli.main import main; main()
"""
"""Logs a space when a reply starts, and its tokens and seconds when it ends. One piece may hold several tokens."""
LONG_REQUEST = "Write a long essay, with headings and lists, about the history of bread."
REPLY = "Here is **one way** to do it:\n\n1. Read the file.\n2. Count its lines.\n\n```python\nprint(len(lines))\n```"
LETTERS = "αβγδεζηθικλμνξοπρστυφχψω"


class Instant:
    info = ModelInfo(name="instant", window=4096, window_source="the benchmark", counting="by words")

    def count(self, text: str) -> int:
        return len(text.split())

    def render(self, messages: Sequence[Message], *, brief: bool = False) -> Prompt:
        text = "\n".join(message.text for message in messages)
        return Prompt(tuple(messages), text, self.count(text))

    def generate(self, prompt: Prompt, max_tokens: int, **_: object) -> Iterator[Words | Finished]:
        yield Words(REPLY)
        yield Finished(Ending.COMPLETE, prompt.tokens, self.count(REPLY))

    def read_ahead(self, messages: Sequence[Message]) -> None: ...

    def forget(self) -> None: ...

    def close(self) -> None: ...


class Terminal:
    def __init__(self, code: str, arguments: Sequence[str]) -> None:
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 45, 150, 0, 0))
        self._since = time.perf_counter()
        command = [sys.executable, "-c", code, *arguments]
        # As its controlling terminal, so that the app is hung up on if this script is killed.
        self.process = subprocess.Popen(command, preexec_fn=lambda: os.login_tty(theirs))
        os.close(theirs)

    def type(self, keys: str) -> None:
        self._since = time.perf_counter()
        os.write(self._ours, keys.encode())

    def shows(self, text: str) -> float:
        """Milliseconds from the start, or from the last key, until the text is drawn."""
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._ours], [], [], 90)[0]:
                raise SystemExit(f"{text!r} never appeared.")
            seen = seen[-200:] + os.read(self._ours, 1 << 16)
        return (time.perf_counter() - self._since) * 1000

    def rest(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                os.read(self._ours, 1 << 16)

    def settle(self) -> None:
        """Until loading and indexing are over, and so the processor is quiet."""
        process = psutil.Process(self.process.pid)
        used = -1.0
        while True:
            before, used = used, sum(sum(p.cpu_times()[:2]) for p in (process, *process.children()))
            if used - before < 0.04:
                return
            self.rest(0.4)

    def close(self) -> None:
        self.process.terminate()
        with suppress(OSError):
            while select.select([self._ours], [], [], 10)[0] and os.read(self._ours, 1 << 16):
                pass
        self.process.wait()
        os.close(self._ours)


@contextmanager
def terminal(code: str, *arguments: str | Path) -> Iterator[Terminal]:
    opened = Terminal(code, [str(argument) for argument in arguments])
    try:
        yield opened
    finally:
        opened.close()


def compare(what: str, ours: float, baseline: float, unit: str, target: str) -> None:
    print(f"{what:<52}{ours:>8.1f} / {baseline:>7.1f} {unit:<9}{ours / baseline:>5.2f}x  ({target})", flush=True)


def first_frame(folder: Path, runs: int) -> None:
    times: dict[str, list[float]] = {EMPTY_APP: [], TINYTALK: []}
    for _ in range(runs):
        for code, taken in times.items():
            with terminal(code, "--vault", folder / "first") as app:
                taken.append(app.shows("rite a message"))
    ours, empty = median(times[TINYTALK]), median(times[EMPTY_APP])
    compare("first frame / an empty Textual app", ours, empty, "ms", "at most 1.5")


def streaming(folder: Path, runs: int, tokens: int) -> None:
    log = folder / "rates.jsonl"
    os.environ["BENCH_LOG"] = str(log)

    def ask(app: Terminal) -> tuple[int, float]:
        log.write_text("")
        app.type(LONG_REQUEST)
        app.rest(0.3)
        app.type("\r")
        while not log.read_text().endswith("\n"):
            app.rest(0.25)
        written, seconds = json.loads(log.read_text())
        app.rest(0.3)
        app.settle()
        return written, seconds

    options = ("--max-reply", str(tokens), "--vault")
    with (
        terminal(TIMED_TINYTALK, "chat", *options, folder / "lines") as lines,
        terminal(TIMED_TINYTALK, *options, folder / "drawn") as drawn,
    ):
        drawn.shows("window ")
        lines.settle()
        drawn.settle()
        replies = [(ask(drawn), ask(lines)) for _ in range(runs)]
        ours, plain = (sum(n for n, _ in side) / sum(s for _, s in side) for side in zip(*replies, strict=True))
        compare("streaming / tinytalk chat", ours, plain, "tokens/s", "at least 0.9")

        letters = iter(LETTERS)
        idle = [echo(drawn, next(letters)) for _ in range(12)]
        busy: list[float] = []
        while len(busy) < 12:
            log.write_text("")
            drawn.type("\x15")
            drawn.rest(0.5)
            drawn.type(LONG_REQUEST)
            drawn.rest(0.3)
            drawn.type("\r")
            while not log.read_text():
                drawn.rest(0.02)
            while len(busy) < 12 and log.read_text() == " ":
                busy.append(echo(drawn, next(letters)))
        compare("a key's echo while the model writes / at rest", median(busy), median(idle), "ms", "median")
        compare("", max(busy), max(idle), "ms", "slowest")


def echo(app: Terminal, letter: str) -> float:
    app.type(letter)
    taken = app.shows(letter)
    app.rest(0.08)
    return taken


def write_conversation(root: Path, turns: int) -> None:
    """Real turns, with their traces; only the model is left out, since it would take an hour."""
    with Session(Settings(vault=root, user="sam", second_step=False)) as session:
        session.switch_model(Instant())
        take_turn(session, "Remember this: I count lines with Python")
        for n in range(2, turns + 1):
            take_turn(session, f"Question-{n}: how do I count lines?")


def long_conversation(folder: Path, runs: int, turns: int) -> None:
    figures = []
    for count in (turns, 10):
        root = folder / f"turns-{count}"
        write_conversation(root, count)
        times = []
        for run in range(runs):
            with terminal(TINYTALK, "--vault", root, "--continue") as app:
                times.append(app.shows(f"Question-{count}:"))
                if run == 0:
                    app.settle()
                    megabytes = psutil.Process(app.process.pid).memory_info().rss / 1e6
        figures.append((median(times), megabytes))
    (long_ms, long_mb), (short_ms, short_mb) = figures
    compare(f"--continue with {turns:,} turns / with 10", long_ms, short_ms, "ms", "at most 2")
    compare("", long_mb, short_mb, "MB", "at most 1.5")


def browser(folder: Path, memories: int) -> None:
    figures = []
    for count in (memories, 100):
        root = folder / f"memories-{count}"
        (root / "memories").mkdir(parents=True)
        for n in range(count):
            (root / "memories" / f"{n}.md").write_text(f"Parcel {n} went to shelf x{n % 100:02}.\n", encoding="utf-8")
        with terminal(TINYTALK, "--vault", root) as app:
            app.shows("window ")
            app.settle()
            app.type("\x06")
            opened = app.shows(f"{count:,} of {count:,}")
            app.type("x")
            app.settle()
            keys = []
            for key, share in (("4", 10), ("2", 100), ("\x7f", 10), ("\x7f", 1)) * 3:
                app.type(key)
                keys.append(app.shows(f"{count // share:,} of {count:,}"))
                app.rest(0.1)
        figures.append((opened, median(keys)))
    (large_open, large_key), (small_open, small_key) = figures
    compare(f"opening the browser at {memories:,} memories / at 100", large_open, small_open, "ms", "usable")
    compare("a key in its filter", large_key, small_key, "ms", "usable")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that the benchmark runs")
    parser.add_argument("--only", choices=["frame", "streaming", "conversation", "browser"])
    options = parser.parse_args()
    quick = options.quick
    get_model(options.model)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(
            TINYTALK_MODELS_DIR=str(places.models_folder()),
            TINYTALK_HOME=name,
            TINYTALK_MODEL=options.model,
            # Embedding 10,000 memories for the second step takes minutes, and nothing here depends on it.
            TINYTALK_SECOND_STEP="false",
            TERM="xterm-256color",
            COLUMNS="150",
            LINES="45",
        )
        parts: dict[str, Callable[[], None]] = {
            "frame": lambda: first_frame(folder, 2 if quick else 7),
            "streaming": lambda: streaming(folder, 1 if quick else 3, 60 if quick else 200),
            "conversation": lambda: long_conversation(folder, 1 if quick else 3, 50 if quick else 1000),
            "browser": lambda: browser(folder, 200 if quick else 10_000),
        }
        for part, measure in parts.items():
            if options.only in (None, part):
                measure()


if __name__ == "__main__":
    main()
