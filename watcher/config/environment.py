"""Variables that arrive as one text: an `--env-file`, or the one repository secret on GitHub."""

import json
import os
from io import StringIO
from pathlib import Path

from watcher.errors import UsageError

BUNDLE = "WATCHER_ENV"


def load_environment(env_file: Path | None) -> None:
    """Add their variables to the environment. What is set there already wins."""
    if env_file:
        data = env_file.read_bytes()
        _adopt(variables_of(data.decode(json.detect_encoding(data), "surrogateescape"), str(env_file)))
    if bundle := os.environ.get(BUNDLE):
        _adopt(variables_of(bundle, BUNDLE))


def variables_of(text: str, origin: str) -> dict[str, str]:
    from dotenv.parser import parse_stream

    bindings = list(parse_stream(StringIO(text)))
    for binding in bindings:
        if binding.error or (binding.key and binding.value is None):
            # The line itself may hold a secret, so it is not shown.
            raise UsageError(f"{origin}:{binding.original.line}: this line is not NAME=value. Check its quotes.")
    return {binding.key: binding.value or "" for binding in bindings if binding.key}


def _adopt(variables: dict[str, str]) -> None:
    os.environ.update({name: value for name, value in variables.items() if not os.environ.get(name)})


def for_commands() -> dict[str, str]:
    """The environment without watcher's own secrets, for programs that `watches.toml` names."""
    hidden = ("WATCHER_", "GITHUB_TOKEN", "GH_TOKEN", "ACTIONS_")
    return {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
