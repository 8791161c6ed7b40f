from pathlib import Path

import click

from watcher.cli.running import no_notify_option, reported, run_options


@click.command("record")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--all", "everything", is_flag=True, help="Expect a result for watches that are not due, too.")
@no_notify_option
@run_options
@click.pass_obj
def command(
    root: Path, files: tuple[Path, ...], everything: bool, no_notify: bool, push: bool, local: bool, as_json: bool
) -> None:
    """Commit what `watcher fetch` found, build the site and notify.

    A stale, repeated or damaged file is refused, and the others are recorded. The watches of a refused or missing
    shard stay due.
    """
    from watcher.pipeline import Run
    from watcher.shards.stages import record_shards

    run = Run(root)
    with reported(run, as_json), run.holding(push=push, local=local):
        record_shards(run, files, force=everything, notify=not no_notify)
