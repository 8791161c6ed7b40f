"""What a crawl's audit finds, and rechecks."""

import errno
import socket
import time
from contextlib import closing

import pytest

from tests.support.crawling import Crawled, links
from tests.support.dns import SERVFAIL, SILENT, NameServer
from tests.support.smtp import free_port
from tests.support.web import Reply, page, redirect
from watcher.crawl.findings import news


@pytest.fixture
def site(web, archive):
    site = Crawled(web, archive)
    site.configure()
    return site


@pytest.fixture
def other(make_web):
    return make_web()


def kinds(site):
    return {each.subject.rpartition("/")[2]: each.kind for each in site.audit.findings}


def test_broken_links_images_and_fragments_come_with_page_and_text(site, web):
    site["/"] = [
        links("/a", "/a#here", "/a#caf%C3%A9", "/a#old", "#top", "javascript:go()", "tel:1"),
        "<a href=#no>Up</a>",
    ]
    site["/a"] = [
        '<h2 id=here>Here</h2><a name=old></a><p id="café">Text</p><a href="/gone">Read\n <b>more</b></a>',
        '<img src="/no.png" alt="Our church"><script src="/no.js"></script><a href="http://[bad">Bad</a>',
        '<a href="file:///C:/My Documents/map.doc">Map</a>',
        '<a href="/#lost"><img src="/ok.png" srcset="/big.png 2x" alt="Home"></a><form action="/post"></form>',
    ]
    web["/ok.png"] = Reply(b"PNG", content_type="image/png")
    site.run()
    assert {each.kind for each in site.audit.findings} == {"broken"}
    assert {
        (site.short(each.page), each.what, site.short(each.subject), each.text) for each in site.audit.findings
    } == {
        ("/", "fragment", "/#no", "Up"),
        ("/a", "link", "/gone", "Read more"),
        ("/a", "image", "/no.png", "Our church"),
        ("/a", "image", "/big.png", "Home"),
        ("/a", "file", "/no.js", ""),
        ("/a", "link", "http://[bad", "Bad"),
        ("/a", "link", "file:///C:/My%20Documents/map.doc", "Map"),
        ("/a", "fragment", "/#lost", "Home"),
    }


def test_external_targets_are_told_apart_and_each_is_checked_once(site, other):
    def needs_cookie(request):
        return (
            page("In.")
            if request.headers["Cookie"]
            else Reply(status=302, headers={"Location": "/cookie", "Set-Cookie": "a=1"})
        )

    other.routes |= {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", content_type="text/plain"),
        "/ok": page("Fine."),
        "/no-head": lambda request: Reply("", 405) if request.method == "HEAD" else page("Fine."),
        "/forbidden": Reply("", 403),
        "/busy": Reply("", 429, {"Retry-After": "0"}),
        "/moved": redirect("/there", 301),
        "/there": page("Fine."),
        "/for-now": redirect("/there"),
        "/moved-nowhere": redirect("/404", 301),
        "/loop": redirect("/loop", 301),
        "/cookie": needs_cookie,
        "/text": page("<p id=yes>Fine.</p>"),
        "/app": page("<script></script>"),
        "/signed?sig=abc": page("Fine."),
    }
    paths = [*other.routes.keys() - {"/there"}, "/404", "/private", "/text#yes", "/text#no", "/app#no"]
    site.fill(2, links(*map(other.url, paths), "http://no-such-host.test/name", "http://127.0.0.9/inner"))
    site.run()
    assert kinds(site) == {
        **dict.fromkeys(["404", "moved-nowhere", "loop", "text#no", "name"], "broken"),
        **dict.fromkeys(["forbidden", "busy", "private", "app#no", "inner"], "could not tell"),
        "moved": "moved for good",
    }
    assert [
        [each.method for each in other.requests_for(path)] for path in ("/ok", "/no-head", "/text", "/private")
    ] == [
        ["HEAD"],
        ["HEAD", "GET"],
        ["GET"],
        [],
    ]
    assert site.run() == "unchanged"


def test_a_dead_host_costs_one_timeout_and_is_broken_the_second_time(site):
    with socket.create_server(("127.0.0.1", 0)) as dead:
        site["/"] = links(*(f"http://127.0.0.1:{dead.getsockname()[1]}/{number}" for number in range(20)))
        site.configure(watch={"timeout": "2s"})
        site.run()
        assert set(kinds(site).values()) == {"could not tell"}
        dead.setblocking(False)
        dead.accept()[0].close()
        with pytest.raises(BlockingIOError):
            dead.accept()
        site.run()
    assert list(kinds(site).values()) == ["broken"] * 20
    assert site.subject == "20 newly broken"


def test_a_host_that_hangs_on_every_link_is_given_up(site, other):
    other["/robots.txt"] = Reply("", 404)
    other["*"] = lambda request: time.sleep(5)
    site["/"] = links(*(other.url(f"/{number}") for number in range(20)))
    site.configure(watch={"timeout": "2s"})
    site.run()
    assert len(other.requests) <= 3
    assert list(kinds(site).values()) == ["could not tell"] * 20


def _resolver_fails():
    real = socket.getaddrinfo

    def resolve(host, *rest, **options):
        if host.endswith(".test"):
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return real(host, *rest, **options)

    socket.getaddrinfo = resolve


def test_a_failing_resolver_never_makes_a_link_broken(site):
    site["/"] = links("http://some.test/x")
    site.run(patch=_resolver_fails)
    assert site.run(patch=_resolver_fails) == "unchanged"
    assert kinds(site) == {"x": "could not tell"}


def _offline():
    """Names are still known, but nothing beyond the site's own address can be reached."""
    real = socket.create_connection

    def connect(address, *rest):
        if address[0] != "127.0.0.1":
            raise OSError(errno.ENETUNREACH, "Network is unreachable")
        return real(address, *rest)

    socket.create_connection = connect


@pytest.fixture
def outside(archive, make_web):
    """A host that stands for the internet."""
    server = make_web("127.0.0.2")
    server["*"] = page("Fine.")
    archive.hosts["alive.example.org"] = archive.env["WATCHER_ALLOW_ADDRESSES"] = "127.0.0.2"
    return f"http://alive.example.org:{server.server_port}"


@pytest.mark.parametrize("names_are_known", [False, True])
def test_having_no_network_breaks_no_link(site, archive, outside, other, names_are_known):
    other["/near"] = page("Fine.")
    site["/"] = links(f"{outside}/alive", "http://dead.example.org/dead", other.url("/near"), "mailto:a@example.org")
    with closing(NameServer({"example.org": {"MX": "10 in.example.org."}})) as server:
        archive.env["WATCHER_DNS_SERVERS"] = server.address
        site.run()
        assert kinds(site) == {"dead": "broken"}
        # Some resolvers say that no name exists when they cannot ask.
        archive.hosts, server.zones = archive.hosts if names_are_known else {}, {}
        for _ in range(2):
            site.run(patch=_offline)
            assert kinds(site) == {
                "dead": "broken",
                "alive": "could not tell",
                "mailto:a@example.org": "could not tell",
            }
    assert not any("newly broken" in subject for subject in archive.subjects())


def test_a_recheck_finds_a_host_dead_while_another_answers(site, archive, outside):
    archive.hosts["dying.example.org"] = "127.0.0.2"
    site["/"] = links(f"{outside}/alive", f"http://dying.example.org:{free_port()}/dying")
    site.run()
    assert kinds(site) == {"dying": "could not tell"}
    site.recheck()
    assert kinds(site) == {"dying": "broken"}


def test_only_an_answer_mends_a_broken_link(site, other):
    site["/"] = links(other.url("/x"))
    site.run()
    other["/x"] = Reply("", 403)
    assert site.run() == "unchanged"
    other["/x"] = page("Back.")
    site.run()
    assert (site.subject, site.findings) == ("1 fixed", set())


def test_mail_domains(site, archive):
    zones = {
        "mx.test": {"MX": "10 in.mx.test."},
        "a.test": {"A": "192.0.2.1"},
        "aaaa.test": {"AAAA": "2001:db8::1"},
        "null.test": {"MX": "0 .", "A": "192.0.2.1"},
        "bare.test": {},
        "failing.test": SERVFAIL,
        "silent.test": SILENT,
    }
    addresses = [f"mailto:ana@{domain}" for domain in (*zones, "none.test")]
    site["/"] = links(*addresses, "mailto:bo@MX.test,cy@none.test?subject=Hi", "mailto:?body=share", "mailto:ana.test")
    site.configure(watch={"timeout": "2s"})
    with closing(NameServer(zones)) as server:
        archive.env["WATCHER_DNS_SERVERS"] = server.address
        site.run()
        assert server.questions.count(("mx.test", "MX")) == 1
    assert {subject.removeprefix("mailto:"): kind for subject, kind in kinds(site).items()} == {
        **dict.fromkeys(["ana@null.test", "ana@bare.test", "ana@none.test", "cy@none.test", "ana.test"], "broken"),
        **dict.fromkeys(["ana@failing.test", "ana@silent.test"], "could not tell"),
    }
    archive.env["WATCHER_DNS_SERVERS"] = "name.test"
    assert "WATCHER_DNS_SERVERS" in archive.watcher("run", status=1).err


def test_html_errors_have_lines_and_shifting_lines_add_no_commit(site):
    faults = ["<p id=a>One</p>", "<p id=a class=x class=y>Two</p>", "<div>Three</span>"]
    site["/"] = [*faults, '<ul><li>Valid<li><a role="doc-noteref">too</a></ul><svg><path/></svg><script>"<b>"</script>']
    site.run()
    assert {each.subject: each.detail for each in site.audit.findings} == {
        "id a is used more than once": "line 3",
        "duplicate attribute": "line 3",
        "<div> is not closed": "line 4",
        "</span> closes nothing": "line 4",
    }
    site.web["/"] = "\n\n" + site.web.routes["/"].body
    assert site.run() == "unchanged"


def test_require_and_list_links_to_apply_to_unchanged_pages_and_raise_no_alert(site, other):
    other["/old/x"] = page("Fine.")
    site.fill(2, '<img class=logo src="data:," alt="Logo">')
    site["/p1"] = links(other.url("/old/x"))
    site.configure(watch={"every": "30d"})
    site.run()
    site.configure(watch={"every": "30d"}, require=["img.logo", "//title"], list_links_to=["*/old/*"])
    site.run()
    assert site.findings == {
        ("/", "missing", "img.logo"),
        ("/p1", "missing", "img.logo"),
        ("/p1", "listed", other.url("/old/x")),
    }
    assert "newly" not in site.subject
    site["/p0"] = "The logo is lost."
    site.run("site")
    assert site.subject.endswith("1 newly broken")


def test_sections_and_accept_need_no_crawl(site):
    site.fill(1)
    site.configure(watch={"every": "30d"})
    site.run()
    site.configure(watch={"every": "30d"}, accept=["*/x"], sections=[{"name": "One", "match": "*/p0"}], budget="1h")
    assert site.run() == "skipped"


def test_a_recheck_revisits_only_the_pages_with_problems(site, other):
    other["/fine"] = page("Fine.")
    site.fill(4, links("/p3"))
    site["/p0"] = links("/gone0", "/p3#later", other.url("/fine"))
    site["/p1"] = links("/gone1", "/p2")
    site.configure(sections=[{"name": "Zero", "match": "/p0"}])
    site.run()
    before = site.audit
    site["/gone0"], site["/p3"] = "Restored.", "<p id=later>Here.</p>"
    site["/p1"] = links("/p2")
    site["/p2"] = links("/unnoticed")
    other.requests.clear()

    assert site.recheck("--section", "zero") == "minor"
    assert (set(site.asked), other.requests) == ({"/", "/p0", "/gone0", "/p3"}, [])
    assert site.findings == {("/p1", "broken", "/gone1")}
    assert len(news(before, site.audit).fixed) == 2
    assert site.recheck() == "changed"
    assert (set(site.asked), site.findings) == ({"/", "/p1"}, set())

    site.run()
    assert site.findings == {("/p2", "broken", "/unnoticed")}
    assert site.subject.startswith("1 page created")


def test_a_second_recheck_does_not_undo_the_first(site):
    site["/"] = links("/a#later", "/a#always", "/back", "/gone")
    site["/a"] = "<p id=always>Text.</p>"
    site.run()
    site["/a"], site["/back"] = "<p id=always><a id=later></a>Text.</p>", "Back."
    site.recheck()
    assert site.findings == {("/", "broken", "/gone")}
    assert site.recheck() == "unchanged"


def test_recheck_every_runs_between_crawls_and_does_not_put_them_off(site):
    site.fill(2)
    site["/p0"] = links("/gone")
    site.configure(watch={"every": "20d"}, recheck_every="7d")
    asked = {}
    for day in (1, 5, 8, 9, 15, 21):
        site.run(at=f"2027-03-{day:02}T09:00:00Z")
        asked[day] = sorted(site.asked.keys() & {"/p0", "/p1"})
    assert asked == {1: ["/p0", "/p1"], 5: [], 8: ["/p0"], 9: [], 15: ["/p0"], 21: ["/p0", "/p1"]}


def test_recheck_explains_what_it_cannot_do(site, archive, web):
    site.configure(sections=[{"name": "Devon", "match": "*/devon/*"}])
    assert "Did you mean 'Devon'?" in archive.watcher("recheck", "site", "--section", "Devn", status=2).err
    assert "not been crawled yet" in archive.watcher("recheck", "site", status=2).err
    archive.configure(web.watch("plain", page("Text.")))
    assert "crawl = true" in archive.watcher("recheck", "plain", status=2).err
