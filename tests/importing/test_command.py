"""What `watcher import` does to `watches.toml`, whatever the format."""

import json
import random
import zipfile

import pytest

from tests.importing.helpers import FIXTURES, plan_of, saved, tables, write
from watcher.config.load import parse

URL = "https://example.org/a"
MINE = '# Mine\n[people.ana]\nemail = "ana@example.org"\n\n[[watch]]\nurl = "https://example.org/a/"  # first\n'


def test_options_and_the_report(archive, tmp_path):
    archive.write(MINE)
    path = write(tmp_path / "list.txt", f"{URL}\nhttps://example.org/b\nnonsense\n")
    options = ["import", path, "--tag", "old", "--notify", "ana", "--notify", "bo@example.org"]
    assert archive.watcher(*options, "--dry-run", "--json").json == {
        "format": "a list of URLs",
        "dry_run": True,
        "added": [{"id": "example.org/b", "from": "list.txt:2", "review": None}],
        "already_watched": ["example.org/a"],
        "skipped": [{"from": "list.txt:3", "reason": "this line holds no URL. Start a comment with #."}],
        "not_carried_over": [],
        "variables": [],
    }
    assert saved(archive) == MINE
    assert archive.watcher(*options, "--quiet").out.split() == [
        "Skipped:",
        "list.txt:3:",
        *"this line holds no URL. Start a comment with #.".split(),
    ]
    added = 'url = "https://example.org/b"\nid = "example.org/b"\ntags = ["old"]\nnotify = ["ana", "bo@example.org"]\n'
    assert saved(archive) == f"{MINE}\n[[watch]]\n{added}"


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (URL, ["--notify", "anna"], "Did you mean 'ana'?"),
        (URL, ["--tag", "a/b"], "cannot be a name"),
        ("x", [], "Nothing"),
    ],
)
def test_bad_usage_changes_nothing(archive, tmp_path, lines, options, message):
    archive.write(MINE)
    assert message in archive.watcher("import", write(tmp_path / "list", lines), *options, status=2).err
    assert saved(archive) == MINE


@pytest.mark.parametrize(
    "edit",
    [('example.org/a"\nid', 'example.org/moved"\nid'), ('id = "', 'id = "my-'), ('["p', '["b'), ("echo 1", "echo 2")],
)
def test_watches_edited_since_are_not_added_again(tmp_path, edit):
    jobs = f"url: {URL}\nfilter: css:p\n---\nurl: {URL}\nfilter: css:p.x\n---\ncommand: echo 1\n---\nurl: {URL}b"
    path = write(tmp_path / "urls.yaml", jobs)
    text = plan_of(path).text
    assert edit[0] in text
    again = plan_of(path, text.replace(*edit))
    assert (again.added, len(again.present)) == ({}, 4)


def test_another_part_of_a_watched_page_is_added(tmp_path):
    plan = plan_of(write(tmp_path / "urls.yaml", f"name: Price\nurl: {URL}\nfilter: css:.price"), MINE)
    assert list(plan.added) == ["example.org/a-2"]


@pytest.mark.parametrize("taken", ["example.org", "example.org/a/inner"])
def test_ids_stay_clear_of_the_folders_of_others(tmp_path, taken):
    path = write(tmp_path / "list", URL)
    plan = plan_of(path, f'[[watch]]\nurl = "https://example.net/"\nid = "{taken}"\n')
    assert (len(parse(plan.text).watches), plan.skipped) == (2, [])


def test_windows_line_ends_and_encoding_are_kept(archive):
    (archive.root / "watches.toml").write_bytes(MINE.replace("\n", "\r\n").encode("utf-16"))
    archive.watcher("import", FIXTURES / "urlwatch")
    text = (archive.root / "watches.toml").read_bytes().decode("utf-16")
    assert (text.count("\n"), len(tables(text))) == (text.count("\r\n"), 12)


ODD = [None, True, 0, -1, 1e99, "", " ", "\0", "\x7f", "a\nb", "${X}", "'\"\\", "(", "*", "//", "é" * 300, [], [[]], {}]
ODD += [{"a": [1]}, [None], ["x", {"y": None}], "\ud800", "http://[", "${WATCH_A}", "https://a:b:c", "[[watch]]"]


def mutated(value, rng):
    if rng.random() < 0.06:
        return rng.choice(ODD)
    if isinstance(value, dict):
        return {key: mutated(each, rng) for key, each in value.items()}
    return [mutated(each, rng) for each in value] if isinstance(value, list) else value


def real_jobs():
    from watcher.config.importers.yaml_stream import documents

    paths = (FIXTURES / "urlwatch/urls.yaml", FIXTURES / "webchanges/jobs.yaml")
    extra = {"data": {"a": "b"}, "proxy": "http://p:1", "method": "PUT", "kind": "browser", "wait_for": "p"}
    jobs = [job for path in paths for _, job in documents(path.read_text(), path.parent)]
    return jobs + [job | extra for job in jobs]


def real_watches():
    with zipfile.ZipFile(FIXTURES / "changedetection-backup.zip") as backup:
        watches = [json.loads(backup.read(name)) for name in backup.namelist() if name.endswith("watch.json")]
    step = {"operation": "Enter text in field", "selector": "#a", "optional_value": "b"}
    return (watches + [watch | {"browser_steps": [step], "method": "POST"} for watch in watches]) * 5


@pytest.mark.parametrize("seed", range(12))
def test_whatever_the_jobs_hold_the_result_loads_and_is_not_added_twice(tmp_path, seed):
    rng = random.Random(seed)
    jobs = [{"url": URL}, *(mutated(job, rng) for job in real_jobs())]
    watching = {"first": {"url": URL}} | {str(n): mutated(watch, rng) for n, watch in enumerate(real_watches())}
    for path in (
        write(tmp_path / "urls.yaml", "\n---\n".join(map(json.dumps, jobs))),
        write(tmp_path / "url-watches.json", json.dumps({"watching": watching})),
    ):
        plan = plan_of(path)
        watches = parse(plan.text.encode().decode()).watches
        assert [watch.id for watch in watches] == list(plan.added)
        assert len(watches) > 5
        assert all(watch.paused for watch in watches if watch.command)
        assert plan_of(path, plan.text).text == plan.text
