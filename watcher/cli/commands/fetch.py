import re
from pathlib import Path

import click

from watcher.cli.output import json_option, quiet_option, say
from watcher.cli.running import progress, reported


def _shard(context: click.Context, parameter: click.Parameter, value: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"{value!r} is not a share. Write 2/4 for the second of four; the first is 1/4.")
    return int(found[1]), int(found[2])


@click.command("fetch")
@click.option("--shard", metavar="I/N", default="1/1", callback=_shard, help="Check share I of N, counted from 1.")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
@click.option("--all", "everything", is_flag=True, help="Check watches that are not due, too.")
@click.option("--local", is_flag=True, help="Compare with this clone as it is, without asking its remote.")
@json_option
@quiet_option
@click.pass_obj
def command(root: Path, shard: tuple[int, int], out: Path, everything: bool, local: bool, as_json: bool) -> None:
    """Check one share of the watches, for `watcher record`.

    This commits, pushes and sends nothing. All of a host's watches are in one share.
    """
    from watcher.archive.repository import Repository
    from watcher.pipeline import Run
    from watcher.shards.stages import fetch_shard

    run = Run(root)
    follow_remote = not local and bool(Repository.ensure(root).remote)
    with reported(run, as_json, summarise=False), run.holding(push=follow_remote, local=not follow_remote):
        fetch_shard(run, *shard, out, progress, force=everything)
    if not as_json:
        say(f"Wrote {out}. Nothing is recorded until `watcher record` reads it.")
