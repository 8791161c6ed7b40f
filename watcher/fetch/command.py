"""A shell command's output as a document."""

import os
import re
import selectors
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from watcher.config.environment import for_commands
from watcher.config.secrets import MissingVariable, variables_in
from watcher.fetch import failures
from watcher.fetch.redaction import redactor_for_commands
from watcher.fetch.replies import Failure, Fetched, FetchError
from watcher.fetch.request import MAX_BYTES
from watcher.text import one_line, uncoloured

# More at once would only make each miss its deadline.
AT_ONCE = 8
_turns = threading.Semaphore(AT_ONCE)
_SUPERVISOR = [sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py"))]
_SHELLS = ("sh", "bash", "dash", "ksh", "zsh")
_FIRST_ARGUMENT = re.compile(rb"\$1(?!\d)|\$\{1(:?\?[^}]*)?\}")
_ERROR_BYTES_KEPT, _ERROR_CHARACTERS_SHOWN = 1 << 16, 300
_TOO_LARGE = failures.too_large(MAX_BYTES, "the command's output")


def run_command(command: str, root: Path, seconds: float) -> Fetched | Failure:
    """The document is the file named by `$1` if the command writes one, and otherwise its standard output."""
    environment = for_commands()
    for name in variables_in([command]):
        if not environment.get(name) and f"{name}=" not in command:
            return Failure("other", str(MissingVariable(name)))
    redactor = redactor_for_commands()
    script = f'{command.strip()} "$1"' if _is_script_that_takes_a_file(command, root) else command
    with _turns, tempfile.TemporaryDirectory(prefix="watcher-", ignore_cleanup_errors=True) as folder:
        output = _Output(Path(folder, "document"))
        arguments = [*_SUPERVISOR, folder, "/bin/sh", "-c", script, "sh", str(output.file)]
        pipe = subprocess.PIPE
        try:
            # Leaving this block closes the supervisor's input and waits until it has ended everything.
            with subprocess.Popen(
                arguments, cwd=root, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            ) as process:
                status = output.collect(process, seconds)
            if status == 0:
                return Fetched(body=redactor.data(output.document()), final_url="")
        except FetchError as error:
            return error.failure
        except ValueError:
            return Failure("other", "the command holds a NUL character", "Remove it.")
    errors = redactor.text(output.errors.decode(errors="replace")).replace(folder, "…")
    if status is None:
        cause = f"the command did not end within {seconds:g} s{_end_of(errors)}"
        return Failure("timeout", cause, "Raise `timeout` if it is just slow.")
    return Failure("other", f"the command exited with status {status}{_end_of(errors)}")


class _Output:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.printed, self.errors = bytearray(), bytearray()

    def collect(self, process: "subprocess.Popen[bytes]", seconds: float) -> int | None:
        """The exit status, or `None` at the deadline."""
        assert process.stdout and process.stderr
        deadline = time.monotonic() + seconds
        with selectors.DefaultSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ, self.printed)
            selector.register(process.stderr, selectors.EVENT_READ, self.errors)
            while selector.get_map():
                if time.monotonic() >= deadline:
                    return None
                ready = selector.select(0.1)
                for key, _ in ready:
                    if chunk := os.read(key.fd, 1 << 16):
                        key.data.extend(chunk)
                    else:
                        selector.unregister(key.fileobj)
                del self.errors[:-_ERROR_BYTES_KEPT]
                self._check_size()
                # A process that could not be ended, such as another user's, may keep the pipes open.
                if not ready and process.poll() is not None and not selector.select(0):
                    break
        return process.wait()

    def document(self) -> bytes:
        self._check_size()
        try:
            return self.file.read_bytes() if self.file.is_file() else bytes(self.printed)
        except OSError as error:
            raise FetchError(
                Failure("other", f"the file that the command wrote cannot be read: {error.strerror}")
            ) from None

    def _check_size(self) -> None:
        written = 0
        with suppress(OSError):
            written = self.file.stat().st_size
        if max(len(self.printed), written) > MAX_BYTES:
            raise FetchError(_TOO_LARGE)


def _is_script_that_takes_a_file(command: str, root: Path) -> bool:
    """Whether the command just names a shell script that uses `$1`. Other programs would misread an argument."""
    try:
        *shell, name = shlex.split(command)
        if "/" not in name and not shell:
            return False
        if len(shell) > 1 or (shell and Path(shell[0]).name not in _SHELLS):
            return False
        path = root / Path(name).expanduser()
        if not path.is_file():
            return False
        with path.open("rb") as file:
            text = file.read(1 << 20)
    except (ValueError, OSError, RuntimeError):
        return False
    interpreter = text.partition(b"\n")[0] if text.startswith(b"#!") else b"sh"
    return b"\0" not in text and bool(re.search(rb"sh\b", interpreter) and _FIRST_ARGUMENT.search(text))


def _end_of(errors: str) -> str:
    text = one_line(uncoloured(errors))
    if len(text) > _ERROR_CHARACTERS_SHOWN:
        text = "…" + text[-_ERROR_CHARACTERS_SHOWN:].split(" ", 1)[-1]
    return f": {text}" if text else ""
