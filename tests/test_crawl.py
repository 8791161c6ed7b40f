"""Which pages a crawl finds, and what it records of them."""

import gzip
import os
import random
import re
import signal
import threading
import time
from itertools import count, pairwise

import pytest

from tests.support.crawling import Crawled, links
from tests.support.programs import chromium
from tests.support.web import Reply, page, redirect


@pytest.fixture
def site(web, archive):
    site = Crawled(web, archive)
    site.configure()
    return site


def sitemap(kind, *urls):
    entries = "".join(f"<{kind}><loc>{url}</loc></{kind}>" for url in urls)
    root = "urlset" if kind == "url" else "sitemapindex"
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_it_stays_in_the_folder_and_a_quiet_crawl_costs_conditional_requests(site, web):
    site.configure("/docs")
    web["/docs"] = redirect("/docs/", 301)
    site["/docs/"] = links("a", "sub/b", "/outside", "a#top", "file.zip")
    site["/docs/a"] = links("sub/b", "./")
    site["/docs/sub/b"] = links("..\\c")
    site["/docs/c"] = site["/outside"] = links("/never")
    web["/docs/file.zip"] = Reply(b"PK", content_type="application/zip", etag='"z"')
    assert site.run() == "new"
    assert site.pages == ["/docs/a", "/docs/c", "/docs/sub/b"]
    assert site.findings == {("/docs/c", "broken", "/never")}
    assert {path for path, times in site.asked.items() if times > 1} == {"/never"}

    assert site.run() == "unchanged"
    assert {each.status for each in web.requests if each.path.startswith("/docs/") and "." not in each.path} == {304}
    assert web.requests_for("/docs/file.zip")[0].status == 304
    assert len(site.archive.subjects()) == 1

    del site["/outside"]
    assert site.run() == "minor"
    assert ("/docs", "broken", "/outside") in site.findings


def test_one_commit_holds_the_pages_created_changed_and_removed(site):
    site.fill(4)
    site.run()
    site["/p0"] = ["The fee is now 12 pounds.", links("/fresh")]
    site["/fresh"] = "Just added."
    del site["/p1"]
    site.web["/p2"] = redirect("/p3", 301)
    assert site.run() == "changed"
    assert site.pages == ["/fresh", "/p0", "/p3"]
    assert site.subject == "1 page created, 1 changed, 2 removed; 1 newly broken"
    assert len(site.archive.subjects()) == 2
    assert site.findings == {("/", "broken", "/p1"), ("/", "moved for good", "/p2")}
    assert site.run() == "unchanged"


def test_threshold_applies_to_each_page(site):
    site.configure(watch={"threshold": "20%"})
    text = "The parish church was rebuilt in the year {} after a fire, and its registers are kept at the county office."
    site.fill(1, text.format(1871))
    site.run()
    site["/p0"] = text.format(1872)
    assert site.run() == "minor"
    site["/p0"] = (
        "Nothing of that is left here, since the whole article has been written anew by another hand entirely."
    )
    assert site.run() == "changed"


@pytest.mark.parametrize(
    "reply",
    [
        Reply("Oops", 500),
        Reply("No", 403),
        Reply(""),
        redirect("/login"),
        redirect("/"),
        Reply(b"%PDF-", content_type="application/pdf"),
    ],
    ids=["error", "forbidden", "empty", "login", "home", "file"],
)
def test_a_page_is_not_removed_on_weak_evidence(site, web, reply):
    site.fill(2)
    site["/p0"] = links("/below")
    site["/below"] = "Linked from one page only."
    site["/login"] = "Please sign in."
    site.configure(exclude=["/login"])
    site.run()
    web["/p0"] = reply
    assert site.run() in ("unchanged", "minor")
    assert site.pages == ["/below", "/p0", "/p1"]


def test_a_page_that_is_no_longer_linked_is_still_watched(site):
    site.fill(2)
    site.run()
    site["/"] = links("/p0")
    site["/p1"] = "Still here, and edited."
    site.run()
    assert site.pages == ["/p0", "/p1"]
    assert "1 page changed" in site.subject


def test_a_single_404_is_asked_again(site, web):
    site.fill(1)
    site.run()
    replies = iter([Reply("", 404), web.routes["/p0"]])
    web["/p0"] = lambda request: next(replies)
    assert site.run() == "unchanged"


def test_most_of_a_site_is_removed_only_when_a_second_crawl_agrees(site):
    paths = site.fill(6)
    site.run()
    for path in paths:
        del site[path]
    site.run()
    assert (len(site.pages), {kind for _, kind, _ in site.findings}) == (6, {"could not tell"})
    assert "6 pages seem gone" in site.warnings
    site.run()
    assert site.pages == []


def test_a_site_that_goes_down_pauses_the_crawl_and_leaves_the_audit(site, web):
    site.fill(8)
    site.run()
    routes, requests = dict(web.routes), count()
    for path, reply in routes.items():
        web[path] = lambda request, reply=reply: reply if next(requests) < 3 else Reply("Banned", 403)
    assert site.run() == "unchanged"
    assert "stopped answering" in site.warnings
    web.routes.update(routes)
    assert site.run() == "unchanged"
    assert (len(site.pages), site.warnings) == (8, "")


def test_a_start_page_that_redirects_for_a_while_does_not_move_the_crawl(site, web, make_web):
    site.fill(1)
    site.run()
    other = make_web("127.0.0.1")
    other["/"] = page("We are back soon, and until then you may read other things.", links("/elsewhere"))
    other["/elsewhere"] = page("Another site's page.")
    web["/"] = redirect(other.url("/"))
    site.run()
    assert site.pages == ["/p0"]


def test_spellings_of_one_page_are_folded(site, web):
    spellings = ["/a/", "/a/index.html", "/a", "/%61/", "/a/?utm_source=x", "/a/?sort=up", "/a/;jsessionid=1", "/copy"]
    site["/"] = links(*spellings, "/index.html", "/list?page=1", "/list?page=2", "/same1", "/same2")
    web["/index.html"] = web.routes["/"]
    site["/a/"] = '<link rel=canonical href="/a/">'
    web["/a/index.html"] = web["/a/?sort=up"] = web["/copy"] = web.routes["/a/"]
    web["/a"] = redirect("/a/", 301)
    site["/list?page=1"], site["/list?page=2"] = "First.", "Second."
    web["/same1"] = web["/same2"] = page("Under construction.")
    site.run()
    assert [path for path in site.pages if not path.startswith(("/a", "/copy"))] == [
        "/list?page=1",
        "/list?page=2",
        "/same1",
        "/same2",
    ]
    assert len(site.pages) == 5
    assert site.run() == "unchanged"
    assert web.requests_for("/index.html")[0].status == 304


def test_a_page_that_gains_a_slash_keeps_its_history(site, web):
    site.fill(1)
    site.run()
    web["/p0/"], web["/p0"] = web.routes["/p0"], redirect("/p0/", 301)
    site["/"] = links("/p0/")
    site.run()
    assert site.pages == ["/p0"]
    assert "removed" not in site.subject


@pytest.mark.parametrize("name", ["PHPSESSID", "visit"])
def test_session_ids_make_no_new_pages(site, web, name):
    sessions = count(10**20)

    def answer(request):
        path = request.path.partition("?")[0]
        menu = "".join(f'<a href="{to}?{name}={next(sessions)}">{to}</a> ' for to in ("/", "/a", "/b"))
        return page(f"All about {path}.", f"<nav>{menu}</nav>") if path in ("/", "/a", "/b") else Reply("", 404)

    web["*"] = answer
    site.run()
    assert [path.partition("?")[0] for path in site.pages] == ["/a", "/b"]
    assert site.run() == "unchanged"


@pytest.mark.parametrize("form", ["/events/{year}/{month}/", "/show?y={year}&m={month}"])
def test_an_endless_calendar_is_cut_short_and_reported(site, web, form):
    def month(request):
        if not (numbers := re.findall(r"\d+", request.path)):
            return Reply("", 404)
        now = int(numbers[0]) * 12 + int(numbers[1]) - 1
        beside = (form.format(year=each // 12, month=each % 12 + 1) for each in (now - 1, now + 1))
        return page(f"Events in month {now}.", links(*beside))

    web["*"] = month
    site["/"] = links(form.format(year=2027, month=1))
    site.run()
    assert 12 < len(site.pages) < 60
    assert "calendar" in site.audit.notes[0]


def test_a_relative_link_on_a_catch_all_page_ends(site, web):
    web["*"] = lambda request: page(f"You asked for {request.path}.", links("more/"))
    site.run()
    assert len(site.pages) == 3


def test_sitemaps_are_read_through_robots_txt_and_an_index(site, web):
    site["/"] = site["/hidden"] = site["/deep//er"] = "No links."
    web["/robots.txt"] = Reply(f"Sitemap: {web.url('/maps')}", content_type="text/plain")
    web["/maps"] = Reply(sitemap("sitemap", web.url("/one.xml.gz"), web.url("/maps")), content_type="text/xml")
    listed = sitemap("url", web.url("/hidden"), web.url("/deep//er"), "http://elsewhere.test/")
    web["/one.xml.gz"] = Reply(gzip.compress(listed.encode()), content_type="application/gzip")
    site.run()
    assert site.pages == ["/deep//er", "/hidden"]


def test_robots_txt_is_obeyed_through_redirects_with_its_delay(site, web):
    web["/robots.txt"] = Reply("User-agent: watcher\nDisallow: /secret\nCrawl-delay: 0.2", content_type="text/plain")
    site["/"] = links("/secret/a", "/open", "/door")
    site["/open"] = site["/secret/a"] = site["/secret/b"] = "Text."
    web["/door"] = redirect("/secret/b")
    started = time.monotonic()
    site.run()
    assert (site.pages, site.findings) == (["/open"], set())
    assert not any("secret" in path for path in site.asked)
    assert web.requests[-1].time - started >= 0.2 * 3
    assert "robots.txt" in site.warnings


def test_nothing_is_crawled_while_robots_txt_fails(site, web):
    site.fill(1)
    site.configure(watch={"every": "30d"})
    web["/robots.txt"] = Reply("", 500)
    site.run()
    assert (set(site.asked), site.audit.complete) == ({"/"}, False)
    del site["/robots.txt"]
    assert site.run() != "changed"
    assert (site.pages, site.audit.complete) == (["/p0"], True)


def test_include_reaches_the_hosts_that_it_names_and_exclude_is_never_asked(site, web, make_web):
    named, stranger = make_web(), make_web()
    named["/devon/x"] = stranger["/devon/x"] = page("On another host.")
    site["/"] = links("/devon/a", "/devon/logout", "/kent/a", named.url("/devon/x"), stranger.url("/devon/x"))
    site["/devon/a"] = site["/kent/a"] = "Text."
    site.configure(include=["*/devon/*", named.url("/")], exclude=["*/logout"])
    site.run()
    assert site.pages == ["/devon/a", named.url("/devon/x")]
    assert "/devon/logout" not in site.asked


@pytest.mark.parametrize(("limit", "pages"), [({"max_pages": 3}, ["/1", "/2"]), ({"max_depth": 1}, ["/1"])])
def test_a_limit_is_reported_and_editing_it_raises_no_alert(site, limit, pages):
    for here, following in pairwise(["/", "/1", "/2", "/3", "/gone"]):
        site[here] = links(following)
    site.configure(**limit)
    site.run()
    assert site.pages == pages
    assert next(iter(limit)) in site.warnings
    assert next(iter(limit)) in site.audit.notes[0]
    site.configure(max_pages=4, max_depth=3)
    site.run()
    assert (site.pages, site.audit.notes) == (["/1", "/2", "/3"], ())
    site.configure(**limit)
    site.run()
    assert site.pages == pages
    assert not re.search("created|removed|newly|fixed", "\n".join(site.archive.subjects()))


def test_widening_the_crawl_hides_no_new_page(site):
    site.fill(2)
    site.configure(exclude=["/p1"])
    site.run()
    site.configure()
    site["/p0"], site["/fresh"] = links("/fresh"), "New."
    assert site.run() == "changed"
    assert site.subject == "1 page created, 1 changed"
    assert site.pages == ["/fresh", "/p0", "/p1"]


@pytest.mark.parametrize("wrap", ["<nav>{}</nav>", "<div>{}</div>"])
def test_an_edit_to_the_shared_menu_is_not_a_change_to_every_page(site, web, wrap):
    def publish(*entries, price=5):
        menu = wrap.format("<ul>" + "".join(f'<li><a href="{to}">Go to {to}</a></li>' for to in entries) + "</ul>")
        for path in ("/", "/a", "/b", "/c", "/d"):
            text = (
                f"This is all that we know of {path}, written out at length. It costs {price if path == '/c' else 1}."
            )
            web[path] = page(menu, text)

    publish("/a", "/b", "/c", "/d")
    site.configure(watch={"content": "page"} if "div" in wrap else {})
    site.run()
    publish("/a", "/b", "/c", "/d", "/", price=6)
    site.run()
    changed = site.archive.git("show", "--name-only", "--format=", "HEAD", "--", "*/pages/*/content.md").splitlines()
    assert len(changed) == 1
    assert "It costs 6" in (site.archive.root / changed[0]).read_text()
    assert site.run() == "unchanged"


def test_a_crawl_carries_on_after_its_budget_on_fresh_runners(site, archive, web, tmp_path):
    paths = site.fill(3, links("/gone"))
    site.configure(watch={"every": "30d"}, budget="1ms")
    archive.publish_to(tmp_path / "origin.git")
    asked, outcomes = [], []
    while "skipped" not in outcomes:
        runner = Crawled(web, archive.clone(tmp_path / f"runner{len(outcomes)}", "--depth=1"))
        outcomes.append(runner.run("--push"))
        asked += runner.asked.elements()
        assert len(outcomes) < 12
    assert len(outcomes) > 3
    assert "changed" not in outcomes
    assert sorted(path for path in asked if path in paths) == runner.pages == paths
    assert (runner.audit.complete, len(runner.findings)) == (True, 3)


def test_a_quiet_crawl_over_several_runs_adds_no_commit(site):
    site.fill(3, links("/gone"))
    site.run()
    site.configure(budget="1ms")
    assert set(site.run_to_the_end()) == {"unchanged"}


def test_a_killed_crawl_carries_on_from_its_checkpoint(site, web, archive):
    paths = site.fill(6)
    slow, last, reached = web.routes["/p2"], web.routes["/p5"], threading.Event()
    web["/p2"] = web["/p3"] = lambda request: time.sleep(1.1) or slow
    web["/p5"] = lambda request: reached.set() or time.sleep(60)
    command = archive.start("run")
    assert reached.wait(60)
    os.killpg(command.process.pid, signal.SIGKILL)
    command.wait()
    web["/p5"] = last
    assert site.run() == "new"
    assert site.pages == paths
    assert not {"/p0", "/p1"} & site.asked.keys()


def test_losing_the_run_state_changes_nothing(site, archive):
    site.fill(3, links("/gone", "/p0#nowhere"), "<div>")
    site.run()
    archive.git("branch", "-D", "watcher-state")
    assert site.run() == "unchanged"


def test_a_secret_in_links_is_sent_to_its_site_but_not_stored(site, web, archive):
    archive.env["WATCH_KEY"] = "hunter2-hunter2"
    site.configure(watch={"headers": {"X-Key": "${WATCH_KEY}"}})
    site["/"] = links("/a", "/hunter2-hunter2/b", "/door")
    site["/a"] = site["/hunter2-hunter2/b"] = "Text."
    web["/door"] = redirect("/gone?k=hunter2-hunter2", 301)
    site.run()
    assert web.requests_for("/a")[0].headers["X-Key"] == "hunter2-hunter2"
    assert site.pages == ["/${WATCH_KEY}/b", "/a"]
    assert "hunter2" not in archive.git("log", "-p")


def test_making_a_crawled_page_the_start_page_stores_it_once(site):
    site["/"], site["/docs/"], site["/docs/a"] = links("/docs/"), links("a"), "Text."
    site.run()
    site.configure("/docs/")
    assert site.run() == "rebaselined"
    assert site.pages == ["/docs/a"]


def test_a_browser_watch_renders_each_page(site, archive):
    chromium()
    site["/"] = links("/a")
    site["/a"] = """<script>document.querySelector("main").innerHTML += '<p>Read <a href="/b">on</a>.'</script>"""
    site["/b"] = "Linked by a script."
    site.configure(watch={"browser": True})
    site.run()
    assert site.pages == ["/a", "/b"]


def test_random_sites_end_as_a_plain_walk_says_however_the_crawl_is_cut_up(site):
    chance, paths = random.Random(8), [f"/{letter}" for letter in "abcdefgh"]
    graph, stored = {}, {"/"}
    for budget in ("10m", "1ms", "10m", "10m"):
        for path in ["/", *chance.sample(paths, 4)]:
            graph[path] = chance.sample(paths, 3)
            site[path] = links(*graph[path])
        gone = chance.choice(sorted(graph.keys() - {"/"}))
        del graph[gone], site[gone]
        reached = ["/"]
        for path in reached:
            reached += [to for to in graph[path] if to in graph and to not in reached]
        stored = (stored & graph.keys()) | set(reached)
        site.configure(budget=budget)
        site.run_to_the_end()
        assert site.pages == sorted(stored - {"/"})
        assert site.findings == {(path, "broken", to) for path in stored for to in graph[path] if to not in graph}
