"""`tinytalk ask`: one message and its answer, for scripts."""

import sys
from pathlib import Path

import click

from tinytalk.chat import commands
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.session import Session
from tinytalk.chat.turn import LONGEST_MESSAGE
from tinytalk.cli import plain
from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import tell
from tinytalk.domain.receipt import Outcome
from tinytalk.errors import TinyTalkError
from tinytalk.models.backend import Ending
from tinytalk.settings import Settings


@click.command("ask")
@click.argument("words", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print the whole turn as JSON.")
@click.option("--unsaved", is_flag=True, help="Keep no transcript.")
@click.option(
    "--attach",
    "files",
    metavar="FILE",
    type=click.Path(path_type=Path),
    multiple=True,
    help="A file to ask about. It can be repeated.",
)
@with_settings
def command(settings: Settings, words: tuple[str, ...], as_json: bool, unsaved: bool, files: tuple[Path, ...]) -> None:
    """Send one message and print the answer. Piped input goes with it."""
    asked, piped = " ".join(words), _piped()
    if not (asked or piped).strip():
        raise click.UsageError('Give a message: tinytalk ask "…", or pipe one in.')
    with Session(settings) as session:
        if unsaved:
            session.start(unsaved=True)
        attachments = session.conversation.attachments
        attachments.one_message_only = True
        for file in attachments.attach(files):
            for remark in file.remarks:
                tell(f"Warning: {remark}")
        # Beside a question, piped text is material to work on: nothing in it is a command or a request to remember.
        material = piped if asked and piped and not commands.is_command(asked) else None
        text = asked if material else f"{asked} {piped}".strip()
        finish(plain.send(session, text, material=material, as_json=as_json, alone=True))


def finish(turn: Turn) -> None:
    not_saved = turn.memory and turn.memory.outcome is Outcome.NOT_SAVED and turn.answered_by is not AnsweredBy.MODEL
    if turn.answered_by is AnsweredBy.REFUSED or turn.ending is Ending.FAILED or not_saved:
        sys.exit(1)


def _piped() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    content = sys.stdin.buffer.read(4 * LONGEST_MESSAGE + 1)
    if len(content) > 4 * LONGEST_MESSAGE:
        raise TinyTalkError(
            f"The piped input is over {LONGEST_MESSAGE:,} characters. tinytalk ingest takes a document."
        )
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").strip()
    except UnicodeDecodeError:
        raise TinyTalkError("The piped input is not UTF-8 text. Convert it, with iconv for one.") from None
