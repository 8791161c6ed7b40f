from pathlib import Path

import click

from watcher.cli.output import json_option, show, show_json, show_table, styled


@click.command("log")
@click.argument("name", metavar="[ID]", required=False)
@click.option("-n", "--limit", type=click.IntRange(1), help="Show only this many of the newest changes.")
@json_option
@click.pass_obj
def command(root: Path, name: str | None, limit: int | None, as_json: bool) -> None:
    """List the changes, newest first."""
    from watcher.cli.reading import Archive

    archive = Archive(root)
    history = archive.history
    oldest_first = archive.changes_of(name) if name else history.newest(limit) if limit else history.after(None)
    changes = oldest_first[::-1][:limit]
    if as_json:
        keys = ("name", "id", "outcome", "time", "summary", "commit")
        facts = ((each.name, each.watch_id, each.event, each.time, each.summary, each.commit) for each in changes)
        show_json({"changes": [dict(zip(keys, values, strict=True)) for values in facts]})
    elif changes:
        show_table(
            [
                (
                    archive.local(each.time),
                    styled(each.event, each.event),
                    each.name if name else each.watch_id,
                    each.summary,
                )
                for each in changes
            ]
        )
    else:
        show("Nothing has been recorded yet.")
