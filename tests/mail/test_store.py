"""The subscribers command, and the encrypted branch behind it."""

import random
import subprocess

import pytest

from tests.mail.office import KEY, colour
from tests.support.archive import Archive, git
from watcher.archive import subscribers as branch
from watcher.archive.repository import Repository
from watcher.notify import store

ANA, BO, CY = "ana@example.net", "bo@example.net", "cy@example.net"


def rows(archive):
    listed = archive.watcher("subscribers", "list", "--json").json["subscribers"]
    return [(row["address"], row["watch"], row["status"]) for row in listed]


@pytest.fixture
def kept(archive, web):
    archive.env["WATCHER_KEY"] = KEY
    archive.configure(*(web.watch(name, colour("red"), private=name == "secret") for name in ("a", "b", "secret")))
    return archive


def test_add_list_export_and_remove(kept, web):
    kept.watcher("subscribers", "add", ANA, f"=Bo <{BO}>", "a", web.url("/b"), "--frequency", "daily")
    kept.watcher("subscribers", "remove", ANA.upper(), "a")
    assert rows(kept) == [(ANA, "b", "daily"), (BO, "a", "daily"), (BO, "b", "daily")]
    assert kept.watcher("subscribers", "export").out.splitlines()[2].startswith(f"{BO},'=Bo,a,daily,")
    kept.watcher("subscribers", "remove", BO)
    assert BO not in kept.watcher("subscribers").out
    everything = subprocess.check_output(["git", "cat-file", "--batch-all-objects", "--batch"], cwd=kept.root)
    assert b"example.net" not in everything and len(kept.subjects("watcher-subscribers")) == 3


def test_mistakes_are_named_and_change_nothing(kept):
    kept.watcher("subscribers", "add", ANA, "a")
    stored = kept.git("rev-parse", "watcher-subscribers")
    mistakes = [
        (["add", BO, "secret"], KEY, "private"),
        (["add", BO, "c"], KEY, "no watch 'c'"),
        (["add", f"{BO},{CY}", "a"], KEY, "not one e-mail address"),
        (["remove", ANA, BO], KEY, "gets no mail"),
        (["add", BO, "a"], KEY.upper(), "not the key"),
        (["add", BO, "a"], "short", "16 characters"),
        (["list"], "", "not set"),
    ]
    for arguments, key, named in mistakes:
        assert named in kept.watcher("subscribers", *arguments, env={"WATCHER_KEY": key}, status=2).err
    assert kept.git("rev-parse", "watcher-subscribers") == stored


def test_clones_that_diverge_are_joined_even_without_the_key(kept, tmp_path):
    kept.publish_to(tmp_path / "remote.git")
    kept.watcher("subscribers", "add", ANA, "a", "b", "--push")
    other = kept.clone(tmp_path / "other")
    other.watcher("subscribers", "add", BO, "a", "--local")
    other.watcher("subscribers", "remove", ANA, "a", "--local")
    kept.watcher("subscribers", "add", CY, "b", "--push")
    other.watcher("run", "--push", env={"WATCHER_KEY": ""}, status=1)
    assert rows(kept.clone(tmp_path / "third")) == [(ANA, "b", "each"), (BO, "a", "each"), (CY, "b", "each")]


def test_any_edits_in_two_clones_end_as_the_latest_of_each(tmp_path, monkeypatch):
    monkeypatch.setenv("WATCHER_KEY", KEY)
    monkeypatch.setattr(store, "_MOST_RECORDS", 4)
    first = Archive(tmp_path / "first")
    first.write("")
    first.publish_to(tmp_path / "remote.git")
    clones = [Repository(first.root), Repository(first.clone(tmp_path / "second").root)]

    def exchange(repository):
        git(repository.root, "fetch", "--quiet")
        branch.catch_up(repository)
        git(repository.root, "push", "--quiet", "origin", "--all")

    chance, expected = random.Random(3), {}
    for minute in range(40):
        monkeypatch.setenv("WATCHER_NOW", f"2027-03-01T10:{minute:02}:00Z")
        repository, address, topic = chance.choice(clones), chance.choice([ANA, BO, CY]), chance.choice("ab*")
        subscribers = store.Subscribers(repository)
        if topic == "*":
            subscribers.leave(address)
            expected = {key: value for key, value in expected.items() if key[0] != address}
        else:
            subscribers.subscribe(address, topic, "daily", after="", name=str(minute))
            expected[address, topic] = str(minute)
        subscribers.save()
        if chance.random() < 0.2:
            exchange(repository)
    for repository in [*clones, clones[0]]:
        exchange(repository)
    for subscribers in map(store.Subscribers, clones):
        entries = [entry for address in subscribers.addresses() for entry in subscribers.of(address).values()]
        assert {(entry.address, entry.topic): entry.name for entry in entries if entry.paces} == expected
    assert len(branch.read_records(clones[0])) < 15
