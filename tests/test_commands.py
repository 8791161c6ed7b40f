"""Editing the watches and reading the archive."""

from tests.support.web import Reply, page


def test_add_shows_what_it_keeps_and_remove_restores_the_file(archive, web):
    web["/terms"] = page("You own what you upload.")
    path = archive.root / "watches.toml"
    before = '\ufeff# Ours\r\n[[watch]]\r\nurl = "https://example.org/"  # why\r\n'.encode()
    path.write_bytes(before)
    done = archive.watcher("add", web.url("/terms"), "--id", "terms", "--tag", "legal", "--title", 'The "terms" \\')
    assert "You own what you upload." in done.out
    assert path.read_bytes().startswith(before) and b'tags = ["legal"]\r\n' in path.read_bytes()
    assert archive.watcher("list", "--json", "--tag", "legal").json["watches"][0]["title"] == 'The "terms" \\'
    assert "already watched" in archive.watcher("add", web.url("/terms"), status=2).err
    archive.watcher("remove", web.url("/terms"))
    assert path.read_bytes() == before


def test_remove_keeps_the_comments_of_its_neighbours(archive):
    first = (
        '[[watch]]\nid = "a"\nurl = "https://example.org/a"\nnote = """\n[[watch]]\n"""\n[watch.headers]\nA = "1"\n\n'
    )
    second = '# About b\n[[watch]]\nurl = "https://example.org/b"\n'
    archive.write("# Top\n\n" + first + second)
    archive.watcher("remove", "a")
    assert (archive.root / "watches.toml").read_text() == "# Top\n\n" + second


def test_add_refuses_what_it_cannot_read_unless_forced(archive, web):
    web["/a"] = Reply("No", 403)
    assert "HTTP 403" in archive.watcher("add", web.url("/a"), status=1).err
    assert "with a unit" in archive.watcher("add", web.url("/a"), "--every", "often", status=2).err
    assert not (archive.root / "watches.toml").exists()
    archive.watcher("add", web.url("/a"), "--force")
    assert "1 watch" in archive.watcher("validate").out


def test_log_diff_and_show(archive, web):
    archive.configure(web.watch("door", ""))
    for day, colour in enumerate(("red", "green", "blue"), 1):
        web["/door"] = page("Some text that stays as it is.", f"The door is {colour}.")
        archive.run(at=f"2027-03-0{day}T09:00Z")
    archive.watcher("remove", "door")

    changes = archive.watcher("log", "door", "--json").json["changes"]
    assert [change["outcome"] for change in changes] == ["changed", "changed", "new"]
    assert "2027-03-03 09:00" in archive.watcher("log", "-n1").out
    assert "[-green-]{+blue+}" in archive.watcher("diff", web.url("/door")).out
    assert "[-red-]{+blue+}" in archive.watcher("diff", "door", "--since", "2027-03-02").out
    assert "\n+The door is blue." in archive.watcher("diff", "door", "--unified").out
    assert archive.watcher("show", "door").out == archive.content("door")
    for when in ("2027-03-02", changes[1]["name"], "2d"):
        assert "green" in archive.watcher("show", "door", "--at", when, env={"WATCHER_NOW": "2027-03-04T12:00Z"}).out
    assert "first snapshot is from" in archive.watcher("show", "door", "--at", "2020-01-01", status=2).err


def test_quiet_prints_problems_only(archive, web):
    archive.configure(web.watch("good", page("Fine text.")), web.watch("bad", Reply("No", 403)))
    [line] = archive.watcher("--quiet", "run").out.splitlines()
    assert "bad" in line and "HTTP 403" in line


def test_snapshots_committed_by_someone_else_are_baselines(archive, web):
    archive.configure(web.watch("a", page("Fine text."), notify="ana@example.org"))
    archive.run("--no-notify")
    archive.git("commit", "--amend", "-m", "Initial commit")
    archive.git("branch", "-D", "watcher-state")
    assert archive.run() == {"a": "unchanged"}
    assert archive.take_outbox() == []
    assert [change["outcome"] for change in archive.watcher("log", "--json").json["changes"]] == ["baseline"]
