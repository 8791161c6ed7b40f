from pathlib import Path

import click

from watcher.cli.output import say
from watcher.cli.running import reported, run_options


@click.command("notify")
@run_options
@click.pass_obj
def command(root: Path, push: bool, local: bool, as_json: bool) -> None:
    """Send what is recorded but not yet announced."""
    from watcher.pipeline import Run

    run = Run(root)
    with reported(run, as_json), run.holding(push=push, local=local):
        run.notify()
    if not (as_json or (run.report.delivery and run.report.delivery.sent)):
        say("Nothing is owed to anyone.")
