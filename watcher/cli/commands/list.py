from pathlib import Path
from typing import TYPE_CHECKING

import click

from watcher.cli.output import json_option, show, show_json, show_table, styled

if TYPE_CHECKING:
    from watcher.archive.state import WatchState
    from watcher.config.model import Watch


@click.command("list")
@click.option("--tag", help="Only the watches with this tag.")
@json_option
@click.pass_obj
def command(root: Path, tag: str | None, as_json: bool) -> None:
    """List the watches and their health."""
    from watcher.archive.repository import Repository
    from watcher.archive.state import State, WatchState, load_state
    from watcher.config.load import load

    config = load(root)
    state = load_state(Repository(root, config.archive_branch)) if (root / ".git").exists() else State()
    watches = [
        (watch, state.watches.get(watch.id, WatchState())) for watch in config.watches if not tag or tag in watch.tags
    ]
    if as_json:
        show_json({"watches": [_as_json(*pair) for pair in watches]})
    elif not watches:
        show(f"No watch has the tag {tag!r}." if tag else "There are no watches yet. Add one with `watcher add URL`.")
    else:
        rows = [[styled(heading, bold=True) for heading in ("ID", "HEALTH", "CHECKED", "URL")]]
        for watch, known in watches:
            checked = f"{known.checked.astimezone(config.zone):%Y-%m-%d %H:%M}" if known.checked else "never"
            health, moved = _health(watch, known), f" (moved to {known.moved_to})" if known.moved_to else ""
            cause = f" ({known.failure.cause}, {known.failures}× in a row)" if known.failure else ""
            rows.append(
                [styled(watch.id), styled(health, health), styled(checked), styled(watch.shown_url + moved + cause)]
            )
        show_table(rows)


def _health(watch: "Watch", state: "WatchState") -> str:
    return "paused" if watch.paused else "failing" if state.failure else "fine" if state.checked else "new"


def _as_json(watch: "Watch", state: "WatchState") -> dict[str, object]:
    return {
        "id": watch.id,
        "url": watch.shown_url,
        "title": watch.title,
        "tags": watch.tags,
        "private": watch.is_private,
        "health": _health(watch, state),
        "checked": state.checked,
        "failures": state.failures,
        "cause": state.failure and state.failure.cause,
        "moved_to": state.moved_to,
    }
