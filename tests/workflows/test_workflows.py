"""The workflow files, executed. `make workflows` runs these in a network that has only loopback."""

import os
import shutil
import socket

import pytest

from tests.support.archive import git, text_part
from tests.support.github import TOKEN, GitHub, form, mentions
from tests.support.web import page
from tests.workflows.act import PROJECT, Act

pytestmark = pytest.mark.skipif("WHEELS" not in os.environ, reason="`make workflows` runs these")
SITE = "https://team.example.org/archive/"
PEOPLE = 'maintainers = ["ana"]\n[people.ana]\ngithub = "ana-gh"\n'


@pytest.fixture
def github(request, tmp_path):
    server = GitHub(tmp_path / "remote.git")
    request.addfinalizer(server.close)
    return server


@pytest.fixture
def act(github, tmp_path):
    assert not {name for _, name in socket.if_nameindex() if name.startswith(("en", "eth", "wl"))}, "Use `unshare -n`."
    return Act(github, tmp_path)


def copy_project(folder):
    """As it stands, without its own watches."""
    for name in ("watcher", ".github"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "constraints.txt", "README.md", ".gitignore"):
        shutil.copy(PROJECT / name, folder)


@pytest.fixture
def code_free(archive, tmp_path):
    """Makes `archive` one that `watcher init` started."""
    copy_project(code := tmp_path / "code")
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message=Code"]):
        git(code, *arguments)
    archive.watcher("init", "--from", code.as_uri())


def publish(archive, github):
    archive.publish_to(github.bare)
    push(archive, "main")


def push(archive, branch):
    archive.git("add", "--all")
    archive.git("commit", "--quiet", "--message=Edit")
    archive.git("push", "--quiet", "origin", f"HEAD:refs/heads/{branch}")


def test_two_scheduled_runs_with_a_change_between_them(archive, code_free, web, smtp, github, act):
    act.secret = f"WATCHER_SMTP_URL={smtp.url}\nWATCH_ANA=ana@example.org"
    archive.configure(web.watch("fees", page("The fee is ten euros.")), top=PEOPLE + 'email = "${WATCH_ANA}"')
    with (archive.root / "watches.toml").open("a") as file:
        file.write(f'[[watch]]\nid = "token"\ncommand = "echo Token: $(env | cat - .git/config | grep -c {TOKEN})"\n')
    publish(archive, github)
    log = act.run("watch", "schedule")
    assert "The site is not published" in log and not (act.store / "pages").exists()
    assert "github.io" not in (first := text_part(*smtp.take())) and "file:" not in first

    github.pages, web["/fees"] = SITE, page("The fee is twelve euros.", "::error::Forged")
    log = act.run("watch", "schedule")
    assert "Restored the cache" in log and "2 watches: 1 changed, 1 unchanged" in log and "ana@example.org" not in log
    assert "Token: 0" in github.git("show", "main:snapshots/token/content.md")
    assert "twelve" in github.git("show", "main:snapshots/fees/content.md")
    assert "twelve" in (act.store / "pages/watches/fees/index.html").read_text()
    assert SITE in text_part(*smtp.take())
    _, alert = github.said_on(github.titled("Changes: fees"))
    assert "+The fee is twelve euros." in alert and mentions(alert) == ["ana-gh"]


def test_a_template_copy_with_a_protected_branch(archive, web, github, act):
    copy_project(archive.root)
    watch = web.watch("fees", page("The fee is ten euros."))
    archive.configure(watch, top=PEOPLE)
    publish(archive, github)
    github.private, github.pages = True, SITE
    rule = github.bare / "hooks/update"
    rule.write_text('#!/bin/sh\n[ "$1" != refs/heads/main ] || [ -z "$REMOTE_USER" ]\n')
    rule.chmod(0o755)
    assert "refused the push" in act.run("watch", "schedule", succeeds=False) and not github.issues

    archive.configure(watch, top=f'archive_branch = "archive"\n{PEOPLE}')
    push(archive, "main")
    act.run("watch", "push", {"ref": "refs/heads/main"})
    assert "ten euros" in github.git("show", "archive:snapshots/fees/content.md")
    assert len(github.comments) == 1 and not (act.store / "pages").exists()


def test_a_sharded_run_and_a_lost_shard(archive, code_free, make_web, github, act):
    hosts = {"a": make_web("127.0.0.2"), "b": make_web("127.0.0.3")}
    archive.configure(*(web.watch(name, page("The first text.")) for name, web in hosts.items()), top="shards = 2")
    publish(archive, github)
    github.pages = SITE
    assert "2 watches: 2 new" in act.run("watch", "schedule")
    for name, web in hosts.items():
        web[f"/{name}"] = page("The second text.")
    log = act.run("watch", "schedule", lost="shard-2", succeeds=False)
    assert "Shard 2/2 is missing" in log
    texts = [github.git("show", f"main:snapshots/{name}/content.md") for name in hosts]
    assert texts == ["The second text.", "The first text."]
    assert "second" in (act.store / "pages/watches/a/index.html").read_text()


def test_a_pull_request_is_previewed_and_commented_on(archive, code_free, web, github, act):
    publish(archive, github)
    secret = web.watch("api", page("Text."), headers={"X-Key": "${WATCH_KEY}"})
    archive.configure(web.watch("news", page("The bridge is closed.")), secret)
    (archive.root / "README.md").write_text("Mine now.\n")
    push(archive, "proposal")
    github.trial_merge(pull := github.open_pull("stranger", "proposal"))
    act.secret = "WATCH_KEY=open-sesame"
    act.run("preview", "pull_request", {"number": 1, "pull_request": {"number": 1}})
    started_by = {"id": act.run_id, "event": "pull_request", "head_sha": github.git("rev-parse", "proposal")}
    act.run("comment", "workflow_run", {"workflow_run": started_by})
    [comment] = github.said_on(pull)
    assert "The bridge is closed." in comment and "`WATCH_KEY` to `127.0.0.1`" in comment and "`README.md`" in comment
    assert not web.requests_for("/api")


def test_a_form_becomes_a_pull_request(archive, code_free, web, github, act):
    publish(archive, github)
    web["/news"] = page("The bridge is closed.")
    github.open_issue("stranger", form(Page_to_watch=web.url("/news"), Name_to_show="$(exit 1) ${{ github.token }}"))
    act.run("requests", "issues", {"action": "opened"})
    [pull] = github.pulls
    assert "The bridge is closed." in pull["body"] and "Closes #1" in pull["body"]
    assert 'title = "$(exit 1) ${{ github.token }}"' in github.git("show", f"{pull['branch']}:watches.toml")
