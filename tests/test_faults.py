"""Trouble with the disk, the state, the network and the pages themselves."""

import os
import resource
import subprocess

import pytest

from tests.support.archive import Archive, text_part
from tests.support.smtp import free_port
from tests.support.web import Reply, page


def colour(name):
    return page("Some text that stays as it is.", f"The door is {name}.")


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_disk_that_fills_up_at_any_point_loses_nothing(small_disk, web, make_smtp):
    archive, smtp, filler = Archive(small_disk / "archive"), make_smtp(), small_disk / "filler"
    archive.env["WATCHER_SMTP_URL"] = smtp.url
    archive.configure(web.watch("a", colour("red"), notify="ana@example.org"))
    archive.run()
    statuses = set()
    for blocks_free, word in zip(
        [0, 3, 6, 10, 13, 16, 20, 26, 200], "ash bay cork dun ecru fawn gold hazel ivory".split(), strict=True
    ):
        web["/a"] = colour(word)
        room = os.statvfs(small_disk)
        filler.write_bytes(bytes((room.f_bavail - blocks_free) * room.f_frsize))
        statuses.add(archive.watcher("run", status=None).status)
        filler.unlink()
        archive.run()
        assert sum(subject.endswith(f"{word}”") for subject in archive.subjects()) == 1
        assert word in archive.content("a") and word in (archive.root / "site/feed.xml").read_text()
        assert any(f"{{+{word}+}}" in text_part(mail) for mail in smtp.take())
        assert archive.git("status", "--porcelain") == "?? watches.toml"
    assert statuses == {0, 1}
    archive.git("fsck", "--full", "--no-dangling")


@pytest.mark.parametrize("damage", ["not json", '{"watches": 7}', None, "reference"])
def test_a_damaged_state_branch_starts_afresh_without_a_flood(archive, web, damage):
    archive.configure(web.watch("a", colour("red"), notify="ana@example.org"))
    archive.run()
    archive.take_outbox()
    if damage == "reference":
        (archive.root / ".git/refs/heads/watcher-state").write_text("1" * 40 + "\n")
    else:
        archive.git("switch", "--quiet", "watcher-state")
        archive.git("rm", "--quiet", "state.json")
        (archive.root / ("state.json" if damage else "other")).write_text(damage or "")
        archive.git("add", "state.json" if damage else "other")
        archive.git("commit", "--message=Damage")
        archive.git("switch", "--quiet", "main")
    assert archive.run() == {"a": "unchanged"}
    assert archive.take_outbox() == []
    web["/a"] = colour("blue")
    assert archive.run() == {"a": "changed"}
    assert len(archive.take_outbox()) == 1


def test_no_network_at_all_is_one_notice(archive):
    watches = [{"url": f"http://127.0.1.{number + 1}:{free_port()}/"} for number in range(15)]
    watches += [{"url": f"https://site{number}.example/"} for number in range(15)]
    archive.configure(*watches, top='maintainers = "max@example.org"')
    for _ in range(4):
        assert set(archive.run().values()) == {"failed"}
    assert len(archive.take_outbox()) == 1


def cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_DATA, (2_000_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def test_pathological_pages_fail_alone_under_a_cap(archive, web):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    watches = [
        web.watch("nested", "<div>" * 100_000 + "Deep text."),
        web.watch(
            "entities", Reply(f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e10;</a>', content_type="text/xml")
        ),
        web.watch("regex", page("a" * 60 + "!"), keep_lines="^(a|aa|a?)+$"),
        web.watch("pdf", Reply(b"%PDF-1.7\n1 0 obj <<" + bytes(range(256)) * 20, content_type="application/pdf")),
    ]
    archive.configure(*watches, web.watch("fine", colour("red")))
    assert archive.run(patch=cap_memory_and_time) == {watch["id"]: "failed" for watch in watches} | {"fine": "new"}
    assert not any(
        "crashed" in archive.cause(watch["id"]) or "process it" in archive.cause(watch["id"]) for watch in watches
    )


def test_an_archive_in_a_newer_format_is_left_alone(archive, web):
    archive.configure(web.watch("a", colour("red")))
    archive.run()
    (archive.root / "snapshots/a/about.json").write_text('{"format": 99}')
    archive.git("commit", "--all", "--message=Upgrade")
    web["/a"] = colour("blue")
    assert "Upgrade watcher" in archive.watcher("run", status=1).err
    assert "red" in archive.content("a")
