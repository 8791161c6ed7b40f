"""What a build writes, keeps and takes away."""

import os
import random
import shutil
import signal
from datetime import timedelta
from functools import partial

import pytest

from tests.publish.support import assert_equals_a_build_from_nothing, broken_links, site_files, text_of, watch
from watcher.archive.commits import Step
from watcher.crawl.findings import KINDS, Finding


@pytest.fixture
def short_sheets(monkeypatch):
    for name, size in {
        "change_pages._CHANGES_IN_A_PART": 2,
        "change_pages._DOCUMENTS_ON_A_SHEET": 2,
        "watch_pages._TIMELINE_SHEET": 4,
        "audit.sheets.ROWS_ON_A_SHEET": 2,
        "audit.tree._SMALL_FOLDER": 1,
        "audit.listing._MOST_PLACES": 1,
        "overview._MONTH_SHEET": 3,
        "overview._RECENT": 4,
        "budget._SHARED_FILES": 800_000,
    }.items():
        monkeypatch.setattr(f"watcher.publish.{name}", size)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SITE_SEEDS", 3))))
def test_any_sequence_of_builds_equals_one_from_nothing(archive, recorder, short_sheets, seed):
    rng = random.Random(seed)
    settings, top, recorded, names = {"a": {"crawl": True}, "b": {"crawl": True}, "c": {}}, {}, set(), ["a"]

    def step(name):
        text = "\n\n".join(f"Line {line} says {rng.randrange(2)}." for line in rng.sample(range(5), 4))
        private = settings[name].get("private") is True or rng.random() < 0.1
        files = recorder.files(name, text, private=private, title=rng.choice("TTU"))
        for folder in rng.sample(["pages/h/x", "pages/h/y", "pages/h/z", "files/f"], rng.choice([0, 0, 3])):
            files |= recorder.files(name, rng.choice([text, text, None]), folder, private=private)
        if rng.random() < 0.6:
            pages = [f"https://example.org/{name}/pages/h/{page}" for page in "xyz"]
            faults = [Finding(page, rng.choice(KINDS), "link", to) for page in pages for to in pages]
            files |= recorder.audit(*rng.sample(faults, rng.randrange(6)), complete=rng.random() < 0.9)
        event = rng.choice(["changed"] * 3 + ["minor", "rebaselined"]) if name in recorded else "new"
        recorded.add(name)
        return Step(name, event, "", files)

    for _ in range(12):
        for _ in range(rng.randrange(3) if settings else 0):
            steps = map(step, rng.sample(sorted(settings), rng.randint(1, len(settings))))
            names.append(recorder.commit(*steps, after=timedelta(days=rng.choice([0, 1, 1, 9, -2]))))
        name = rng.choice("abcd")
        edits = [{}, {}, {"title": "Own"}, {"tags": ["t"]}, {"private": True}, {"private": False}, {"paused": True}]
        sections = [{"name": page, "match": f"*/{page}"} for page in rng.sample("xyz", 2)]
        edits += [
            {"crawl": crawl} for crawl in (True, {"sections": sections}, {"sections": sections, "accept": ["*/y"]})
        ]
        if rng.random() < 0.25:
            settings.pop(name, None)
        else:
            settings[name] = rng.choice(edits)
        if rng.random() < 0.3:
            withheld = rng.choice([[], [rng.choice(names)], [f"{name}/pages/h/x"]])
            top |= rng.choice([{"withhold": withheld}, {"site_budget_mb": 1}, {"timezone": "Asia/Tokyo"}])
        lines = "\n".join(f"{key} = {value!r}" for key, value in top.items())
        archive.configure(*(watch(name, **keys) for name, keys in settings.items()), top=lines)
        recorder.build()
        if rng.random() < 0.5:
            assert_equals_a_build_from_nothing(recorder.site, recorder.build)
    assert_equals_a_build_from_nothing(recorder.site, recorder.build)
    assert broken_links(recorder.site) == []


def in_processes():
    from watcher.publish import output, reading

    output._PAGES_WORTH_PROCESSES = reading._CHANGES_WORTH_PROCESSES = 0
    os.cpu_count = lambda: 2


def test_several_processes_build_what_one_does(archive, recorder):
    archive.configure(*map(watch, "abcd"), top='withhold = ["c/pages/h/x"]')
    for event in ("new", "changed"):
        files = {name: recorder.files(name, event) | recorder.files(name, event, "pages/h/x") for name in "abcd"}
        recorder.commit(*(Step(name, event, "", each) for name, each in files.items()))
    recorder.build()
    assert_equals_a_build_from_nothing(recorder.site, partial(archive.watcher, "build", patch=in_processes))


def kill_at(count):
    """Plants a SIGKILL before the process's nth step on the disk."""
    from watcher.publish import output

    def counting(real):
        def step(*arguments):
            nonlocal count
            count -= 1
            return real(*arguments) if count else os.kill(os.getpid(), signal.SIGKILL)

        return step

    output.Index.commit, output._delete = counting(output.Index.commit), counting(output._delete)
    output.Path.replace = counting(output.Path.replace)


@pytest.mark.parametrize("count", [1, 3, 9, 15, 21])
def test_a_killed_build_leaves_nothing_behind(archive, recorder, count):
    archive.configure(watch("a"), watch("b"))
    recorder.commit(recorder.step("a", "It is red.", "new"), recorder.step("b", "It is red.", "new"))
    recorder.build()
    recorder.commit(recorder.step("a", "It is confidential."), recorder.step("c", "It is confidential.", "new"))
    archive.configure(watch("a", title="Renamed"), watch("b", private=True), watch("c"))
    assert archive.watcher("build", patch=partial(kill_at, count), status=None).status == -signal.SIGKILL
    archive.configure(watch("a", private=True), watch("b"), watch("c", private=True))
    recorder.build()
    assert "confidential" not in archive.published()
    assert_equals_a_build_from_nothing(recorder.site, recorder.build)


@pytest.mark.parametrize("index", ["kept", "lost", "damaged"])
def test_a_watch_that_turns_private_leaves_no_trace_and_other_files_stay(archive, recorder, index):
    archive.configure(watch("open"), watch("merger", tags=["takeover"]))
    recorder.add("open", "Open.", "new")
    recorder.add("merger", "The merger is off.", "new")
    recorder.add("merger", "The merger is on.")
    recorder.build()
    mine = [recorder.site / "CNAME", recorder.site / "watches/open/notes.html"]
    for path in mine:
        path.write_text("Mine")
    if index == "lost":
        shutil.rmtree(recorder.site / ".index")
    elif index == "damaged":
        (recorder.site / ".index/index.db").write_text("Not a database " * 100)
    archive.configure(watch("open"), watch("merger", tags=["takeover"], private=True))
    recorder.build()
    assert "merger" not in archive.published() and "takeover" not in archive.published()
    assert all(path.read_text() == "Mine" for path in mine) and not (recorder.site / "watches/merger").exists()


def test_what_was_recorded_in_private_shows_only_on_request(archive, recorder):
    recorder.add("a", "Your balance is 12.", "new", private=True)
    archive.configure()
    recorder.build()
    assert "watches/a" not in archive.published()
    recorder.add("a", "Please log in.", "rebaselined")
    archive.configure(watch("a"))
    recorder.build()
    assert "Please log in" in archive.published() and "balance" not in archive.published()
    archive.configure(watch("a", private=False))
    recorder.build()
    assert "balance" in archive.published()


@pytest.mark.parametrize(
    ("entry", "hidden"),
    [
        ("a", "Title of a"),
        ("https://example.org/a/", "Title of a"),
        ("https://example.org/watch/watches/a/index.html", "Title of a"),
        ("a/pages/h/x", "wedding"),
        ("snapshots/a/pages/h/x/content.md", "wedding"),
        ("https://example.org/a/pages/h/x", "wedding"),
        ("{name}", "{name}"),
        ("https://example.org/watch/watches/a/changes/{name}.html#page", "{name}"),
    ],
)
def test_a_removed_watch_stays_until_it_is_withheld(archive, recorder, entry, hidden):
    recorder.add("a", "It is red.", "new")
    files = recorder.files("a", "It is blue.") | recorder.files("a", "A wedding.", "pages/h/x")
    name = recorder.commit(Step("a", "changed", "added “A wedding.”", files))
    archive.configure()
    recorder.build()
    assert hidden.format(name=name) in archive.published()
    archive.configure(top=f'withhold = ["{entry.format(name=name)}", "mistyped"]')
    [complaint] = recorder.build()
    assert "'mistyped' names no watch" in complaint
    assert hidden.format(name=name) not in archive.published()
    assert broken_links(recorder.site) == []


def test_a_shallow_clone_with_a_cached_site_needs_no_old_history(archive, recorder, web, tmp_path):
    archive.configure(web.watch("a", "<p>It is red."), top='site_url = "https://example.org/"')
    archive.publish_to(tmp_path / "remote.git")
    for colour in ("red", "green", "blue"):
        web["/a"] = f"<p>The door is {colour}."
        archive.run("--push")
    runner = archive.clone(tmp_path / "runner", "--depth=1")
    site = recorder.site.rename(runner.root / "site")
    web["/a"] = "<p>The door is white."
    assert runner.run("--push") == {"a": "changed"}
    assert runner.git("rev-list", "--count", "HEAD") == "2"
    assert_equals_a_build_from_nothing(site, partial(runner.watcher, "build"))


def test_a_shallow_clone_is_deepened_for_a_page_that_went_missing(archive, recorder, tmp_path):
    archive.configure(watch("a"), top='site_url = "https://example.org/"')
    archive.publish_to(tmp_path / "remote.git")
    first = recorder.add("a", "It is red.", "new")
    recorder.add("a", "It is blue.")
    recorder.build()
    archive.git("push")
    runner, before = archive.clone(tmp_path / "runner", "--depth=1"), site_files(recorder.site)
    site = recorder.site.rename(runner.root / "site")
    (site / f"watches/a/changes/{first}.html").unlink()
    runner.watcher("build")
    assert site_files(site) == before


def test_rewritten_history_is_read_again(archive, recorder):
    archive.configure(watch("a"))
    recorder.add("a", "It is red.", "new")
    recorder.add("a", "It is regrettable.")
    recorder.build()
    archive.git("reset", "--hard", "HEAD~")
    recorder.build()
    assert "regrettable" not in archive.published()


def test_past_its_budget_the_site_links_to_git(archive, recorder):
    archive.configure(watch("a"), watch("large"), top="site_budget_mb = 1")
    recorder.commit(recorder.step("a", "Text.", "new"), recorder.step("large", "Text.", "new", source="x" * 900_000))
    recorder.build()
    assert [path.parent.name for path in recorder.site.rglob("source-*")] == ["a"]
    assert "git show" in text_of(recorder.site / "watches/large/index.html", "//aside")
    texts = (
        "".join(f"Edition{n} line{n}x{line} has{n} other{n} words{n}.\n\n" for line in range(600)) for n in range(10)
    )
    names = [recorder.add("a", text) for text in texts]
    recorder.build()
    oldest, newest = (text_of(recorder.site / f"watches/a/changes/{name}.html") for name in (names[0], names[-1]))
    assert "git show" in oldest and "line0x9" not in oldest and "line9x9" in newest
    assert sum(len(data or "") for data in site_files(recorder.site).values()) < 10**6


def test_a_watch_whose_folder_is_a_removed_watchs_page_is_reported(archive, recorder):
    recorder.add("a", "Text.", "new")
    archive.git("rm", "-rq", "snapshots/a")
    archive.git("commit", "-qm", "Tidy")
    recorder.add("a/index.html", "Text.", "new")
    archive.configure(watch("a/index.html"))
    assert "withhold" in recorder.build()[0]
    archive.configure(watch("a/index.html"), top='withhold = ["a"]')
    assert recorder.build() == [] and broken_links(recorder.site) == []
