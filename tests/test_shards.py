"""`watcher fetch` on many clones, and `watcher record` on one."""

import random
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.support.archive import Archive
from tests.support.web import Reply, page
from watcher.config.model import Watch
from watcher.shards.file import read_shard, write_shard
from watcher.shards.split import shares


@pytest.fixture
def farm(archive, make_web, tmp_path):
    """Two hosts with two watches each. Shard 1/2 has those whose id starts with a."""
    hosts = {"a": make_web("127.0.0.2"), "b": make_web("127.0.0.3")}
    watches = [
        hosts[name[0]].watch(name, page(f"First text of {name}."), every="1h") for name in ("b1", "a1", "a2", "b2")
    ]
    archive.configure(*watches, top='maintainers = ["ana@example.org"]')

    def fetch(number, *options, clone=archive):
        clone.watcher("fetch", f"--shard={number}/2", "--out", tmp_path / f"{number}.shard", *options)
        return tmp_path / f"{number}.shard"

    return SimpleNamespace(hosts=hosts, watches=watches, fetch=fetch)


def test_the_archive_comes_out_as_from_a_single_run(archive, farm, tmp_path):
    site = farm.hosts["a"]
    site["/site/"] = page("An index.", '<p><a href="inner">A page</a> and <a href="/list.txt">a file</a>.</p>')
    site["/site/inner"], site["/list.txt"] = page("An inner page."), Reply("One\n", content_type="text/plain")
    more = [{"id": "crawled", "crawl": True}, {"id": "files", "download": "*.txt"}]
    watches = [*farm.watches, *(keys | {"url": site.url("/site/")} for keys in more)]
    archive.configure(*watches, top='maintainers = ["ana@example.org"]')
    archive.publish_to(tmp_path / "remote.git")
    single = archive.clone(tmp_path / "single")
    single.git("remote", "remove", "origin")
    for hour in (10, 12):
        archive.env["WATCHER_NOW"] = single.env["WATCHER_NOW"] = f"2027-02-01T{hour}:00Z"
        runners = [archive.clone(tmp_path / f"{hour}-{number}", "--depth=1") for number in range(3)]
        files = [farm.fetch(number, clone=runners[number]) for number in (2, 1)]
        assert runners[0].watcher("record", "--push", "--json", *files).outcomes == single.run()
        assert runners[0].git("rev-parse", "origin/main") == single.git("rev-parse", "HEAD")
        assert len(runners[0].take_outbox()) == len(single.take_outbox()) == 1
        farm.hosts["a"]["/a1"], farm.hosts["b"]["/b1"] = page("Another text."), page("Yet another.")
        farm.hosts["b"]["/b2"] = Reply("No", 403)
        site["/site/inner"], site["/list.txt"] = page("A newer page."), Reply("Two\n", content_type="text/plain")
    changed = dict.fromkeys(["b1", "a1", "crawled", "files"], "changed")
    assert single.last.outcomes == changed | {"a2": "unchanged", "b2": "failed"}


def test_a_lost_shard_is_reported_and_stays_due(archive, farm):
    done = archive.watcher("record", "--json", farm.fetch(1), status=1)
    assert done.outcomes == {"b1": "skipped", "a1": "new", "a2": "new", "b2": "skipped"}
    assert "Shard 2/2 is missing" in done.err and not farm.hosts["b"].requests
    assert archive.run() == {"b1": "new", "a1": "skipped", "a2": "skipped", "b2": "new"}


def test_a_repeated_or_stale_file_is_refused(archive, farm):
    first, second = farm.fetch(1), farm.fetch(2)
    assert "a day old" in archive.watcher("record", first, env={"WATCHER_NOW": "2099-01-01"}, status=1).err
    assert "repeats shard 1/2" in archive.watcher("record", first, second, first, status=1).err
    assert "recorded already" in archive.watcher("record", first, status=1).err
    farm.hosts["a"]["/a1"] = page("Second text of a1.")
    older = farm.fetch(1, "--all")
    farm.hosts["a"]["/a1"] = page("Third text of a1.")
    archive.run("a1")
    tips = archive.git("for-each-ref", "refs/heads")
    assert "stale" in archive.watcher("record", older, status=1).err
    assert archive.git("for-each-ref", "refs/heads") == tips and "Third" in archive.content("a1")


def test_a_watch_that_was_edited_meanwhile_loses_its_result_alone(archive, farm):
    files = [farm.fetch(1), farm.fetch(2)]
    archive.configure(farm.watches[0] | {"select": "p"}, *farm.watches[1:])
    outcomes = archive.watcher("record", "--json", *files).outcomes
    assert outcomes == {"b1": "skipped", "a1": "new", "a2": "new", "b2": "new"}


def test_damaged_files_are_refused_and_the_others_recorded(archive, farm, tmp_path):
    writer = Archive(tmp_path / "writer")
    writer.write((archive.root / "watches.toml").read_text())
    sound, chance = farm.fetch(1).read_bytes(), random.Random(2)
    places = [0, 14, 30, len(sound) - 1, *chance.sample(range(len(sound)), 20)]
    damaged = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in places] + [sound[:at] for at in places]
    paths = [tmp_path / f"damaged-{number}" for number in range(len(damaged) + 3)]
    for path, data in zip(paths, damaged, strict=False):
        path.write_bytes(data)
    shard, objects = read_shard(farm.fetch(1))
    entry = shard.entries[0]
    step = replace(entry.result.steps[0], files={"../../watches.toml": min(entry.blobs)})
    write_shard(
        paths[-2], replace(shard, entries=[replace(entry, result=replace(entry.result, steps=(step,)))]), objects
    )
    write_shard(paths[-3], shard, read_shard(farm.fetch(2))[1])
    done = writer.watcher("record", "--json", *paths, farm.fetch(2), status=1)
    assert done.err.count("was refused") == len(paths)
    assert done.outcomes == {"b1": "new", "a1": "skipped", "a2": "skipped", "b2": "new"}


@pytest.mark.parametrize("shard", ["0/2", "3/2", "2", "a/b"])
def test_a_share_is_counted_from_one(archive, shard):
    assert "2/4" in archive.watcher("fetch", "--shard", shard, "--out=x", status=2).err


def test_shares_are_even_and_keep_hosts_whole():
    chance = random.Random(3)
    for count in (1, 2, 7, 64):
        watches = [Watch(url=f"https://host{chance.randrange(40)}.test/{n}", id=str(n)) for n in range(300)]
        split = shares(watches, count)
        assert sorted(int(watch.id) for share in split for watch in share) == list(range(300))
        assert sum(len({watch.url.split("/")[2] for watch in share}) for share in split) == 40
        assert max(map(len, split)) - min(map(len, split)) <= 20
