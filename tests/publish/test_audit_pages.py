"""A crawl's audit, page tree and section feeds."""

import feedparser
import pytest

from tests.publish.support import assert_equals_a_build_from_nothing, broken_links, document, text_of, watch
from watcher.archive.commits import Step
from watcher.archive.state import State, WatchState
from watcher.crawl.findings import Finding
from watcher.publish import urls

SITE = "https://example.org/w/"
DEVON, KENT = ({"name": name, "match": f"*/{name.lower()}/*"} for name in ("Devon", "Kent"))


def broken(page, target="https://example.net/x", kind="broken"):
    return Finding(SITE + page, kind, "link", target, "HTTP 404", "Map")


class Crawl:
    def __init__(self, recorder):
        self.recorder, self.folder = recorder, recorder.site / "watches/w"
        self.configure(sections=[DEVON, KENT])
        self.event = "new"

    def configure(self, top="", **crawl):
        self.recorder.archive.configure(watch("w", crawl=crawl or True), top=top)

    def record(self, *findings, pages=None, event=None, private=False, **audit):
        files = self.recorder.audit(*findings, **audit)
        for path, text in ({"": "Home."} if self.event == "new" else {}).items() | (pages or {}).items():
            folder = path and f"pages/example.org/w--{path.replace('/', '--')}"
            files |= self.recorder.files("w", text, folder, url=SITE + path, title=f"On {path}", private=private)
        name = self.recorder.commit(Step("w", event or self.event, "", files))
        self.event = "changed"
        self.recorder.build()
        return name

    @property
    def table(self):
        """Each section's pages and six counts."""
        rows = document(self.folder / "audit.html").xpath("//tbody/tr")
        return {row[0][0].text: [int(cell.text.replace(",", "")) for cell in row[1:-1]] for row in rows}

    def trend(self, section):
        return document(self.folder / f"audit/{section}.html").xpath("string(//svg/@aria-label)").partition(": ")[2]

    def feed(self, section):
        feed = feedparser.parse(self.folder / f"audit/{section}.xml")
        assert not feed.bozo
        return feed.entries

    def told(self, section):
        return [entry.title.partition(": ")[2] for entry in self.feed(section)]


@pytest.fixture
def crawl(recorder):
    return Crawl(recorder)


def test_a_real_crawl_is_reported_by_section(showcase):
    site = showcase.root / "site"
    fees = site / urls.section_page("parish", "Fees and dues")
    assert text_of(site / "watches/parish/audit.html", "//tbody//th") == "Fees and dues ana In no section"
    assert '/lost-1 new HTTP 404 Not Found Fees "><script>window.ran = 1</script>' in text_of(fees, "//*[@id='broken']")
    assert "<b> is not closed Fees line " in text_of(fees, "//*[@id='html']")
    assert "/tools Fees tools /parish/fees" in text_of(site / "watches/parish/audit/_listed.html")
    entry = feedparser.parse(fees.with_suffix(".xml")).entries[0]
    assert entry.title == "Fees and dues · Parish: 1 page changed, 1 newly broken, 1 fixed"
    assert "<b>350</b>" in entry.content[0].value and "&lt;script" in entry.content[0].value


def test_each_kind_of_finding_has_its_column_and_its_list(crawl):
    page = SITE + "devon/a"
    crawl.record(
        broken("devon/a"),
        broken("devon/b"),
        broken("devon/a", "https://example.net/shy", "could not tell"),
        Finding(page, "moved for good", "link", "https://example.net/old", "https://example.net/new"),
        Finding(page, "broken", "mail", "mailto:vicar@example.net", "a null MX"),
        Finding(page, "invalid", "HTML", "<div> is not closed", "lines 3, 9"),
        Finding(page, "missing", "element", "img.logo"),
        broken("other", "javascript:go()"),
        pages={"devon/a": "A.", "devon/b": "B.", "other": "C."},
    )
    assert crawl.table == {"Devon": [2, 2, 1, 1, 1, 1, 1], "Kent": [0] * 7, "In no section": [2, 1, 0, 0, 0, 0, 0]}
    for anchor, text in {
        "broken": "https://example.net/x on 2 pages HTTP 404 On devon/a Map /w/devon/a On devon/b",
        "could-not-tell": "/shy",
        "moved": "Now at https://example.net/new",
        "mail": "vicar@example.net broken A null MX",
        "html": "<div> is not closed On devon/a lines 3, 9",
        "missing": "img.logo On devon/a",
    }.items():
        assert text in text_of(crawl.folder / "audit/devon.html", f"//*[@id='{anchor}']")
    assert document(crawl.folder / "audit/_rest.html").xpath("//a[starts-with(@href, 'javascript')]") == []
    assert "devon/ 5 faults 2 pages On devon/a a 4 faults" in text_of(crawl.folder / "pages.html")


def test_a_feed_tells_only_its_sections_news(crawl):
    old, new, kent = broken("devon/a"), broken("devon/a", "https://example.net/y"), broken("kent/a")
    crawl.record(old, pages={"devon/a": "Ten pounds.", "kent/a": "Hops."})
    crawl.record(new, kent)
    crawl.record(new._replace(kind="could not tell"), kent, pages={"devon/a": "Nine pounds.", "devon/b": "New."})
    crawl.record(old, kent, event="rebaselined")
    first = "the first crawl found"
    assert crawl.told("devon") == ["1 page changed, 1 page created", "1 newly broken, 1 fixed", f"{first} 1 fault"]
    assert crawl.told("kent") == ["1 newly broken", f"{first} no faults"]
    assert (crawl.trend("devon"), crawl.trend("kent")) == ("1, 1, 0, 1", "0, 1, 1, 1")
    assert len({entry.id for name in ("devon", "kent") for entry in crawl.feed(name)}) == 5
    assert "audit/kent.xml" in (crawl.recorder.site / "feeds.opml").read_text()


def test_editing_sections_and_accept_needs_no_history(crawl, recorder, monkeypatch):
    crawl.record(broken("devon/a"), pages={"devon/a": "Ten pounds.", "kent/a": "Hops."})
    crawl.record(broken("devon/a"), broken("kent/a"), broken("kent/a", SITE + "y"), pages={"kent/a": "Cherries."})
    crawl.configure(sections=[{"name": "South", "match": ["*/devon/*", "*/kent/*"]}], accept=["*/y"])
    with monkeypatch.context() as patch:
        patch.setattr("watcher.publish.reading.Chronicle.add", None)
        recorder.build()
    assert crawl.table["South"][:2] == [2, 2] and crawl.trend("south") == "1, 2"
    assert crawl.told("south")[0] == "1 page changed, 1 newly broken"
    assert "accepted: 1 finding." in text_of(crawl.folder / "audit.html")
    assert not list(crawl.folder.glob("audit/devon*"))
    assert_equals_a_build_from_nothing(recorder.site, recorder.build)


def test_an_unfinished_crawl_and_its_limits_are_told(crawl, recorder):
    recorder.build()
    assert "not been crawled yet" in text_of(crawl.folder / "audit.html")
    crawl.record(broken("devon/a"), complete=False)
    assert all(
        "first crawl is unfinished" in text_of(crawl.folder / each) for each in ("audit.html", "audit/kent.html")
    )
    assert crawl.told("devon") == []
    crawl.record(broken("devon/a"), broken("devon/b"), notes=("It stopped at max_pages.",))
    assert text_of(crawl.folder / "audit.html", "//*[contains(@class, 'notice')]").endswith("stopped at max_pages.")
    assert crawl.told("devon") == ["the first crawl found 2 faults"]
    recorder.build(State(watches={"w": WatchState(unfinished=True)}))
    assert "latest crawl is unfinished" in text_of(crawl.folder / "audit.html")


@pytest.mark.parametrize("entry", [SITE + "devon/secret", "w/pages/example.org/w--devon--secret"])
def test_findings_about_a_withheld_page_are_left_out(crawl, recorder, entry):
    findings = broken("devon/secret", "https://example.net/hush"), broken("devon/a", SITE + "devon/secret#x")
    crawl.record(pages={"devon/a": "A.", "devon/secret": "Hush."})
    crawl.record(*findings, broken("devon/a", "http://[bad"), pages={"devon/secret": "Hush, hush."})
    crawl.configure(f'withhold = ["{entry}"]', sections=[DEVON])
    assert recorder.build() == []
    assert crawl.table["Devon"][:2] == [1, 1] and crawl.told("devon")[0] == "1 newly broken"
    assert not [word for word in ("secret", "hush") if word in recorder.archive.published().lower()]


def test_findings_from_a_private_crawl_stay_hidden(crawl, recorder):
    findings = broken("devon/members"), broken("devon/a")
    crawl.record(*findings, pages={"devon/a": "A.", "devon/members": "B."}, private=True)
    crawl.record(*findings, pages={"": "Home.", "devon/a": "A."})
    assert crawl.table["Devon"][:2] == [1, 1] and "members" not in recorder.archive.published()


def test_a_section_can_be_subscribed_to(crawl, recorder, monkeypatch):
    for module in ("context", "subscribe"):
        monkeypatch.setattr(f"watcher.publish.{module}.mailbox_address", lambda config: "desk@example.org")
    crawl.record()
    assert document(crawl.folder / "audit/devon.html").xpath("//form/@data-subject") == ["Subscribe w#devon"]
    assert broken_links(recorder.site) == []


def test_long_lists_are_cut_and_lose_nothing(crawl, recorder, monkeypatch):
    for name, size in {"sheets.ROWS_ON_A_SHEET": 6, "tree._SMALL_FOLDER": 2, "listing._MOST_PLACES": 5}.items():
        monkeypatch.setattr(f"watcher.publish.audit.{name}", size)
    paths = [f"devon/{town}/{number}" for town, count in {"a": 8, "b": 2, "c/d": 3}.items() for number in range(count)]
    findings = [broken(path, target) for path in paths for target in ("https://example.net/menu", f"{SITE}{path}.png")]
    crawl.record(*findings, pages=dict.fromkeys(paths, "Text."))

    def linked(*patterns, xpath):
        files = (path for pattern in patterns for path in crawl.folder.glob(pattern))
        return sorted(url.removeprefix(SITE) for path in files for url in document(path).xpath(f"{xpath}//a/@href"))

    assert linked("pages*.html", "tree/*", xpath="//*[@class='title']") == ["", *paths]
    assert linked("audit/devon~at-*", xpath="//*[@class='places']") == paths
    assert len(linked("audit/devon.html", "audit/devon~[0-9]*", xpath="//*[@class='title']")) == len(paths) + 1
    assert broken_links(recorder.site) == []


def test_the_tree_follows_folders_and_numbers(crawl):
    crawl.record(pages=dict.fromkeys(["news", "news/10", "news/9", "about/us"], "Text."))
    tree = text_of(crawl.folder / "pages.html", "//*[@class='tree']")
    assert tree == "On news/ 3 pages On news On news/9 9 On news/10 10 On about/us about/us"


def test_a_fault_rewrites_no_other_sections_feed_and_a_quiet_build_nothing(crawl, recorder):
    def inodes():
        return {path.name: path.stat().st_ino for path in crawl.folder.glob("audit/*")}

    crawl.record(broken("kent/a"), pages={"devon/a": "A.", "kent/a": "B."})
    before = inodes()
    recorder.build()
    assert inodes() == before
    crawl.record(broken("kent/a"), broken("devon/a"))
    assert {name for name, inode in inodes().items() if name.endswith("xml") and inode != before[name]} == {"devon.xml"}
