"""`tinytalk ingest`: documents into memories."""

from contextlib import ExitStack, closing
from pathlib import Path

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import progress, say
from tinytalk.errors import TinyTalkError
from tinytalk.memory.opening import open_vault
from tinytalk.models.backend import ChatModel
from tinytalk.progress import Notice
from tinytalk.settings import Settings


@click.command("ingest")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--accept", is_flag=True, help="Make the memories current at once, instead of proposing them.")
@click.option("--verbatim", is_flag=True, help="Use no model: keep each sentence that has a name, number or date.")
@click.option("--left-out", is_flag=True, help="List each sentence that gave no memory, with its place.")
@click.option(
    "--slots",
    type=click.IntRange(1, 16),
    default=1,
    help="How many parts the built-in model works on at once. Each takes the memory of one window.",
)
@with_settings
def command(settings: Settings, path: Path, accept: bool, verbatim: bool, left_out: bool, slots: int) -> None:
    """Turn a document, or a folder of them, into memories: Markdown, text, CSV, PDF, DOCX or HTML."""
    from tinytalk.ingest.documents.documents import ingest

    with ExitStack() as stack:
        vault = stack.enter_context(closing(open_vault(settings.vault, settings.user)))
        report = stack.enter_context(progress())
        for notice in vault.take_notices():
            report(Notice(notice))

        def model() -> ChatModel:
            from tinytalk.models.chat import open_model

            window = settings.window_for(settings.model)
            opened = open_model(settings.model, window=window, threads=settings.threads, slots=slots, report=report)
            return stack.enter_context(closing(opened))

        try:
            result = ingest(
                path,
                vault,
                None if verbatim else model,
                max_reply=settings.max_reply,
                accept=accept,
                list_left_out=left_out,
                report=report,
            )
        except KeyboardInterrupt:
            raise TinyTalkError("Stopped. Run the same command again to go on from here.") from None
    say(str(result))
