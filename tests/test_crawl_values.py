"""The parts of a crawl that do no I/O."""

import random
import re

import markdown
import pytest

from watcher.config.load import ConfigError, parse
from watcher.crawl.findings import KINDS, Audit, Finding, News, news, parse_audit, render_audit, tidy, tidy_text
from watcher.crawl.patterns import matches
from watcher.crawl.scope import folder_of
from watcher.crawl.sections import divide
from watcher.crawl.survey import survey
from watcher.crawl.traps import Traps
from watcher.fetch.replies import Fetched


def crawl_of(keys):
    return parse(f'[[watch]]\nurl = "https://example.org/"\n[watch.crawl]\n{keys}').watches[0].crawl


def broken(page, target, kind="broken"):
    return Finding(f"https://example.org{page}", kind, "link", target, "HTTP 404 Not Found")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("max_pages = 0", "1 or more"),
        ("max_depth = -1", "negative"),
        ('budget = "0s"', "no time"),
        ("exclude = ['^/a.*']", "regular expression"),
        ('exclude = ["calendar/*"]', "matches no URL"),
        ('require = ["img["]', "not valid CSS"),
        ('require = ["$.a"]', "JSONPath"),
        ('accept = ["*"]', "name what to dismiss"),
        ('sections = [{ name = "A", match = "/a" }, { name = "a", match = "/b" }]', "earlier section"),
        ('sections = [{ name = "A", match = "/a", owners = ["ana"] }]', "nobody is called"),
        ("max_page = 3", "max_pages"),
    ],
)
def test_bad_keys_are_explained_with_their_line(keys, message):
    with pytest.raises(ConfigError, match=rf"watches.toml:4: .*{message}"):
        crawl_of(keys)


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("*/devon/*", "https://a.org/x/Devon/y", "https://a.org/devonshire/"),
        ("/news/", "https://a.org/news/1", "https://a.org/old/news/"),
        ("a.org/x", "http://a.org/x", "http://a.org/xy"),
        ("a.org", "https://a.org/x", "https://a.org.uk/"),
        ("https://a.org", "https://a.org/x", "http://a.org/x"),
        ("https://*.a.org/*", "https://b.a.org/", "https://c.net/b.a.org/"),
        ("*?a[]=*", "https://a.org/?a%5B%5D=1", "https://a.org/xa[]=1"),
        ("*/café/*", "https://a.org/caf%C3%A9/", "https://a.org/cafe/"),
        ("*.pdf", "https://a.org/b.pdf", "https://a.org/b.pdf.html"),
    ],
)
def test_patterns(pattern, yes, no):
    assert matches((pattern,), yes)
    assert not matches((pattern,), no)


@pytest.mark.parametrize(
    ("asked", "final", "folder"),
    [
        ("http://a.org/d/p?x=/y", "http://a.org/d/p?x=/y", "http://a.org/d/"),
        ("http://a.org/d", "https://www.a.org/d/", "https://www.a.org/d/"),
        ("http://a.org/", "https://a.org/en/home", "https://a.org/"),
        ("http://a.org/d/", "https://b.org/e/p", "https://b.org/e/"),
    ],
)
def test_the_folder_of_a_start_page(asked, final, folder):
    assert folder_of(asked, final) == folder


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        ('<a href=" ..\\x\n/y z ">', "http://a.org/d/x/y%20z"),
        ('<a href="b//c/../e">', "http://a.org/d/e/b//e"),
        ('<a href="?q=1">', "http://a.org/d/e/p?q=1"),
        ('<a href="http:f">', "http://a.org/d/e/f"),
        ('<a href="//MÜNCHEN.de:80">', "http://xn--mnchen-3ya.de/"),
        ('<a href="http://user:pw@b.org/%7eme%2f">', "http://b.org/~me%2F"),
        ('<base href="/other/"><a href="#x">', "http://a.org/other/"),
        ('<meta http-equiv=refresh content="0; url=next">', "http://a.org/d/e/next"),
        ('<meta charset=latin1><a href="&eacute;?&eacute;">', "http://a.org/d/e/%C3%A9?%E9"),
    ],
)
def test_links_resolve_as_in_a_browser(markup, url):
    _, found = survey(Fetched(body=f"<!doctype html>{markup}".encode(), final_url="http://a.org/d/e/p?z"), ())
    assert [link.url for link in found] == [url]


@pytest.mark.parametrize("form", ["/list?page={number}", "/blog/2020/05/03/{word}", "/item/{number}.html"])
def test_long_series_that_are_no_calendars_are_followed(form):
    traps = Traps()
    urls = ["https://a.org" + form.format(number=1900 + index, word="x" * index) for index in range(1, 200)]
    assert all(map(traps.admits, urls[1:], urls))


def test_dated_pages_that_an_index_lists_are_all_followed():
    traps = Traps()
    months = [f"https://a.org/minutes/{year}-{month}.html" for year in range(1990, 2020) for month in range(1, 13)]
    assert all(traps.admits(url, "https://a.org/minutes/") for url in months)


def test_any_audit_survives_its_file_and_stays_text():
    chance = random.Random(8)
    pieces = [
        "<b>",
        "`",
        "[a](b)",
        "\n",
        "\u2028",
        "\x85",
        " ",
        ", text ",
        "é",
        "*",
        "\\",
        "https://a.org/",
        ">",
        "&",
        "x",
    ]

    def text():
        return "".join(chance.choices(pieces, k=chance.randrange(7)))

    for _ in range(200):
        findings = {
            Finding(
                "https://a.org/", chance.choice(KINDS), "link", tidy(text()) or "x", tidy(text()), tidy_text(text())
            )
            for _ in range(chance.randrange(5))
        }
        audit = Audit(tuple(sorted(findings)), chance.random() < 0.5, ("A limit was reached.",) * chance.randrange(2))
        written = render_audit(audit)
        assert parse_audit(written) == parse_audit(written.replace("\n", "\r\n")) == audit
        assert set(re.findall(r"<(\w+)", markdown.markdown(written))) <= {"h1", "p", "ul", "li", "a", "code"}


def test_news_begins_after_the_first_crawl_and_doubt_fixes_nothing():
    stays, mended, doubted, fresh = (broken("/", f"https://b.org/{number}") for number in range(4))
    old = Audit((stays, mended, doubted), complete=True)
    assert news(Audit(), old._replace(complete=False)) == News()
    assert news(old._replace(complete=False), old) == News(first=True)
    new = Audit((stays._replace(text="Other"), doubted._replace(kind="could not tell"), fresh), complete=True)
    assert news(old, new) == News(broken=(fresh,), fixed=(mended,))


def test_sections_take_the_first_match_and_accept_dismisses():
    crawl = crawl_of("""
        accept = ["https://example.com/*", { finding = "https://b.org/1", page = "/kent/" }]
        sections = [{ name = "Exeter", match = "*/exeter/*" }, { name = "Devon", match = ["*/devon/*"] }]
    """)
    city, county, rest = (broken(path, "https://b.org/1") for path in ("/devon/exeter/", "/devon/", "/"))
    findings = (city, county, rest, broken("/kent/a", "https://b.org/1"), broken("/devon/", "https://example.com/x"))
    parts = divide(crawl, findings, [city.page, rest.page])
    assert [(part.section and part.section.slug, part.pages, part.findings) for part in parts] == [
        ("exeter", [city.page], [city]),
        ("devon", [], [county]),
        (None, [rest.page], [rest]),
    ]
