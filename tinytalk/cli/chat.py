"""`tinytalk chat`: the conversation as plain lines, for screen readers and pipes."""

import json
import sys
import threading
from collections.abc import Iterator

import click

from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.cli import plain
from tinytalk.cli.keyboard import Keyboard
from tinytalk.cli.options import with_settings
from tinytalk.cli.ring import ringing
from tinytalk.cli.terminal import progress, tell
from tinytalk.errors import TinyTalkError
from tinytalk.progress import Report
from tinytalk.settings import Settings

_IDLE_S = 20


@click.command("chat")
@click.option("--json", "as_json", is_flag=True, help='Read one {"text": "…"} a line, and write one object for each.')
@click.option("--continue", "resume_last", is_flag=True, help="Go on with the latest conversation.")
@with_settings
def command(settings: Settings, as_json: bool, resume_last: bool) -> None:
    """Chat in plain lines, for screen readers and pipes."""
    with Session(settings) as session, ringing(session.memory) as start_ringing:
        for notice in () if as_json else session.take_notices():
            tell(notice)
        # Before the model loads, which then starts from this conversation's saved cache, and only once.
        if resume_last:
            tell(take_turn(session, "/resume").reply)
        with progress() as report:
            _load(session, report)
        if due := session.memory.due():
            tell(due)
        start_ringing()
        if sys.stdin.isatty() and not as_json:
            name = session.models.info.name if session.models.info else "no model yet"
            tell(f"TinyTalk, with {name}. Your vault is {session.vault.root}. /help lists commands; /quit leaves.")
        warned: tuple[str, ...] = ()
        for number, line in enumerate(_lines(session, prompt=sys.stdin.isatty() and not as_json), 1):
            if not line.strip():
                continue
            try:
                text, is_draft = _text_of(line, as_json=as_json)
            except ValueError as error:
                refusal = f"Line {number} was not sent: {error}."
                plain.print_json(Turn(reply=refusal, answered_by=AnsweredBy.REFUSED)) if as_json else tell(refusal)
                continue
            if is_draft:
                session.draft(text)
                plain.print_json(Turn())
                continue
            turn = plain.send(session, text, as_json=as_json, warned=warned)
            warned = turn.warnings
            if turn.quit:
                break
        if session.models.info is None:
            sys.exit(1)


def _load(session: Session, report: Report) -> None:
    """The model loads in its own process while this one builds the index."""

    def load_model() -> None:
        try:
            session.load_model(report)
        except TinyTalkError as error:
            tell(f"tinytalk: {error} Saves, lookups and most commands work without a model.")

    loading = threading.Thread(target=load_model, daemon=True)
    loading.start()
    session.memory.index(report)
    session.index_conversations()
    loading.join()


def _lines(session: Session, *, prompt: bool) -> Iterator[bytes]:
    keyboard = Keyboard() if prompt else None
    while True:
        idle = threading.Timer(_IDLE_S, session.idle)
        idle.daemon = True
        idle.start()
        try:
            if keyboard:
                line = f"{keyboard.message('> ')}\n".encode(errors="surrogateescape")
            else:
                line = sys.stdin.buffer.readline()
        except EOFError:
            line = b""
        except KeyboardInterrupt:
            if not prompt:
                raise
            tell("\nType /quit or press Ctrl+D to leave.")
            continue
        finally:
            idle.cancel()
        if not line:
            return
        yield line


def _text_of(line: bytes, *, as_json: bool) -> tuple[str, bool]:
    """The text of a line, and whether it is only a draft."""
    try:
        text = line.decode("utf-8-sig").rstrip("\r\n")
        sent = json.loads(text) if as_json else {"text": text}
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f'it is not JSON ({getattr(error, "msg", "too deep")}). Send {{"text": "…"}} on one line'
        ) from None
    if isinstance(sent, dict) and "text" not in sent and isinstance(draft := sent.get("draft"), str):
        return draft, True
    if not isinstance(sent, dict) or not isinstance(message := sent.get("text"), str):
        raise ValueError('it has no "text" that is a string. Send JSON like {"text": "Hello"}')
    return message, False
