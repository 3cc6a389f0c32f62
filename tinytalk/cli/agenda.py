"""`tinytalk agenda`: what is coming, as text or as a calendar file."""

from contextlib import closing

import click

from tinytalk.chat.session import Session
from tinytalk.cli import plain
from tinytalk.cli.ask import finish
from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import tell
from tinytalk.errors import TinyTalkError
from tinytalk.memory.agenda import agenda, read_days
from tinytalk.memory.service import MemoryService
from tinytalk.settings import Settings
from tinytalk.text import counted


@click.command("agenda")
@click.argument("span", nargs=-1)
@click.option("--ics", is_flag=True, help="Print an iCalendar file: of every coming plan, unless a span is given.")
@click.option("--private", is_flag=True, help="With --ics, include private plans.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@with_settings
def command(settings: Settings, span: tuple[str, ...], ics: bool, private: bool, as_json: bool) -> None:
    """List your plans for the next 30 days, or for SPAN: tomorrow, next week, March, all."""
    if (ics and as_json) or (private and not ics):
        raise TinyTalkError("--ics and --json cannot go together." if ics else "--private goes with --ics.")
    if ics:
        _export(settings, " ".join(span) or "all", private=private)
        return
    with Session(settings) as session:
        session.start()
        finish(plain.send(session, " ".join(["/agenda", *span]), as_json=as_json, alone=True))


def _export(settings: Settings, span: str, *, private: bool) -> None:
    from tinytalk.memory.agenda_file import as_ics

    with closing(MemoryService(settings)) as memory:
        notes = memory.catch_up()
        snapshot, audience = memory.snapshot, memory.audience
        found = agenda(snapshot, audience, read_days(span, snapshot, audience), private=True)
    plans = [plan for plan in found.memories if private or not plan.private]
    click.echo(as_ics(plans, audience.now), nl=False)
    if withheld := len(found.memories) - len(plans):
        notes.append(f"Left out: {counted(withheld, 'private plan')}. Add --private to include them.")
    if found.unplaced:
        notes.append(f"Left out: {counted(len(found.unplaced), 'file')} with a day but no `created` or `when`.")
    for note in [*notes, f"Exported {counted(len(plans), 'plan')}."]:
        tell(note)
