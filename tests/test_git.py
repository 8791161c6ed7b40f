"""The archive beside a user's work, other runs and a remote."""

import os
import signal
from functools import partial

import pytest

from tests.support.archive import git, text_part
from tests.support.web import page
from watcher.archive.repository import Repository
from watcher.archive.worktree import settle


def colour(name):
    return page("Some text that stays as it is.", f"The door is {name}.")


@pytest.fixture
def bare(archive, web, tmp_path):
    """The remote of an archive that has pushed its first snapshots of `a` and `b`."""
    archive.configure(*(web.watch(name, colour("red"), notify="ana@example.org") for name in "ab"))
    archive.publish_to(tmp_path / "remote.git")
    archive.run("--push")
    archive.take_outbox()
    return tmp_path / "remote.git"


def during_next_fetch(web, path, reply, action):
    def once(request):
        web[path] = reply
        action()
        return reply

    web[path] = once


def test_the_users_edits_stay_as_they_were(archive, web, bare):
    (archive.root / "notes.txt").write_text("staged")
    archive.git("add", "notes.txt")
    (archive.root / "notes.txt").write_text("unstaged")
    web["/a"] = colour("blue")
    archive.run("--push")
    assert archive.git("status", "--porcelain") == "AM notes.txt"
    assert archive.git("show", ":notes.txt") == "staged"
    assert all(path.startswith("snapshots/") for path in archive.git("show", "--name-only", "--format=").splitlines())


def test_settling_the_index_hides_no_edit(archive, bare):
    (archive.root / "notes.txt").write_text("staged")
    archive.git("add", "notes.txt")
    (archive.root / "notes.txt").write_text("edited")
    index = archive.root / ".git/index"
    os.utime(index, (0, 0))
    settle(Repository(archive.root))
    assert index.stat().st_mtime > 0 and not index.with_suffix(".lock").exists()
    assert archive.git("status", "--porcelain") == "AM notes.txt"


def test_an_edited_snapshot_stops_the_run(archive, bare):
    (archive.root / "snapshots/a/content.md").write_text("mine")
    assert "snapshots/a/content.md" in archive.watcher("run", "--push", status=1).err
    assert archive.content("a") == "mine"


def test_one_command_is_advised_for_many_edited_snapshots(archive, bare):
    for path in (archive.root / "snapshots/a").iterdir():
        path.unlink()
    advice = archive.watcher("run", "--push", status=1).err.split("`")[1]
    archive.git(*advice.split()[1:])
    assert archive.run("--push")["a"] == "unchanged"


def test_a_run_on_the_state_branch_is_refused(archive, bare):
    config = (archive.root / "watches.toml").read_text()
    archive.git("switch", "watcher-state")
    archive.write(config)
    assert "git switch" in archive.watcher("run", "--push", status=2).err
    assert not (archive.root / "snapshots").exists()


def test_a_run_from_another_repositorys_hook_records_in_the_archive(archive, web, bare, tmp_path):
    other = tmp_path / "other"
    git(tmp_path, "init", "--quiet", other)
    web["/a"] = colour("blue")
    hook = {"GIT_DIR": str(other / ".git"), "GIT_INDEX_FILE": str(other / ".git/index")}
    assert archive.run("--push", env=hook)["a"] == "changed"
    assert "blue" in archive.content("a")
    assert archive.git("status", "--porcelain") == git(other, "for-each-ref") == ""


def test_state_is_one_parentless_commit_without_addresses(archive, bare):
    archive.run("--push")
    assert git(bare, "rev-list", "--count", "watcher-state") == "1"
    assert "example.org" not in git(bare, "show", "watcher-state")


def test_two_runs_together_record_a_change_once(archive, web, bare):
    web["/a"] = colour("blue")
    runs = [archive.start("run", "--push", "--json") for _ in range(2)]
    assert sorted(run.wait().outcomes["a"] for run in runs) == ["changed", "unchanged"]
    assert len(archive.take_outbox()) == 1


def test_a_push_by_a_person_during_the_run_is_replayed_over(archive, web, bare, tmp_path):
    person = archive.clone(tmp_path / "person")
    (person.root / "README").write_text("Hello")
    person.git("add", "README")
    person.git("commit", "-m", "Add a readme")
    (archive.root / "mine").write_text("Mine")
    archive.git("add", "mine")
    archive.git("commit", "-m", "Add mine")
    during_next_fetch(web, "/a", colour("blue"), partial(person.git, "push"))
    assert archive.run("--push")["a"] == "changed"
    assert git(bare, "log", "--format=%s", "main").splitlines()[:3] == [
        "a: The door is “red” → “blue”",
        "Add mine",
        "Add a readme",
    ]
    assert (archive.root / "README").read_text() == "Hello" and archive.git("status", "--porcelain") == ""
    assert len(archive.take_outbox()) == 1


def test_racing_clones_lose_nothing_and_announce_once(archive, web, bare, tmp_path):
    rival = archive.clone(tmp_path / "rival")
    web["/a"] = colour("blue")
    during_next_fetch(web, "/b", colour("green"), partial(rival.run, "--push", "a"))
    archive.run("--push")
    assert git(bare, "log", "--format=%s", "main").splitlines()[:3] == [
        "b: The door is “red” → “green”",
        "a: The door is “red” → “blue”",
        "Start watching 2 pages",
    ]
    texts = "".join(map(text_part, rival.take_outbox() + archive.take_outbox()))
    assert texts.count("{+blue+}") == texts.count("{+green+}") == 1


def test_fresh_shallow_checkouts_send_nothing_twice(archive, web, bare, tmp_path):
    web["/a"] = colour("blue")
    for number, expected in enumerate([1, 0]):
        runner = archive.clone(tmp_path / f"runner{number}", "--depth=1")
        runner.run("--push", "--no-notify")
        assert runner.take_outbox() == []
        runner.watcher("notify", "--push")
        assert len(runner.take_outbox()) == expected


def test_a_refused_push_is_red_and_announces_nothing(archive, web, bare):
    hook = bare / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho 'Changes must be made through a pull request' >&2\nexit 1\n")
    hook.chmod(0o755)
    web["/a"] = colour("blue")
    assert "through a pull request" in archive.watcher("run", "--push", status=1).err
    archive.watcher("notify", "--push", status=1)
    assert archive.take_outbox() == []
    hook.unlink()
    archive.run("--push")
    assert len(archive.take_outbox()) == 1
    assert "blue" in git(bare, "show", "main:snapshots/a/content.md")


@pytest.mark.parametrize("options", [(), ("--depth=1",)])
def test_a_clone_of_an_archive_that_runs_elsewhere_must_choose(archive, bare, tmp_path, options):
    clone = archive.clone(tmp_path / "clone", *options)
    assert "--local" in clone.watcher("run", status=2).err
    assert clone.run("--local") == {"a": "unchanged", "b": "unchanged"}


def test_losing_the_state_causes_no_mail(archive, web, bare, tmp_path):
    git(bare, "branch", "-D", "watcher-state")
    runner = archive.clone(tmp_path / "runner")
    assert runner.run("--push") == {"a": "unchanged", "b": "unchanged"}
    assert runner.take_outbox() == []


def test_the_archive_can_have_a_branch_of_its_own(archive, web, tmp_path):
    archive.configure(web.watch("a", colour("red")), top='archive_branch = "archive"')
    archive.publish_to(tmp_path / "remote.git")
    archive.run("--push")
    web["/a"] = colour("blue")
    runner = archive.clone(tmp_path / "runner", "--depth=1")
    assert runner.run("--push") == {"a": "changed"}
    assert git(tmp_path / "remote.git", "log", "--format=%s", "main") == "Watch some pages"
    assert "blue" in git(tmp_path / "remote.git", "show", "archive:snapshots/a/content.md")
    assert "blue" in runner.watcher("show", "a").out


def kill_after(command, times):
    from watcher.archive.repository import Repository

    run, seen = Repository.git, []

    def git_then_die(self, *arguments, **options):
        output = run(self, *arguments, **options)
        seen.append(arguments[0])
        if seen.count(command) == times:
            os.kill(os.getpid(), signal.SIGKILL)
        return output

    Repository.git = git_then_die


@pytest.mark.parametrize(
    "moment", [("fast-import", 1), ("update-ref", 1), ("restore", 1), ("fast-import", 2), ("push", 1)]
)
def test_the_next_run_finishes_a_killed_one(archive, web, bare, moment):
    web["/a"] = colour("blue")
    archive.watcher("run", "--push", patch=partial(kill_after, *moment), status=-signal.SIGKILL)
    archive.run("--push")
    assert git(bare, "log", "--format=%s", "main").count("blue") == 1
    assert "blue" in archive.content("a") and archive.git("status", "--porcelain") == ""
    assert len(archive.take_outbox()) == 1
    assert not list((archive.root / ".git").rglob("*.lock"))


def test_a_pages_words_in_a_subject_close_no_issue(archive, web):
    archive.configure(web.watch("a", colour("red")))
    archive.run()
    web["/a"] = colour("red").replace("</main>", "<p>Fixes #12, says @ana</p></main>")
    archive.run()
    assert "#12" not in archive.subjects()[0] and "@ana" not in archive.subjects()[0]
    assert "Fixes #12, says @ana" in archive.watcher("log").out


def test_the_log_shows_sentences_and_no_markup(archive, web):
    (archive.root / ".gitattributes").write_text("* text eol=crlf\n")
    archive.configure(web.watch("a", colour("red")))
    archive.run()
    web["/a"] = colour("blue")
    archive.run()
    log = archive.git("log", "-p")
    assert "\n+The door is blue.\n" in log and "<p>" not in log
    assert b"\r" not in (archive.root / "snapshots/a/content.md").read_bytes()
