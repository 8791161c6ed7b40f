"""`watcher init`, and the files that it writes."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import jsonschema
import pytest

from tests.support.archive import git
from tests.support.command import clean_environment
from watcher.config.schema import schema_text

PROJECT = Path(__file__).parents[2]
COMMIT = "0123456789" * 4
SOURCE = f"https://github.com/team/watcher@{COMMIT}"
ACTION = ".github/actions/install/action.yml"


def pinned(root):
    return re.search(r'default: "(git\+.*)"', (root / ACTION).read_text())[1]


def test_an_archive_gets_the_projects_own_workflows_and_no_code(archive, web):
    out = archive.watcher("init", "--from", SOURCE).out
    assert pinned(archive.root) == f"git+{SOURCE}" and "Settings > Pages" in out and "WATCHER_ENV" in out
    workflows = sorted(archive.root.glob(".github/workflows/*"))
    assert [path.stem for path in workflows] == ["comment", "preview", "requests", "watch"]
    for path in (*workflows, *archive.root.glob(".github/ISSUE_TEMPLATE/*")):
        assert path.read_text() == (PROJECT / path.relative_to(archive.root)).read_text()
    archive.watcher("add", web.watch("a", "<p>Some text.</p>")["url"], "--id=a")
    assert archive.run() == {"a": "new"} and not list(archive.root.rglob("*.py"))


def test_nothing_of_the_users_is_overwritten_unasked(archive):
    archive.write('title = "Mine"\n')
    archive.watcher("init", "--from", SOURCE)
    archive.watcher("init", "--from", SOURCE)
    newer = SOURCE.replace("0", "f")
    assert "--update" in archive.watcher("init", "--from", newer, status=2).err
    archive.watcher("init", "--from", newer, "--update")
    assert pinned(archive.root) == f"git+{newer}"
    assert (archive.root / "watches.toml").read_text() == 'title = "Mine"\n'


@pytest.mark.parametrize("source", ["watcher", "watcher==1", f"https://me:word@example.org/w@{COMMIT}", 'https://x/"y'])
def test_only_a_plain_git_url_is_a_source(archive, source):
    assert "git URL" in archive.watcher("init", "--from", source, status=2).err
    assert not list(archive.root.iterdir())


def test_a_tag_becomes_its_commit(archive, tmp_path):
    git(tmp_path, "init", "--quiet", code := tmp_path / "code")
    git(code, "commit", "--quiet", "--allow-empty", "--message=One")
    git(code, "tag", "--annotate", "--message=First", "v1")
    git(code, "commit", "--quiet", "--allow-empty", "--message=Two")
    assert "Could not find 'v2'" in archive.watcher("init", "--from", f"{code.as_uri()}@v2", status=2).err
    archive.watcher("init", "--from", f"git+{code.as_uri()}@v1")
    assert pinned(archive.root) == f"git+{code.as_uri()}@{git(code, 'rev-parse', 'HEAD~')}"


def test_an_installed_watcher_pins_where_it_came_from(archive, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")

    def init(record):
        (next(installed.glob("*.dist-info")) / "direct_url.json").write_text(json.dumps(record))
        shutil.rmtree(archive.root / ".github", ignore_errors=True)
        command, environment = [sys.executable, "-m", "watcher", "init"], clean_environment()
        environment["PYTHONPATH"] = str(installed)
        done = subprocess.run(command, cwd=archive.root, env=environment, capture_output=True, text=True, check=False)
        return done.stderr or pinned(archive.root)

    assert "--from" in init({"url": "file:///a.whl", "archive_info": {}})
    assert init({"url": "https://github.com/team/watcher", "vcs_info": {"commit_id": COMMIT}}) == f"git+{SOURCE}"
    git(tmp_path, "init", "--quiet", clone := tmp_path / "clone")
    git(clone, "remote", "add", "origin", "git@github.com:team/fork.git")
    git(clone, "commit", "--quiet", "--allow-empty", "--message=Pushed")
    git(clone, "update-ref", "refs/remotes/origin/main", "HEAD")
    from_clone = {"url": clone.as_uri(), "dir_info": {}}
    expected = f"git+https://github.com/team/fork@{git(clone, 'rev-parse', 'HEAD')}"
    assert init(from_clone) == expected
    git(clone, "commit", "--quiet", "--allow-empty", "--message=A snapshot that no runner could fetch")
    assert init(from_clone) == expected


def test_every_action_is_pinned_to_a_commit():
    uses = [each for path in PROJECT.glob(".github/**/*.yml") for each in re.findall(r"uses: (\S+)", path.read_text())]
    assert uses and all(re.fullmatch(r"\./.*|[\w/-]+@[0-9a-f]{40}", each) for each in uses)


def test_the_schema_takes_what_the_manual_shows():
    validator = jsonschema.Draft7Validator(schema := json.loads(schema_text()))
    validator.check_schema(schema)
    manual = "".join(path.read_text() for path in PROJECT.glob("docs/*.md"))
    for text in (*re.findall(r"```toml\n(.*?)```", manual, re.DOTALL), 'watch = [{url = "x", crawl = true}]'):
        validator.validate(tomllib.loads(text))
    wrong = ['selct = "a"', 'content = "all"', 'paused = "no"', 'command = "ls"', "crawl.depth = 1"]
    for text in (*(f'[[watch]]\nurl = "x"\n{line}' for line in wrong), 'defaults.id = "a"', "watches = []"):
        assert not validator.is_valid(tomllib.loads(text)), text


def test_the_projects_own_schema_is_current():
    assert (PROJECT / "watches.schema.json").read_text() == schema_text(), "Run `make schema`."


def installed_from_a_folder():
    from watcher.github import source

    source._running_installation = lambda: ("file:///srv/watcher", COMMIT)


def test_a_source_on_this_machine_is_pinned_and_named_as_a_step_to_do(archive):
    assert "cannot reach that folder" in archive.watcher("init", patch=installed_from_a_folder).out
    assert f"git+file:///srv/watcher@{COMMIT}" in (archive.root / ".github/actions/install/action.yml").read_text()
