"""What a step tells the runner: annotations, masks, outputs and the job's summary. Outside Actions, nothing."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Literal

import github_action_utils as actions

from watcher.config.environment import BUNDLE, variables_of
from watcher.config.load import ConfigError
from watcher.config.model import FILE_NAME
from watcher.github.environment import in_actions, inert
from watcher.text import printable

# The runner shows no more than this many of a kind in one step.
MOST_ANNOTATIONS = 10
# A mask of "true" or "587" would garble the log, and the runner drops any output that holds a masked value.
_SHORTEST_MASKED = 6


def annotate(level: Literal["error", "warning", "notice"], title: str, message: str, line: int | None = None) -> None:
    """With a line, it is shown on that line of `watches.toml`."""
    if in_actions():
        # The runner reads both streams, and standard output may be JSON.
        with redirect_stdout(sys.stderr):
            text = inert(printable(message))[:4000]
            getattr(actions, level)(text, title=title, file=FILE_NAME if line else None, line=line)


@contextmanager
def annotating_config_errors() -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        for problem in error.problems[:MOST_ANNOTATIONS]:
            annotate("error", f"{FILE_NAME} is not valid", problem.message, problem.line)
        raise


def mask_secrets() -> None:
    """The runner masks the one secret line by line, which leaves the bare values readable."""
    values = variables_of(os.environ.get(BUNDLE, ""), BUNDLE).values() if in_actions() else ()
    for line in {line.strip() for value in values for line in value.splitlines()}:
        if len(line) >= _SHORTEST_MASKED:
            # Spelled as documented. The library's `add_mask` adds a space, and a runner that minds prints the secret.
            actions.echo(f"::add-mask::{line.replace('%', '%25')}")


def set_output(name: str, value: object) -> None:
    if in_actions() and os.environ.get("GITHUB_OUTPUT"):
        actions.set_output(name, str(value).lower() if isinstance(value, bool) else value)


def set_variable(name: str, value: str) -> None:
    """For the job's later steps."""
    if in_actions() and os.environ.get("GITHUB_ENV"):
        actions.set_env(name, value)


def add_summary(markdown: str) -> None:
    if markdown and in_actions() and os.environ.get("GITHUB_STEP_SUMMARY"):
        actions.append_job_summary(f"{markdown}\n")
