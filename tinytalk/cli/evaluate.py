"""`tinytalk eval`: how well retrieval answers a person's own questions."""

from contextlib import closing
from pathlib import Path

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import progress, say
from tinytalk.domain.memory import plain_name
from tinytalk.domain.policy import Audience, knows_of
from tinytalk.memory.opening import open_vault
from tinytalk.progress import Notice
from tinytalk.retrieve.memories.evaluate import evaluate, read_questions
from tinytalk.retrieve.memories.retriever import Retriever
from tinytalk.settings import Settings


@click.command("eval")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@with_settings
def command(settings: Settings, file: Path | None) -> None:
    """Score your own questions against your vault, ranker by ranker.

    FILE is a YAML list of {ask: QUESTION, needs: ID}. The default is questions.yaml in the vault.
    """
    with closing(open_vault(settings.vault, settings.user)) as vault:
        file = file or vault.root / "questions.yaml"
        # A fault in the file should not have to wait for a first index.
        read_questions(file)
        retriever = Retriever(
            vault.cache,
            second_step=settings.second_step,
            project_dir=settings.project_dir,
            notes_dir=settings.notes,
            threads=settings.threads,
        )
        snapshot = vault.scan()
        faults = (str(fault) for fault in snapshot.faults if knows_of(vault.user, fault.owner))
        with progress() as report:
            for text in (*vault.take_notices(), *faults):
                report(Notice(text))
            retriever.load(report)
            retriever.update(snapshot, report)
        project = plain_name(settings.project) if settings.project else None
        say(evaluate(file, retriever, snapshot, Audience(vault.user, project)))
