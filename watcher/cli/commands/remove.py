from pathlib import Path

import click

from watcher.cli.output import quiet_option, say, styled


@click.command("remove")
@click.argument("name", metavar="ID")
@quiet_option
@click.pass_obj
def command(root: Path, name: str) -> None:
    """Stop watching a page. Its history stays."""
    from watcher.config.edit import save, without_watch
    from watcher.config.load import parse, read_text

    text = read_text(root)
    watch = parse(text).find(name)
    save(root, without_watch(text, watch.id))
    say("Removed ", styled(watch.id, bold=True), " from watches.toml. Its history stays in the archive.")
