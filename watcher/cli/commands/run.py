import random
import time
from pathlib import Path

import click

from watcher.cli.running import no_notify_option, progress, reported, run_options


def _seconds(context: click.Context, parameter: click.Parameter, value: str | None) -> float:
    from watcher.config.keys import Invalid, parse_duration

    try:
        return parse_duration(value or "0")
    except Invalid as error:
        raise click.BadParameter(error.message) from None


@click.command("run")
@click.argument("names", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Check watches that are not due, too.")
@no_notify_option
@click.option("--jitter", metavar="TIME", callback=_seconds, help="First wait a random time, up to this long.")
@run_options
@click.pass_obj
def command(
    root: Path,
    names: tuple[str, ...],
    everything: bool,
    no_notify: bool,
    jitter: float,
    push: bool,
    local: bool,
    as_json: bool,
) -> None:
    """Check what is due, commit, build the site and notify.

    Watches that you name are checked whether or not they are due.
    """
    from watcher.pipeline import Run

    time.sleep(random.uniform(0, jitter))
    run = Run(root)
    if not push:
        run.select(names)  # A mistyped name should not start a repository.
    with reported(run, as_json), run.holding(push=push, local=local):
        jobs = run.due(run.select(names), force=everything or bool(names))
        run.finish(run.check(jobs, progress), notify=not no_notify)
