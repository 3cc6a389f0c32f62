"""A turn as plain lines: the reply on standard output as it streams, and the rest on standard error."""

import contextlib
import json
import signal
import sys
from collections.abc import Iterator, Sequence
from threading import Event

import click

from tinytalk.chat import json_output
from tinytalk.chat.result import AnsweredBy, Happening, Turn
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.cli.terminal import Display, say, tell
from tinytalk.models.backend import Ending, Words
from tinytalk.progress import Notice, Step
from tinytalk.prompt.holding import Action
from tinytalk.text import Quoting, as_a_warning, one_line, quoted

_TOLD_AS_WARNINGS = (Action.LET_THROUGH, Action.WARNED, Action.WITHHELD)


def send(
    session: Session,
    text: str,
    *,
    material: str | None = None,
    as_json: bool = False,
    alone: bool = False,
    warned: Sequence[str] = (),
) -> Turn:
    """Send a message and print its turn. A message sent `alone` has no next one, in which to take up a suggestion."""
    display, quoting, streamed = Display(bars=sys.stderr.isatty()), Quoting(), False

    def listen(happening: Happening) -> None:
        nonlocal streamed
        if isinstance(happening, Step | Notice):
            display.show(happening)
            return
        display.clear()
        if isinstance(happening, Words) and not as_json:
            click.echo(quoting.take(happening.text), nl=False)
            streamed = True

    try:
        with _stopped_by_ctrl_c() as stop:
            turn = take_turn(session, text, listen, stop, material=material)
    finally:
        display.clear()
        click.echo(quoting.rest(), nl=False)
    if as_json:
        print_json(turn)
    else:
        _print(turn, streamed=streamed, alone=alone, warned=warned)
    return turn


def print_json(turn: Turn) -> None:
    click.echo(json.dumps(json_output.as_json(turn)))


def _print(turn: Turn, *, streamed: bool, alone: bool, warned: Sequence[str]) -> None:
    if streamed:
        click.echo()
    elif turn.answered_by is AnsweredBy.REFUSED and alone:
        tell(f"tinytalk: {_as_text(turn.reply)}")
    elif turn.reply:
        say(_as_text(turn.reply))
    if turn.memory:
        say(one_line(turn.memory.line))
    if turn.ending is Ending.STOPPED:
        tell("Stopped.")
    if done := [f"{one} ({one.id})" for one in turn.enforced if one.action not in _TOLD_AS_WARNINGS]:
        tell(one_line(f"Enforced: {'; '.join(done)}."))
    for notice in turn.notices:
        tell(_as_text(notice))
    for warning in turn.warnings:
        tell(as_a_warning(_as_text(warning), again=warning in warned))
    for number, suggestion in enumerate(() if alone else turn.suggestions, 1):
        say(f"Worth remembering? {quoted(suggestion)} /keep {number} saves it, /dismiss {number} drops it.")


def _as_text(text: str) -> str:
    quoting = Quoting()
    return quoting.take(text) + quoting.rest()


@contextlib.contextmanager
def _stopped_by_ctrl_c() -> Iterator[Event]:
    """The first Ctrl+C stops the reply, and a second one stops the program."""
    stop = Event()

    def interrupt(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    usual = signal.signal(signal.SIGINT, interrupt)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, usual)
