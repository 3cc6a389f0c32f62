"""`tinytalk models`: list the catalogue, and fetch a model ahead of time."""

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import progress, say
from tinytalk.models import catalogue, embedders, stand_ins
from tinytalk.settings import Settings


@click.group("models")
def command() -> None:
    """List the models, or fetch one."""


@command.command("list")
@with_settings
def _list(settings: Settings) -> None:
    """Show the models that have a name, and which of them are on this machine."""
    listings = catalogue.list_models()
    width = max(len(listing.name) for listing in listings)
    for listing in listings:
        states = {"default": listing.default, "fetched": listing.fetched, "too large here": not listing.fits}
        notes = ", ".join(state for state, holds in states.items() if holds)
        size = f"{listing.size / 1e9:.1f} GB"
        say(f"{listing.name:<{width}}  {size:>7}  {listing.summary}" + (f" ({notes})" if notes else ""))
    for stand_in in _stand_ins():
        say(f"{stand_in}.")


@command.command("get")
@click.argument("name", required=False)
@with_settings
def _get(settings: Settings, name: str | None) -> None:
    """Fetch NAME, or else the model in use, and print the path of its GGUF.

    `default` also fetches the embedders and the reader, and asks the hub again for any default that it once refused.
    """
    from tinytalk.language.learned.tokens import Vocabulary
    from tinytalk.models.download.fetch import get_model

    name = name or settings.model or catalogue.DEFAULT
    refused_before = _stand_ins()
    with progress() as report:
        if catalogue.is_default(name):
            embedders.fetch_embedders(report)
            Vocabulary(report)
        path = get_model(name, report, ask_again=True)
    for stand_in in _stand_ins():
        if catalogue.is_default(name) and stand_in in refused_before:
            say(f"No change: {stand_in}.")
    say(str(path))


def _stand_ins() -> list[stand_ins.StandIn]:
    return list(filter(None, map(stand_ins.recorded, stand_ins.Job)))
