"""What the pages and feeds say."""

import http.client
import json
import socket
import threading
from datetime import timedelta

import feedparser
import pytest
from lxml import etree, html

from tests.publish.support import Recorder, broken_links, document, text_of, watch
from tests.support.archive import Archive
from watcher.archive.commits import Step
from watcher.publish.rendered import rendered
from watcher.publish.server import listen


@pytest.fixture
def site(showcase):
    return showcase.root / "site"


def changes(site, watch_id):
    return sorted((site / "watches" / watch_id / "changes").glob("2*.html"))


def test_no_link_is_broken_and_no_address_is_shown(showcase, site):
    assert broken_links(site) == []
    assert "@example.org" not in showcase.published()
    assert "ana" in text_of(site / "watches/terms/index.html", "//aside")


def test_only_the_two_index_pages_hold_run_times(archive, web):
    archive.configure(web.watch("a", "<p>Some text."), {"id": "b", "url": web.url("/none")})
    archive.run(at="2027-01-01T09:00Z")
    files = [path for path in (archive.root / "site").rglob("*") if path.is_file() and ".index" not in path.parts]
    before = {path: path.stat().st_ino for path in files}
    archive.run(at="2027-01-09T09:00Z")
    assert {path.name for path in files if path.stat().st_ino != before[path]} == {"index.html", "watches.html"}


def test_a_change_shows_its_diff_and_what_a_citation_needs(showcase, site):
    first, second, third = changes(site, "terms")
    assert text_of(second, "//td[@class='edited']") == "$1215"
    assert text_of(second, "//ins/bdi[@class='target']") == "https://example.org/v1"
    assert text_of(second, "//p[contains(@class, 'moved-here')]").startswith("Moved from above")
    assert "number 4" in text_of(second, "//details[@class='fold']")
    assert document(second).xpath("//a[@rel='prev' or @rel='next']/@href") == [
        f"../../../watches/terms/changes/{each.name}" for each in (first, third)
    ]
    about, citation = showcase.about("terms"), text_of(third, "//*[@class='citation']")
    commit = showcase.git("log", "-1", "--format=%H", "--", "snapshots/terms")
    assert all(fact in citation for fact in (about["sha256"], about["final_url"], commit, "2026-12-02 09:00:00 UTC"))


def test_blame_dates_each_sentence(site):
    stretches = document(site / "watches/terms/blame.html").xpath("//div[contains(@class, 'stretch')]")

    def date_of(words):
        return next(each.xpath("string(p//time)") for each in stretches if words in each.text_content())

    assert [date_of(words) for words in ("You own", "180 days", "$15", "a month ahead")] == [
        "30 Nov 2026",
        "2 Dec 2026",
        "1 Dec 2026",
        "30 Nov 2026",
    ]


def test_a_crawls_change_lists_its_pages_by_title(site):
    change = changes(site, "parish")[1]
    assert (
        text_of(change, "//nav[@aria-label='Documents']//li")
        == "changed Parish changed Fees created Fair removed Choir"
    )
    assert "350" in text_of(change, "//ins")
    assert "Bells" in text_of(site / "watches/parish/pages.html")


def test_downloads_are_offered_by_pattern_under_names_that_cannot_run(site):
    folder = site / "watches/tools"
    panels = document(folder / "index.html").xpath("//*[@id='files']/div")
    offered = {
        panel.xpath("string(h3/code)"): (folder / panel.xpath("string(.//a[@download]/@href)")) for panel in panels
    }
    assert {pattern: path.suffix for pattern, path in offered.items()} == {
        "*.html": ".txt",
        "*.svg": ".txt",
        "*.zip": ".zip",
    }
    assert offered["*.zip"].read_bytes() == b"PK\x03\x04\x001"
    assert not list(folder.rglob("*tool-0*"))


def test_a_file_too_large_for_git_shows_its_hash_and_size(archive, recorder):
    archive.configure(watch("a"))
    files = recorder.files("a", "Text.") | recorder.files("a", "", "files/disk.iso", size=4 * 10**9, sha256="f" * 64)
    about = json.loads(recorder.repository.blobs.read(files["files/disk.iso/about.json"])) | {"source": None}
    files["files/disk.iso/about.json"] = recorder.repository.blobs.write(json.dumps(about).encode())
    recorder.commit(Step("a", "new", "", files))
    recorder.build()
    listed = text_of(recorder.site / "watches/a/index.html", "//*[@id='files']")
    assert "4.0 GB" in listed and "f" * 64 in listed and "Download" not in listed


def test_minor_changes_are_folded_and_a_gone_page_is_news(archive, recorder):
    archive.configure(watch("a"))
    for event in ("new", "minor", "minor", "rebaselined"):
        recorder.add("a", f"As of {recorder.time}.", event)
    recorder.commit(Step("a", "gone", "", {"about.json": recorder.files("a", "", gone=404)["about.json"]}))
    recorder.build()
    assert (
        text_of(recorder.site / "watches/a/index.html", "//li/details/summary") == "2 minor changes and 1 re-baseline"
    )
    titles = [entry.title for entry in feedparser.parse(recorder.site / "feed.xml").entries]
    assert titles == ["Title of a: the page is gone", "Title of a: first snapshot"]


@pytest.mark.parametrize(
    ("markdown", "text", "links"),
    [
        ("\\<b>a\\</b> \\&lt; \\*c\\* \\[d\\](e) \\\\ a_b_c", "<b>a</b> &lt; *c* [d](e) \\ a_b_c", []),
        ("<script>x</script> [a](javascript:x) [b](/index.html)", "<script>x</script> a b", []),
        ("[![Logo](http://a/b.png)](http://a/?x=1&copy=2) ~~old~~", "Logo old", ["http://a/?x=1&copy=2"]),
        ("| a \\| b | [c \\| d](http://a/) |\n| --- | --- |\n| 1 | \\<i> |", "a | b c | d 1 <i>", ["http://a/"]),
        ("```\n<i> \\* ![a](b)\n```", "<i> \\* ![a](b)", []),
        ("- a\n\n    ```\n    <i> \\*\n    ```", "a <i> \\*", []),
        ("> " * 500 + "deep", "deep", []),
        ("AT&T \\&copy; 2 < 3", "AT&T &copy; 2 < 3", []),
    ],
)
def test_the_current_text_stays_text(markdown, text, links):
    shown = html.fromstring(f"<div>{rendered(markdown)[0]}</div>")
    assert " ".join(shown.text_content().replace("•", "").split()) == text
    assert shown.xpath("//@href | //@src") == links


def test_every_feed_is_listed_and_parses_without_complaint(site):
    listed = {
        url.removeprefix("https://example.org/watch/") for url in etree.parse(site / "feeds.opml").xpath("//@xmlUrl")
    }
    assert listed == {str(path.relative_to(site)) for path in site.rglob("*.xml")}
    feeds = {path: feedparser.parse(site / path) for path in listed}
    assert not any(feed.bozo for feed in feeds.values())
    assert len({feed.feed.id for feed in feeds.values()}) == len(feeds)
    ids = {path: [entry.id for entry in feed.entries] for path, feed in feeds.items()}
    assert ids["feeds/people/ana.xml"] == ids["watches/terms/feed.xml"]
    assert set(ids["feeds/tags/legal.xml"]) == {*ids["watches/terms/feed.xml"], *ids["watches/hostile/feed.xml"]}
    entry = feeds["watches/terms/feed.xml"].entries[0]
    assert "<del><s>90</s></del><ins><b>180</b></ins>" in entry.content[0].value
    assert (site / entry.link.removeprefix("https://example.org/watch/")).is_file()


def test_feed_ids_differ_between_archives_and_outlast_what_is_withheld(tmp_path):
    ids = []
    for name in ("one", "two"):
        recorder = Recorder(Archive(tmp_path / name))
        recorder.add("a", f"Archive {name}.", "new")
        recorder.add("b", "Other.", "new")
        for top in ("", 'withhold = ["a"]\ntitle = "Renamed"\nsite_url = "https://example.com/"'):
            recorder.archive.configure(watch("a"), watch("b"), top=top)
            recorder.build()
            ids.append(feedparser.parse(recorder.site / "feed.xml").feed.id)
    assert ids[0] == ids[1] != ids[2] == ids[3]


def test_a_large_run_is_whole_in_the_feed_the_months_and_the_json(archive, recorder):
    names = [f"w{number}" for number in range(130)]
    archive.configure(*map(watch, names))
    recorder.commit(*(recorder.step(name, "It is red.", "new") for name in names))
    recorder.commit(*(recorder.step(name, "It is blue.") for name in names), after=timedelta(hours=30))
    recorder.add("w0", "It is green.")
    archive.watcher("build")
    assert len(etree.parse(recorder.site / "feed.xml").findall("{*}entry")) == 261
    index = json.loads((recorder.site / "index.json").read_text())
    listed = [
        each for path in index["all_changes"] for each in json.loads((recorder.site / path).read_text())["changes"]
    ]
    assert len({each["page"] for each in listed}) == 261 and listed[:100] == index["changes"]
    assert [each["changes"] for each in index["watches"][:2]] == [3, 2]
    assert broken_links(recorder.site) == []
    recorder.time += timedelta(days=9)
    recorder.add("w0", "It is white.")
    recorder.build()
    assert len(etree.parse(recorder.site / "feed.xml").findall("{*}entry")) == 100


def test_on_github_the_site_links_to_the_forms_and_commits(archive, recorder):
    archive.configure(watch("a"))
    recorder.add("a", "Text.", "new")
    archive.git("remote", "add", "origin", "https://ana:t0ken@github.com/ana/pages.git")
    recorder.build()
    published = archive.published()
    assert all(f"/ana/pages/issues/new?template={form}.yml" in published for form in ("add", "remove", "subscribe"))
    assert f"/ana/pages/commit/{recorder.repository.tip()}" in published and "t0ken" not in published


def test_serve_shows_the_site_to_this_computer_alone(site):
    with listen(site, [0]) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

        def status(path, **headers):
            connection = http.client.HTTPConnection(*server.server_address)
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

        assert server.server_address[0] == "127.0.0.1"
        assert [status("/"), status("/watches/terms/"), status("/", Host="example.org")] == [200, 200, 403]
        assert {status(path) for path in ("/../watches.toml", "/%2eindex/index.db", "/changes/")} == {404}
        server.shutdown()


def test_serve_names_what_is_wrong(archive, showcase):
    assert "watcher build" in archive.watcher("serve", status=2).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in showcase.watcher("serve", "--port", taken.getsockname()[1], status=2).err
