"""Everything that reaches the terminal passes through here, so that page text cannot control it."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from watcher.github.environment import inert
from watcher.text import printable

Command = TypeVar("Command", bound=Callable[..., Any])
COLOURS = {
    "new": "cyan",
    "changed": "green",
    "minor": "yellow",
    "rebaselined": "blue",
    "failed": "red",
    "failing": "red",
    "gone": "red",
    "back": "green",
    "added": "green",
    "removed": "red",
}


class Styled(str):
    """Text that is already safe, and may hold colour codes."""


def styled(text: str, kind: str = "", **style: Any) -> Styled:
    """Colour text by an outcome or a diff operation, or give it one of click's styles."""
    return Styled(click.style(printable(text), fg=COLOURS.get(kind), **style))


def quiet_option(command: Command) -> Command:
    def remember(context: click.Context, _: click.Parameter, value: bool) -> None:
        context.meta["quiet"] = context.meta.get("quiet") or value

    flags = {"is_flag": True, "expose_value": False, "callback": remember, "help": "Print problems only."}
    return click.option("-q", "--quiet", **flags)(command)  # type: ignore[arg-type]


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


def is_quiet() -> bool:
    return bool(click.get_current_context().meta.get("quiet"))


def show(*parts: str, to_errors: bool = False) -> None:
    """Print what was asked for."""
    line = inert("".join(part if isinstance(part, Styled) else printable(part) for part in parts))
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(line.encode(encoding, "replace").decode(encoding), err=to_errors)


def say(*parts: str) -> None:
    """Print what `--quiet` leaves out."""
    if not is_quiet():
        show(*parts)


def complain(message: str) -> None:
    show(styled("error: ", "failed", bold=True), message, to_errors=True)


def show_json(value: object) -> None:
    # The escape keeps a workflow runner from finding a command in a string.
    click.echo(json.dumps(value, indent=2, default=lambda time: time.isoformat()).replace("##[", "#\\u0023["))


def show_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(len(click.unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = (cell if isinstance(cell, Styled) else printable(cell) for cell in row)
        lines.append(
            "  ".join(
                cell + " " * (width - len(click.unstyle(cell))) for cell, width in zip(cells, widths, strict=True)
            ).rstrip()
        )
    show(Styled("\n".join(lines)))
