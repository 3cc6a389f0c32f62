"""`tinytalk import`: another assistant's chats and memories."""

from contextlib import closing
from pathlib import Path

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import progress, say
from tinytalk.errors import TinyTalkError
from tinytalk.progress import Notice
from tinytalk.settings import Settings


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--suggest", is_flag=True, help="Also propose memories from your own messages.")
@with_settings
def command(settings: Settings, file: Path, suggest: bool) -> None:
    """Import another assistant's chats, its list of memories, contacts or a calendar.

    FILE is an export of ChatGPT, Claude, Gemini or Open WebUI, zipped or not; text with a memory on each line;
    MEMORY.md or USER.md; the MCP memory server's memory.jsonl; JSON Lines of {conversation, id, speaker, time, text};
    contacts as .vcf, or as the CSV of Google or Outlook; or an .ics file.
    """
    from tinytalk.ingest.importing import import_file
    from tinytalk.memory.service import MemoryService

    with closing(MemoryService(settings)) as memory, progress() as report:
        for notice in memory.vault.take_notices():
            report(Notice(notice))
        try:
            result = import_file(file, memory.vault, suggest=memory.worth_keeping if suggest else None, report=report)
        except KeyboardInterrupt:
            raise TinyTalkError("Stopped. Run the same command again to import the rest.") from None
    say(str(result))
