from pathlib import Path

import click

from watcher.cli.output import say
from watcher.text import plural

_file = click.argument("file", type=click.Path(path_type=Path, readable=False))


@click.group("github")
def command() -> None:
    """Steps of the GitHub workflows. You do not run these yourself."""


@command.command()
@click.pass_obj
def extras(root: Path) -> None:
    """Print the extras that watches.toml needs, separated by commas."""
    from watcher.config.load import load
    from watcher.errors import UsageError
    from watcher.github.prepare import extras

    try:
        click.echo(",".join(extras(load(root))))
    except UsageError:
        click.echo()  # A later step reports the fault, on its line.


@command.command()
def mask() -> None:
    """Hide the values in WATCHER_ENV from the job's log."""
    from watcher.github.runner import mask_secrets

    mask_secrets()


@command.command()
@click.option("--deployed", type=bool, default=None, help="Whether this run's site went out.")
@click.pass_obj
def prepare(root: Path, deployed: bool | None) -> None:
    """Hide the secrets, and tell the job about shards and the site."""
    from watcher.config.load import load
    from watcher.github.prepare import prepare
    from watcher.github.runner import annotating_config_errors, mask_secrets

    mask_secrets()
    with annotating_config_errors():
        prepare(load(root), deployed=deployed)


@command.command()
@_file
def comment(file: Path) -> None:
    """Put the call-outs, and the preview in FILE, on their pull request."""
    from watcher.github.comment import comment_on_pull_requests

    numbers = ", ".join(map(str, comment_on_pull_requests(file)))
    say(f"Commented on pull request {numbers}." if numbers else "No open pull request ends at this commit.")


@command.command("preview-requests")
@_file
@click.pass_obj
def preview_requests(root: Path, file: Path) -> None:
    """Write previews of the open issue forms to FILE."""
    from watcher.github.proposals import preview_requests

    say(f"{plural(preview_requests(root, file), 'request')} to serve.")


@command.command()
@_file
@click.pass_obj
def propose(root: Path, file: Path) -> None:
    """Turn the open issue forms into pull requests, with the previews in FILE."""
    from watcher.github.proposals import propose

    for line in propose(root, file):
        say(line)
