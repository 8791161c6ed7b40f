"""What the scheduled workflow's steps tell the runner."""

import json

import pytest

from tests.support.github import mentions
from tests.support.web import Reply, page
from watcher.github import links

SITE = "https://watch.example.org/"


def test_the_summary_shows_what_changed_and_failed_but_nothing_private(archive, web, github, job):
    github.private = True
    hidden = [web.watch("hidden", page("Salaries."), private=True), web.watch("hidden2", Reply("", 403), private=True)]
    archive.configure(web.watch("fees", page("The fee is ten.")), web.watch("down", Reply("No", 403)), *hidden)
    archive.run()
    web["/fees"] = page("The fee is | @twelve ##[error]x.")
    archive.run()
    summary = job.summary()
    assert "## 2 watches: 1 changed, 1 failed" in summary and "twelve" in summary and "403" in summary
    assert "hidden" not in summary + archive.last.err and not mentions(summary)
    assert "::warning title=down failed::" in archive.last.err and "##[" not in archive.last.err + archive.last.out
    assert job.values()["built"] == "true"


def test_a_problem_with_a_private_watch_is_named_in_the_log_alone(archive, web, github, job):
    github.private = True
    archive.configure(web.watch("hidden", page("Salaries."), private=True))
    archive.run()
    (archive.root / "snapshots/hidden/content.md").write_text("Edited.")
    web["/hidden"] = page("Higher salaries.")
    archive.run(status=1)
    assert "snapshots/hidden/" in archive.last.err and "not committed" in job.summary()
    annotations = [line for line in archive.last.err.splitlines() if line.startswith("::error")]
    assert annotations and "hidden" not in job.summary() + "".join(annotations)


def test_a_refused_push_is_an_error(archive, web, github, job):
    archive.configure(web.watch("a", page("Text.")))
    archive.publish_to(github.bare)
    github.git("config", "receive.hideRefs", "refs/heads/watcher-state")
    archive.run("--push", status=1)
    assert "::error title=watcher::" in archive.last.err and "archive_branch" in job.summary()
    assert job.values()["built"] == "false"


@pytest.mark.parametrize(
    ("private", "pages", "top", "deployed", "address"),
    [
        (False, SITE, "", [], SITE),
        (False, None, "", [], ""),
        (True, SITE, "", [], ""),
        (True, SITE, "publish_site = true", [], SITE),
        (False, SITE, "publish_site = false", [], ""),
        (False, SITE, "", ["--deployed", "false"], ""),
    ],
)
def test_the_site_is_published_only_where_that_is_safe(archive, github, job, private, pages, top, deployed, address):
    github.private, github.pages = private, pages
    archive.configure(top=top)
    archive.watcher("github", "prepare", *deployed)
    assert job.values() == {
        "shards": "",
        "count": "1",
        "publish": str(bool(address)).lower(),
        "WATCHER_SITE_URL": address,
    }


def test_one_setting_makes_the_matrix_and_the_secrets_are_masked(archive, github, job):
    archive.configure(top="shards = 3")
    done = archive.watcher("github", "prepare", env={"WATCHER_ENV": 'WATCH_KEY="open sesame"\nWATCH_ON=true'})
    assert json.loads(job.values()["shards"]) == [1, 2, 3] and job.values()["count"] == "3"
    assert done.out == "::add-mask::open sesame\n"


def test_a_private_watch_is_refused_though_the_event_says_nothing(archive, web, github):
    archive.configure(web.watch("a", page("Text."), private=True))
    assert "anyone can read" in archive.watcher("run", status=2).err
    assert "Could not tell" in archive.watcher("run", status=1, env={"GITHUB_TOKEN": ""}).err
    assert not web.requests


@pytest.mark.parametrize("command", [["validate"], ["github", "prepare"], ["preview", "--base=HEAD"]])
def test_faults_are_annotated_on_their_lines(archive, job, command):
    archive.write('title = "x"\n\n[[watch]]\nurl = "https://example.org/"\nselct = "main"\n')
    [line] = (line for line in archive.watcher(*command, status=2).err.splitlines() if line.startswith("::"))
    assert line.startswith("::error ") and "file=watches.toml,line=5::unknown key 'selct'" in line


@pytest.mark.parametrize(
    ("text", "extras"),
    [
        ('[[watch]]\nurl = "https://example.org/"', ""),
        ('[[watch]]\nurl = "https://example.org/"\nbrowser = true', "browser"),
        ('[people.a]\nchannels = "${WATCH_CHAT}"', "chat"),
        ("not toml", ""),
    ],
)
def test_extras_are_installed_only_when_needed(archive, text, extras):
    archive.write(text)
    assert archive.watcher("github", "extras").out == f"{extras}\n"


def test_links_to_the_repository_hold_no_login():
    remotes = ["git@github.com:a/b.git", "https://x:token@github.com/a/b", "ssh://git@github.com/a/b.git"]
    assert set(map(links.page_of_remote, remotes)) == {"https://github.com/a/b"}
    assert links.page_of_remote("https://example.org/github.com/a/b") is None
