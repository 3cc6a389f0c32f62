"""`tinytalk completion`: the script that teaches a shell to complete TinyTalk's commands."""

import click
from click.shell_completion import get_completion_class

from tinytalk.cli.options import with_settings
from tinytalk.settings import Settings


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@with_settings
def command(_: Settings, shell: str) -> None:
    """Print a completion script. In ~/.bashrc, for one: eval "$(tinytalk completion bash)"."""
    completer = get_completion_class(shell)
    assert completer
    click.echo(
        completer(click.get_current_context().find_root().command, {}, "tinytalk", "_TINYTALK_COMPLETE").source()
    )
