"""A person's own command, run once for each item and each kind of trouble."""

import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

from watcher.archive.layout import CONTENT, join
from watcher.errors import WatcherError
from watcher.fetch.command import run_command
from watcher.fetch.replies import Failure
from watcher.notify import wording
from watcher.notify.audits import AuditItem
from watcher.notify.report import Item, Report
from watcher.text import one_line

_SECONDS = 60
_NAMES = ("EVENT", "ID", "SECTION", "TITLE", "URL", "TIME", "SUMMARY", "CHANGE", "DIFF_URL")


def tell_command(command: str, root: Path, report: Report) -> None:
    with tempfile.TemporaryDirectory(prefix="watcher-") as folder:
        # Page text reaches the shell only as quoted values in a file, never as part of the command.
        variables, diff = Path(folder, "variables"), Path(folder, "diff")
        script = f". {shlex.quote(str(variables))}; exec <{shlex.quote(str(diff))} >/dev/null\n{command}"
        for details, text in _events(report):
            exports = (
                f"export WATCHER_{name}={shlex.quote(one_line(details.get(name, ''), 8000))}\n" for name in _NAMES
            )
            variables.write_bytes("".join(exports).encode())
            diff.write_bytes(text.encode())
            if isinstance(reply := run_command(script, root, _SECONDS), Failure):
                raise WatcherError(f"{reply.cause.rstrip('.')}.")


def _events(report: Report) -> Iterator[tuple[dict[str, str], str]]:
    for item in report.items:
        diffs = (
            part.diff.unified(join(item.watch.id, part.folder, CONTENT)) for part in item.parts if not part.is_undone
        )
        yield _details(item, item.change.event, item.diff_link), "".join(diffs)
    for audit in report.audits:
        yield _details(audit, "audit", audit.link), audit.unified()
    for trouble in wording.troubles(report):
        watch, alone = trouble.watches[0][0], len(trouble.watches) == 1
        details = {"EVENT": trouble.kind, "TITLE": trouble.heading, "SUMMARY": trouble.advice}
        details |= {"ID": " ".join(each.id for each, _ in trouble.watches), "URL": watch.shown_url if alone else ""}
        yield details | {"TIME": report.time.isoformat()}, ""


def _details(item: Item | AuditItem, event: str, link: str) -> dict[str, str]:
    watch, section = item.topic
    return {
        "EVENT": event,
        "ID": watch.id,
        "SECTION": section.name if section else "",
        "TITLE": item.title,
        "URL": watch.shown_url,
        "TIME": item.change.time.isoformat(),
        "SUMMARY": item.summary,
        "CHANGE": item.change.name,
        "DIFF_URL": link,
    }
