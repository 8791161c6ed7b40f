import tempfile
from pathlib import Path

import click

from watcher.cli.output import say, styled
from watcher.cli.running import print_report
from watcher.errors import UsageError


@click.command("demo")
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path | None) -> None:
    """Run the whole job on a small site that changes, with no network.

    It works in FOLDER, which must be empty, or else in a new temporary folder.
    """
    from watcher.demo.play import play

    root = (folder or Path(tempfile.mkdtemp(prefix="watcher-demo-"))).resolve()
    root.mkdir(parents=True, exist_ok=True)
    if any(root.iterdir()):
        raise UsageError(f"{root} is not empty. Name an empty folder, or none.")
    for caption, report in play(root):
        say(styled(caption, "new", bold=True))
        report.site = report.delivery = None
        print_report(report)
        say()
    say(styled("Have a look:", bold=True))
    say(f"  site     {(root / 'site/index.html').as_uri()}")
    say(f"  feed     {root / 'site/feed.xml'}")
    say(f"  mail     {root / 'outbox'}/")
    say(f"  history  git -C {root} log -p -- '*.md'")
    say(f"  a diff   watcher -C {root} diff terms")
