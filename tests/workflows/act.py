"""Runs a repository's real workflow files with act, on this machine and without Docker."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.support.archive import git
from tests.support.command import clean_environment
from tests.support.github import NAME, TOKEN
from tests.support.programs import program

PROJECT = Path(__file__).parents[2]
_SHIM = 'process.exit(require("child_process").spawnSync({}, {}, {{stdio: "inherit"}}).status)'


class Act:
    def __init__(self, github, folder):
        self.github, self.folder, self.store = github, folder, folder / "store"
        self.secret, self.run_id = "", 0
        self._actions = list(self._stand_ins())
        (folder / "uv.toml").write_text(f'no-index = true\nfind-links = ["{Path(os.environ["WHEELS"]).resolve()}"]\n')

    def run(self, workflow, event, payload=None, *, succeeds=True, lost=""):
        """One run, in which each job starts from a fresh checkout. The artifact named `lost` never arrives."""
        self.run_id += 1
        clone, event_file = self.folder / f"run-{self.run_id}", self.folder / "event.json"
        git(self.folder, "clone", "--quiet", self.github.bare, clone)
        # A scheduled run's event need not say anything about the repository.
        repository = {} if event == "schedule" else {"repository": {"default_branch": "main"}}
        event_file.write_text(json.dumps(repository | (payload or {})))
        variables = {
            "GITHUB_API_URL": self.github.url("/api"),
            "GITHUB_SERVER_URL": self.github.base,
            "GITHUB_REPOSITORY": NAME,
            "GITHUB_RUN_ID": self.run_id,
            "STAND_IN_STORE": self.store,
            "LOST": lost,
            "UV_CONFIG_FILE": self.folder / "uv.toml",
            "UV_CACHE_DIR": self.folder.parent / "uv-cache",
            "WATCHER_ALLOW_ADDRESSES": "127.0.0.1",
        }
        command = [
            *(program("act"), event, f"--workflows=.github/workflows/{workflow}.yml", f"--eventpath={event_file}"),
            *("--platform=ubuntu-24.04=-self-hosted", "--container-daemon-socket=-", "--no-skip-checkout"),
            *("--no-cache-server", "--action-offline-mode", f"--action-cache-path={self.folder / 'act'}"),
            *(f"--secret=GITHUB_TOKEN={TOKEN}", "--secret=WATCHER_ENV", *self._actions),
            *(f"--env={name}={value}" for name, value in variables.items()),
        ]
        quiet = {
            "ACT_DISABLE_VERSION_CHECK": "1",
            "DOCKER_HOST": f"unix://{self.folder}/none",
            "HOME": str(self.folder),
        }
        environment = clean_environment() | quiet | {"WATCHER_ENV": self.secret or "# Empty."}
        environment.pop("PYTHONPATH", None)  # The jobs must use the watcher that they install.
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, cwd=clone, env=environment, text=True, check=False, timeout=900, **pipes)
        (self.folder / f"run-{self.run_id}.log").write_text(done.stdout)
        assert (done.returncode == 0) == succeeds, done.stdout
        return done.stdout

    def _stand_ins(self):
        texts = (path.read_text() for path in PROJECT.glob(".github/**/*.yml"))
        for pin in sorted({pin for text in texts for pin in re.findall(r"uses: (\S+@\w+)", text)}):
            name = re.split("[/@]", pin)[1]
            (folder := self.folder / "actions" / name).mkdir(parents=True)
            for stage in ("main", "post"):
                arguments = [str(Path(__file__).with_name("marketplace.py")), name, stage]
                (folder / f"{stage}.js").write_text(_SHIM.format(json.dumps(sys.executable), json.dumps(arguments)))
            runs = {"using": "node20", "main": "main.js"} | ({"post": "post.js"} if name == "cache" else {})
            inputs = {"token": {"default": "${{ github.token }}"}}
            (folder / "action.yml").write_text(yaml.safe_dump({"name": name, "inputs": inputs, "runs": runs}))
            yield f"--local-repository={pin}={folder}"
