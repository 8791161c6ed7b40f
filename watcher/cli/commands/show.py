from pathlib import Path

import click

from watcher.cli.output import show
from watcher.errors import UsageError


@click.command("show")
@click.argument("name", metavar="ID")
@click.option("--at", "when", metavar="WHEN", help="A date, a time ago such as 7d, or a change's name.")
@click.pass_obj
def command(root: Path, name: str, when: str | None) -> None:
    """Print a watch's text, as it is or as it was."""
    from watcher.archive.layout import CONTENT
    from watcher.cli.reading import Archive

    archive = Archive(root)
    changes = archive.changes_of(name)
    change = archive.last_at(changes, when, day_ends=True) if when else changes[-1]
    if change is None:
        raise UsageError(f"The first snapshot is from {archive.local(changes[0].time)}. Ask for a later time.")
    history = archive.history
    show(history.text(history.blob_at(change.commit, change.watch_id, CONTENT)).removesuffix("\n"))
