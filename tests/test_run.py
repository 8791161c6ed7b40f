"""The main job, end to end."""

import re

import feedparser
from lxml import etree

from tests.support.archive import html_part, text_part
from tests.support.web import Reply, page

KEPT = "Some text that stays as it is."


def test_a_change_is_committed_published_and_mailed(archive, web, smtp):
    terms = web.watch("terms", page("We keep files for 30 days.", KEPT, title="Terms"), notify="ana@example.org")
    archive.configure(terms, top='site_url = "https://example.org/watch"')
    assert archive.run() == {"terms": "new"}
    assert "Now watching" in smtp.take()[0]["Subject"]

    web["/terms"] = page("We keep files for 90 days.", KEPT, title="Terms")
    assert archive.run() == {"terms": "changed"}

    assert "We keep files for 90 days.\n" in archive.content("terms")
    message = archive.git("log", "-1", "--format=%B")
    assert re.match(r"terms: .*30.*90.*\n\nWatcher-Id: terms\nWatcher-Outcome: changed\nWatcher-Change: \S+$", message)
    [mail] = smtp.take()
    assert "[-30-]{+90+}" in text_part(mail)
    links = re.findall(r'href="([^"#]+)', html_part(mail))
    assert web.url("/terms") in links
    on_site = [link.removeprefix("https://example.org/watch/") for link in links if "example.org/watch/" in link]
    assert len(on_site) >= 2 and all((archive.root / "site" / path).exists() for path in on_site)
    entry = feedparser.parse(archive.root / "site/feed.xml").entries[0]
    assert re.search(r"<del[^>]*>.*30.*</del>.*<ins[^>]*>.*90.*</ins>", entry.content[0].value, re.DOTALL)
    assert archive.git("status", "--porcelain") == "?? watches.toml"


def test_a_quiet_run_adds_no_commit_and_sends_nothing(archive, web):
    archive.configure(web.watch("a", page(KEPT), notify="ana@example.org"))
    archive.run()
    archive.take_outbox()
    web["/a"] = page(KEPT) + "<script>nonce = 2</script>"
    assert archive.run() == {"a": "unchanged"}
    assert len(archive.subjects()) == 1
    assert archive.take_outbox() == []


def test_named_paused_and_not_due_watches(archive, web):
    archive.configure(
        web.watch("daily", page(KEPT), every="1d"),
        web.watch("paused", page(KEPT), paused=True),
        web.watch("each", page(KEPT)),
    )
    assert archive.run(web.url("/daily"), at="2027-01-01T09:00Z") == {"daily": "new"}
    assert archive.run(at="2027-01-01T15:00Z") == {"daily": "skipped", "paused": "skipped", "each": "new"}
    assert archive.run(at="2027-01-02T08:53Z")["daily"] == "unchanged"
    assert archive.run("--all", at="2027-01-02T09:00Z") == {
        "daily": "unchanged",
        "paused": "skipped",
        "each": "unchanged",
    }
    assert "Did you mean 'daily'" in archive.watcher("run", "dialy", status=2).err


def test_a_new_url_starts_a_silent_baseline(archive, web):
    archive.configure(web.watch("a", page("The old page."), notify="ana@example.org"))
    archive.run()
    archive.take_outbox()
    archive.configure(web.watch("b", page("Another page."), id="a", notify="ana@example.org"))
    assert archive.run() == {"a": "rebaselined"}
    assert archive.take_outbox() == []


def test_a_failure_leaves_the_snapshot_alone(archive, web):
    archive.configure(web.watch("a", page(KEPT)))
    archive.run()
    cut_off = Reply(iter([b"<p>Half"]), headers={"Content-Length": 500})
    for reply in (Reply(""), Reply("Sorry", 403), lambda _: Reply(iter([b"<p>Half"]), headers=cut_off.headers)):
        web["/a"] = reply
        assert archive.run() == {"a": "failed"}
    web["/a"] = page(KEPT)
    assert archive.run() == {"a": "unchanged"}
    assert len(archive.subjects()) == 1


def test_page_text_stays_text_everywhere(archive, web, smtp):
    archive.configure(web.watch("a", page(KEPT), notify="ana@example.org"))
    archive.run()
    smtp.take()
    hostile = ["use the &lt;textarea&gt; tag", "a &lt; b &amp; *c*", "null \x00 feed \x0c escape \x1b[31m ]]&gt;"]
    web["/a"] = page(KEPT, *hostile, title="&lt;script&gt;x&lt;/script&gt;\nWatcher-Id: b")
    assert "\x1b" not in archive.watcher("run").out

    [mail] = smtp.take()
    feed = etree.parse(archive.root / "site/feed.xml")
    markups = [html_part(mail), feed.findtext(".//{*}entry/{*}content")]
    markups += [(archive.root / "site/watches/a/index.html").read_text()]
    for literal in ("use the <textarea> tag", "a < b & *c*"):
        assert literal in text_part(mail)
        assert all(literal in "".join(etree.HTML(markup).itertext()) for markup in markups)
    assert not any("<textarea" in markup or "<script>x" in markup for markup in markups)
    assert archive.git("log", "-1", "--format=%(trailers:key=Watcher-Id,valueonly)") == "a"


def test_feed_entries_keep_their_ids_and_bytes(archive, web):
    archive.configure(web.watch("a", page(KEPT, "It is red.")))
    archive.run()
    ids = []
    for colour in ("green", "blue"):
        web["/a"] = page(KEPT, f"It is {colour}.")
        archive.run()
        ids.append([entry.id for entry in feedparser.parse(archive.root / "site/feed.xml").entries])
    assert ids[1][1:] == ids[0] and len(set(ids[1])) == len(ids[1])
    before = (archive.root / "site/feed.xml").read_bytes()
    (archive.root / "site/feed.xml").unlink()
    archive.watcher("build", env={"TZ": "Asia/Tokyo"})
    assert (archive.root / "site/feed.xml").read_bytes() == before


def test_a_secret_is_sent_but_never_stored_or_shown(archive, web):
    secret = "s3cr3t/t0ken+value"

    def echo(request):
        return page(KEPT, f"You sent {request.headers['X-Api-Key']} to {request.path}.")

    web["*"] = echo
    keys = {"id": "hidden", "url": web.url("/a?key=${WATCH_KEY}"), "headers": {"X-Api-Key": "${WATCH_KEY}"}}
    archive.configure(keys, web.watch("open", page(KEPT)))
    assert archive.run() == {"hidden": "failed", "open": "new"}
    assert "WATCH_KEY is not set" in archive.cause("hidden")

    (archive.root / "vars").write_text(f"# Secrets\nexport WATCH_KEY='{secret}'\n")
    assert archive.watcher("--env-file", "vars", "run", "--json").outcomes["hidden"] == "new"
    assert web.requests[-1].headers["X-Api-Key"] == secret or web.requests[-2].headers["X-Api-Key"] == secret
    assert "s3cr3t" not in archive.git("log", "--all", "-p")
    assert "You sent" not in archive.published() and "watches/hidden" not in archive.published()


def test_a_private_watch_is_refused_in_a_public_repository(archive, web, tmp_path):
    archive.configure(web.watch("a", page(KEPT), private=True))
    (tmp_path / "event.json").write_text('{"repository": {"private": false}}')
    github = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_PATH": tmp_path / "event.json"}
    assert "anyone can read" in archive.watcher("run", env=github, status=2).err
    assert web.requests == []


def test_the_demo_runs_the_whole_job(archive):
    assert "changed" in archive.watcher("demo", "show").out
    folder = archive.root / "show"
    assert "train our models" in (folder / "site/feed.xml").read_text()
    assert list(folder.glob("outbox/*.eml"))
