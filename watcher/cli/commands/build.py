from pathlib import Path

import click

from watcher.cli.output import quiet_option
from watcher.cli.running import reported


@click.command("build")
@quiet_option
@click.pass_obj
def command(root: Path) -> None:
    """Build the site and feeds from the archive."""
    from watcher.pipeline import Run

    run = Run(root)
    with reported(run, as_json=False), run.holding(push=False, local=True):
        run.build()
