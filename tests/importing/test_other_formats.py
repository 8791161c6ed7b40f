"""changedetection.io's older layout, wwwdiff, OPML and lists of URLs."""

import json
import re
import zipfile

import pytest

from tests.importing.helpers import FIXTURES, by_title, omitted, plan_of, saved, tables, write
from tests.support.programs import chromium
from tests.support.web import page
from watcher.errors import UsageError

URL = "https://example.org/a"


def legacy_backup(folder, *watches, **settings):
    watching = {f"uuid{number}": {"url": URL} | watch for number, watch in enumerate(watches)}
    return write(folder / "url-watches.json", json.dumps({"watching": watching, "settings": settings}))


def steps(*rows):
    return [dict(zip(("operation", "selector", "optional_value"), row, strict=False)) for row in rows]


def test_the_older_layout_of_changedetection(tmp_path):
    write(tmp_path / "uuid0/headers.txt", "# mine\nAccept: text/html\n")
    legacy_backup(
        tmp_path,
        {"title": "Old", "css_filter": "#x", "tag": "a, b", "minutes_between_check": 90, "method": "GET", "body": "x"},
        {"title": "Raw", "url": "source:https://example.org/raw", "paused": True, "proxy": "ui-0Office"},
        {"title": "Json", "include_filters": ["jq:.a[]", "json:b"], "processor": "restock_diff", "proxy": "tor"},
        {"url": "https://example.org/{% now 'UTC' %}"},
        application={"tags": {"t": {"title": "auto", "url_match_pattern": "RAW", "ignore_text": ["1.5"]}}},
        requests={"jitter_seconds": 5, "extra_proxies": [{"proxy_name": "Office", "proxy_url": "http://proxy:3128"}]},
    )
    plan = plan_of(tmp_path)
    old, raw, data = by_title(plan.text).values()
    assert (old["select"], old["tags"], old["every"]) == (["#x"], ["a", "b"], "1h 30m")
    assert (old["headers"], old.get("body")) == ({"Accept": "text/html"}, None)
    assert (raw["content"], raw["paused"], raw["proxy"]) == ("source", True, "http://proxy:3128")
    assert (raw["tags"], raw["ignore"]) == (["auto"], [r"^(?!.*\]\().*(?i:1\.5).*$"])
    assert (data["select"], data["paused"]) == (["$.a[*]", "$.b"], True)
    assert omitted(plan) == {"processor", "proxy", "settings.requests.jitter_seconds"}
    assert [draft.place for draft in plan.skipped] == ["watch uuid3"]


def test_imported_browser_steps_log_in(archive, web, tmp_path):
    chromium()
    web["/"] = page('<form action="/in"><input id="pw" name="pw"><button>Sign in</button></form>')
    web["/in?pw=SECRET-word"] = page("Welcome to the members' room.")
    login = steps(
        ["Goto site"],
        ["Enter text in field", "#pw", "SECRET-word"],
        ["Click element containing text", "", "Sign in"],
        ["Wait for text", "", "Welcome"],
        ["Choose one"],
    )
    archive.watcher("import", legacy_backup(tmp_path, {"url": web.url("/"), "browser_steps": login}))
    assert "SECRET" not in saved(archive)
    [(watch_id, outcome)] = archive.run(env={"WATCH_127_0_0_1_PW": "SECRET-word"}).items()
    assert outcome == "new", archive.last.out
    assert archive.content(watch_id) == "Welcome to the members' room.\n"


def test_a_browser_step_that_is_missing_pauses_the_watch(tmp_path):
    plan = plan_of(legacy_backup(tmp_path, {"browser_steps": steps(["Execute JS", "", "go()"], ["Press Enter"])}))
    assert (tables(plan.text)[0]["paused"], omitted(plan)) == (True, {"browser step 'Execute JS'"})


def test_damaged_backups(tmp_path, monkeypatch):
    backup = FIXTURES / "changedetection-backup.zip"
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:5000])
    with pytest.raises(UsageError, match="damaged"):
        plan_of(tmp_path / "cut.zip")
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(tmp_path / "whole")
    next(tmp_path.glob("whole/*/watch.json")).write_text('{"url": ')
    plan = plan_of(tmp_path / "whole")
    assert (len(plan.added), len(plan.skipped)) == (3, 1)
    monkeypatch.setattr("watcher.config.importers.backup.MAX_UNPACKED", 1000)
    with pytest.raises(UsageError, match="unpack to more than"):
        plan_of(backup)


def wwwdiff_watch(root, url, get=None, notify="mailx -s a\\ change ana\\@example\\.org"):
    folder = root / re.sub(r"[^A-Za-z0-9-]", lambda match: f"_{ord(match[0])}_", url)
    quoted = re.sub(r"\W", r"\\\g<0>", url)
    write(folder / "get", "#!/bin/sh\n" + (get or 'wget -q -O "$1" URL').replace("URL", quoted))
    write(folder / "notify", f"#!/bin/sh\n{notify}\n")
    write(folder / "data", "old copy")


def test_wwwdiff(archive, tmp_path):
    folder = tmp_path / ".wwwdiff"
    wwwdiff_watch(folder, "<news", 'echo "From a macro" > "$1"', notify="cat >> log")
    wwwdiff_watch(folder, f"{URL}?b=1&c=d_e")
    wwwdiff_watch(folder, f"{URL}?token=SECRET-1&x=1", 'wget --no-check-certificate -O "$1" URL')
    done = archive.watcher("import", folder)
    macro, plain, custom = tables(saved(archive))
    assert (plain["url"], plain["notify"], plain.get("paused")) == (f"{URL}?b=1&c=d_e", ["ana@example.org"], None)
    assert (macro["title"], macro["paused"], custom["paused"]) == ("news", True, True)
    assert "secret" not in (saved(archive) + done.out).lower()
    assert "it is a script of its own" in done.out
    archive.configure({"id": "macro", "command": macro["command"]})
    assert (archive.run(), archive.content("macro")) == ({"macro": "new"}, "From a macro\n")


OPML = """<?xml version="1.0" encoding="%s"?>
<opml version="2.0"><body>
  <outline text="News"><outline title="Local">
    <outline type="rss" text="Café &amp; bar" xmlUrl="https://example.org/feed?a=1&amp;b=2" htmlUrl="https://example.org/"/>
  </outline></outline>
  <outline text="Again"><outline text="Café &amp; bar" xmlurl="feed:https://example.org/feed?a=1&amp;b=2"/></outline>
  <outline type="link" text="Page" url="https://example.org/page" description="Why" category="/Work" color="red"/>
  <outline type="rss" text="Lost"/>
  <outline text="Empty folder"/>
</body></opml>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_opml(tmp_path, encoding):
    (tmp_path / "feeds").write_bytes((OPML % encoding).encode(encoding))
    plan = plan_of(tmp_path / "feeds")
    assert [(each["url"], each["title"], each["tags"], each.get("note")) for each in tables(plan.text)] == [
        ("https://example.org/feed?a=1&b=2", "Café & bar", ["News", "Local", "Again"], None),
        ("https://example.org/page", "Page", ["Work"], "Why"),
    ]
    assert (omitted(plan), [draft.place for draft in plan.skipped]) == ({"color"}, ["feeds:8"])


@pytest.mark.parametrize(
    ("line", "found"),
    [
        (f"  {URL}\u00a0", [(URL, None)]),
        (f'"{URL}",', [(URL, None)]),
        (f"'{URL}'", [(URL, None)]),
        (f"1. <{URL}>", [(URL, None)]),
        (f"- [The page]({URL})", [(URL, "The page")]),
        (f"{URL}_(b)#c  # The page", [(f"{URL}_(b)#c", "The page")]),
        (f"The page: {URL}?at=1,2", [(f"{URL}?at=1,2", "The page")]),
        (f"{URL},{URL}b {URL}", [(URL, None), (f"{URL}b", None)]),
        ("example.org/a", [(URL, None)]),
        (f'My pages;\n\nName;URL\n"A; b";{URL}\n;', [(URL, "A; b")]),
        (f"url\n{URL}", [(URL, None)]),
    ],
)
def test_lists_of_urls(tmp_path, line, found):
    plan = plan_of(write(tmp_path / "list.txt", f"# {URL}/commented\n\n{line}\n"))
    assert [(table["url"], table.get("title")) for table in tables(plan.text)] == found
    assert not plan.skipped


def test_the_old_list_of_urlwatch(tmp_path):
    plan = plan_of(write(tmp_path / "urls.txt", f"{URL}\n|ls -l /tmp\nnot a page\n").parent)
    assert [(table.get("command"), table.get("paused")) for table in tables(plan.text)][1] == ("ls -l /tmp", True)
    assert [draft.place for draft in plan.skipped] == ["urls.txt:3"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "nothing to import"),
        (b"<!doctype html><a href='https://example.org/'>x</a>", "nothing to import"),
        (b'[[watch]]\nurl = "https://example.org/"', "nothing to import"),
        (b"https://example.org/\nhttps://example.org/caf\xe9", "file:2: this line is not UTF-8"),
        (b'<opml>\n<outline xmlUrl="https://example.org/?a&b"/></opml>', "file:2: this is not valid XML"),
    ],
)
def test_files_that_are_refused(tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        plan_of(tmp_path / "file")
