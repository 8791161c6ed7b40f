"""Stand-ins for the marketplace actions. act runs this file as `marketplace.py ACTION main|post`."""

import base64
import os
import shutil
import subprocess
import sys
from pathlib import Path


def given(name, default=""):
    return os.environ.get(f"INPUT_{name.upper()}") or default


def store(*parts):
    """What outlives a job: caches, artifacts and the deployed site."""
    return Path(os.environ["STAND_IN_STORE"], *parts)


def artifacts():
    return store("artifacts", given("run-id", os.environ["GITHUB_RUN_ID"]))


def copy(source, target):
    shutil.copytree(source, target, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))


def checkout():
    assert given("persist-credentials") == "false"
    ref, depth = given("ref", os.environ["GITHUB_REF"]), given("fetch-depth", "1")
    branch = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None
    tracking = f"refs/remotes/origin/{branch}" if branch else "refs/remotes/pull/merge"
    wanted = [f"--depth={depth}"] if depth != "0" else ["+refs/heads/*:refs/remotes/origin/*"]
    login = base64.b64encode(f"x-access-token:{given('token')}".encode()).decode()
    for arguments in (
        ["init", "--quiet"],
        ["remote", "add", "origin", f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['GITHUB_REPOSITORY']}.git"],
        [
            "-c",
            f"http.extraHeader=Authorization: Basic {login}",
            "fetch",
            "-q",
            "origin",
            *wanted,
            f"+{ref}:{tracking}",
        ],
        ["checkout", "--quiet", *(["-B", branch] if branch else []), tracking],
    ):
        subprocess.run(["git", *arguments], check=True)


def cache():
    if saved := sorted(store("cache").glob(f"{given('restore-keys')}*")):
        shutil.copytree(saved[-1], given("path"))
        print(f"Restored the cache {saved[-1].name}")


def cache_post():
    if Path(given("path")).exists():
        shutil.copytree(given("path"), store("cache", given("key")))


def upload_artifact():
    copy(given("path"), artifacts() / given("name"))


def download_artifact():
    found = [path for path in artifacts().glob(given("name") or given("pattern")) if path.name != os.environ["LOST"]]
    assert found, "There is no such artifact."
    for path in found:
        copy(path, given("path"))


def upload_pages_artifact():
    copy(given("path"), artifacts() / "github-pages")


def deploy_pages():
    copy(artifacts() / "github-pages", store("pages"))


def setup_uv():
    """uv is on the PATH already."""
    assert subprocess.check_output(["uv", "--version"], text=True).split()[1] == given("version")


if __name__ == "__main__":
    action, stage = sys.argv[1].replace("-", "_"), sys.argv[2]
    if step := globals().get(f"{action}_post") if stage == "post" else globals()[action]:
        step()
