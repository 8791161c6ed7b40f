"""Runs the real command in a process of its own, forked from one that has the slow imports loaded already."""

import ipaddress
import json
import multiprocessing
import os
import socket
import sys
import tempfile
from pathlib import Path

PRELOADED = ["watcher.cli.app", "watcher.pipeline", "tests.support.command"]
CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(PRELOADED)
# The fork server is a fresh interpreter, which must import this checkout.
os.environ["PYTHONPATH"] = str(Path(__file__).parents[2])


def clean_environment():
    """No git identity, no mail server, and no sign of the CI that runs the tests."""
    ours = ("WATCH", "GITHUB_", "GIT_", "GH_", "SSL_CERT")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "WATCHER_DNS_SERVERS": "none"}


class Command:
    """A running `watcher`. Names resolve only through `hosts`, so that no test leaves loopback.

    `patch` is a module-level function that is called in the new process first, to plant a fault.
    """

    def __init__(self, arguments, cwd, env=None, hosts=None, patch=None):
        self._folder = tempfile.TemporaryDirectory()
        environment = clean_environment() | {name: str(value) for name, value in (env or {}).items()}
        details = ([str(each) for each in arguments], str(cwd), environment, hosts or {}, patch, self._folder.name)
        self.process = CONTEXT.Process(target=_main, args=details)
        self.process.start()

    def wait(self, timeout=180):
        self.process.join(timeout)
        if self.process.is_alive():
            self.process.kill()
            raise TimeoutError("watcher did not finish")
        self.status = self.process.exitcode
        self.out, self.err = (Path(self._folder.name, name).read_text() for name in ("out", "err"))
        self._folder.cleanup()
        assert "Traceback" not in self.err, self.err
        return self

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def outcomes(self):
        return {watch["id"]: watch["outcome"] for watch in self.json["watches"]}


def _main(arguments, cwd, environment, hosts, patch, folder):
    from watcher.cli.app import main

    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, name in ((1, "out"), (2, "err")):
        os.dup2(os.open(Path(folder, name), os.O_WRONLY | os.O_CREAT), descriptor)
    real = socket.getaddrinfo

    def resolve(host, *rest, **options):
        host = hosts.get(host, "127.0.0.1" if host == "localhost" else host)
        try:
            ipaddress.ip_address(host)
        except ValueError:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known") from None
        return real(host, *rest, **options)

    socket.getaddrinfo = resolve
    if patch:
        patch()
    sys.argv = ["watcher", *arguments]
    main()
