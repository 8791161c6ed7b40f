import sys
from pathlib import Path

import click

from watcher.cli.output import Styled, show, styled


@click.command("diff")
@click.argument("name", metavar="ID")
@click.option("--since", metavar="WHEN", help="A date, a time ago such as 7d, or a change's name.")
@click.option("--unified", is_flag=True, help="Print a unified diff of the snapshots, for other tools.")
@click.pass_obj
def command(root: Path, name: str, since: str | None, unified: bool) -> None:
    """Show a watch's last change, or all that changed since some time."""
    from watcher.archive.history import Versions
    from watcher.archive.layout import CONTENT, join
    from watcher.cli.reading import Archive
    from watcher.compare.diff import Op
    from watcher.compare.plain import brackets, plain_lines

    archive = Archive(root)
    changes = archive.changes_of(name)
    if since:
        later = changes[changes.index(archive.last_at(changes, since, day_ends=False) or changes[0]) + 1 :]
    else:
        later = [change for change in changes if change.event in ("changed", "minor")][-1:]
    documents: dict[str, Versions] = {}
    for change in later:
        for folder, versions in change.documents.items():
            documents[folder] = Versions(documents.get(folder, versions).old, versions.new)
    documents = {folder: versions for folder, versions in documents.items() if versions.old != versions.new}
    if not documents:
        show(f"No change since {since or 'the first snapshot'}.", to_errors=unified)

    def paint(op: Op, text: str) -> str:
        return styled(text if op != "removed" else brackets(op, text), op)

    for folder, versions in documents.items():
        diff, path = archive.history.diff(versions), join(changes[0].watch_id, folder)
        if unified:
            show(diff.unified(join(path, CONTENT)).removesuffix("\n"))
            continue
        show(styled(path, bold=True), styled(f"  {archive.local(later[-1].time)}", dim=True))
        for line in plain_lines(diff, paint=paint if sys.stdout.isatty() else None):
            show(Styled(line) if sys.stdout.isatty() else line)
