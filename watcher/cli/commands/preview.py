from pathlib import Path

import click

from watcher.cli.output import json_option, show_json


@click.command("preview")
@click.argument("names", metavar="[ID]...", nargs=-1)
@click.option("--untrusted", is_flag=True, help="Run no command, read no variable and reach no private address.")
@json_option
@click.pass_obj
def command(root: Path, names: tuple[str, ...], untrusted: bool, as_json: bool) -> None:
    """Show what would be kept, and record nothing."""
    import msgspec

    from watcher.archive.history import History
    from watcher.archive.repository import Repository
    from watcher.check.preview import preview_watch
    from watcher.cli.previewing import print_preview
    from watcher.config.load import load

    config = load(root)
    watches = [config.find(name) for name in names] or config.watches
    history = History(Repository(root, config.archive_branch)) if (root / ".git").exists() else None
    previews = (preview_watch(root, watch, history, untrusted=untrusted) for watch in watches)
    if as_json:
        show_json({"watches": msgspec.to_builtins(list(previews))})
    else:
        for preview in previews:
            print_preview(preview)
