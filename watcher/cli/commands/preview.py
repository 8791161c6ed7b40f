from pathlib import Path

import click

from watcher.cli.output import json_option, show_json


@click.command("preview")
@click.argument("names", metavar="[ID]...", nargs=-1)
@click.option("--base", metavar="REV", help="Show only what differs from this commit, and what a reviewer must weigh.")
@click.option("--untrusted", is_flag=True, help="Run no command, read no variable and reach no private address.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="With --base: save it for the comment.")
@json_option
@click.pass_obj
def command(
    root: Path, names: tuple[str, ...], base: str | None, untrusted: bool, out: Path | None, as_json: bool
) -> None:
    """Show what would be kept, and record nothing."""
    import msgspec

    from watcher.archive.history import History
    from watcher.archive.repository import Repository
    from watcher.cli.previewing import print_preview
    from watcher.cli.reviewing import show_review
    from watcher.config.load import load
    from watcher.github.runner import annotating_config_errors
    from watcher.preview.report import preview_watch

    if out and base is None:
        raise click.UsageError("--out needs --base.")
    with annotating_config_errors():
        config = load(root)
    watches = [config.find(name) for name in names] or config.watches
    if base is not None:
        show_review(root, base, config, watches, out, untrusted=untrusted, as_json=as_json)
        return
    history = History(Repository(root, config.archive_branch)) if (root / ".git").exists() else None
    previews = (preview_watch(root, watch, history, untrusted=untrusted) for watch in watches)
    if as_json:
        show_json({"watches": msgspec.to_builtins(list(previews))})
    else:
        for preview in previews:
            print_preview(preview)
