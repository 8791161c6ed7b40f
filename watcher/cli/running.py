"""What the commands that record or notify share: their flags, their progress bar and their report."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from watcher.cli.output import Command, complain, is_quiet, json_option, quiet_option, say, show, show_json, styled
from watcher.errors import UsageError, WatcherError
from watcher.github.environment import in_actions
from watcher.text import plural

if TYPE_CHECKING:
    from watcher.check.values import Result
    from watcher.pipeline import Report, Run

no_notify_option = click.option("--no-notify", is_flag=True, help="Leave mail for a later `watcher notify`.")
local_option = click.option(
    "--local", is_flag=True, help="Go ahead without pushing, though the archive is run elsewhere."
)


def run_options(command: Command) -> Command:
    push = click.option("--push", is_flag=True, help="Fetch first, and push the archive and its state.")
    return push(local_option(json_option(quiet_option(command))))


def progress(results: "Iterator[Result]", count: int) -> "Iterable[Result]":
    hidden = is_quiet() or not sys.stderr.isatty() or not count
    with click.progressbar(results, count, label="Checking", show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        yield from bar


@contextmanager
def reported(run: "Run", as_json: bool, *, summarise: bool = True) -> Iterator[None]:
    """Print what a run did, however far it got, and exit with its status."""
    try:
        yield
    except UsageError:
        raise
    except WatcherError as error:
        run.report.problems.append(str(error))
    if as_json:
        show_json(_as_json(run.report))
    else:
        print_report(run.report)
    for problem in run.report.problems:
        complain(problem)
    if summarise and in_actions():
        from watcher.github import summary

        summary.summarise(run)
    if run.report.problems:
        sys.exit(1)


def print_report(report: "Report") -> None:
    from watcher.check.tally import tally

    results = report.results.values()
    for result in results:
        line = (styled(f"{result.outcome:<12}", result.outcome), result.watch_id, "  ", styled(result.detail, dim=True))
        if result.failure:
            show(*line, styled(f". {result.failure.advice}".rstrip(". "), dim=True))
        elif result.steps:
            say(*line)
        for warning in result.warnings:
            show(styled(f"{'warning':<12}", "minor"), result.watch_id, "  ", warning)
    if results:
        say(styled(f"{tally(results)}.", bold=True))
    if report.site:
        say(f"Site: {short_path(report.site / 'index.html')}")
    if report.delivery and report.delivery.outbox:
        outbox = short_path(report.delivery.outbox)
        say(f"No mail server is set (WATCHER_SMTP_URL), so mail went to the local outbox: {outbox}/")
    elif report.delivery and report.delivery.sent:
        say(f"Sent {plural(report.delivery.sent, 'message')}.")


def short_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _as_json(report: "Report") -> dict[str, object]:
    delivery = report.delivery
    return {
        "watches": [
            {"id": result.watch_id, "outcome": result.outcome}
            | ({"cause" if result.failure else "summary": result.detail} if result.detail else {})
            | ({"advice": result.failure.advice} if result.failure and result.failure.advice else {})
            | ({"warnings": result.warnings} if result.warnings else {})
            for result in report.results.values()
        ],
        "sent": delivery.sent if delivery else 0,
        "outbox": str(delivery.outbox) if delivery and delivery.outbox else None,
        "problems": report.problems,
    }
