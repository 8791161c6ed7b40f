"""Runs killed at random moments. `make faults` is the long form; `KILLS` and `SEED` set its length and its luck."""

import os
import random
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress

import pytest

from tests.support.archive import git, text_part
from tests.support.smtp import free_port
from tests.support.web import Reply, page

KILLS, SEED = int(os.environ.get("KILLS", "6")), int(os.environ.get("SEED", "1"))
NAMES = ["north", "east", "south", "west"]


@pytest.fixture
def git_server(tmp_path):
    """A remote that is no child of the run, so that a kill cuts the connection and not the server."""
    port = free_port()
    options = ["--listen=127.0.0.1", f"--port={port}", "--export-all", "--enable=receive-pack", "--reuseaddr"]
    daemon = subprocess.Popen(["git", "daemon", *options, f"--base-path={tmp_path}"], stderr=subprocess.DEVNULL)
    for _ in range(300):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.1)
    yield f"git://127.0.0.1:{port}"
    daemon.terminate()
    daemon.wait()


def site_files(archive):
    paths = (path for path in (archive.root / "site").rglob("*") if path.is_file())
    relative = {path.relative_to(archive.root / "site"): path for path in paths}
    return {name: path.read_bytes() for name, path in relative.items() if not name.parts[0].startswith(".")}


def test_a_killed_run_loses_nothing(archive, web, smtp, git_server, tmp_path):
    chance, bare = random.Random(SEED), tmp_path / "remote.git"

    def edition(word):
        return Reply(page("Some text that stays as it is.", f"The password is {word} today."), etag=f'"{word}"')

    archive.configure(
        *(web.watch(name, edition("none"), notify=["ana@example.org", "bo@example.org"]) for name in NAMES)
    )
    archive.publish_to(bare)
    archive.git("remote", "set-url", "origin", f"{git_server}/remote.git")
    (archive.root / "notes").write_text("staged")
    archive.git("add", "notes")
    (archive.root / "notes").write_text("unstaged")
    archive.run("--push")
    start = time.monotonic()
    archive.run("--push")
    length, kills, subjects = 2 * (time.monotonic() - start), 0, len(archive.subjects())
    while kills < KILLS:
        words = {name: "".join(chance.choices("bcdfghklmnprstvz", k=9)) for name in chance.sample(NAMES, 2)}
        for name, word in words.items():
            web[f"/{name}"] = edition(word)
        victim = archive.start("run", "--push")
        victim.process.join(chance.uniform(0, length))
        with suppress(ProcessLookupError):
            # Either the whole job is cancelled, or watcher alone is killed and its children live on.
            chance.choice([os.killpg, os.kill])(victim.process.pid, signal.SIGKILL)
        victim.process.join()
        killed = victim.process.exitcode == -signal.SIGKILL
        kills, length = kills + killed, length * (1.05 if killed else 0.85)

        archive.run("--push")

        subjects += len(words)
        recorded = git(bare, "log", "--format=%s", "main").splitlines()
        assert len(recorded) == subjects and all(word in "".join(recorded[:2]) for word in words.values())
        mails = smtp.take()
        for address in ("ana@example.org", "bo@example.org"):
            told = "".join(text_part(mail) for mail in mails if mail["To"] == address)
            assert all(f"{word}+}}" in told for word in words.values())
        assert archive.git("status", "--porcelain") == "AM notes"
        assert not list((archive.root / ".git").rglob("*.lock"))
        archive.git("fsck", "--full", "--no-dangling")
        built = site_files(archive)
        (archive.root / "site").rename(tmp_path / "kept")
        archive.watcher("build")
        assert site_files(archive) == built
        shutil.rmtree(archive.root / "site")
        (tmp_path / "kept").rename(archive.root / "site")
