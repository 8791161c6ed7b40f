"""A short notice in a document's place is a failure for as long as it lasts, unless it is the site's own news."""

import json

import pytest

from tests.support.reading import read, reader, refusal
from tests.support.web import Reply, page
from watcher.check.stand_ins import stand_in

CLAUSES = [f"The tenant of berth {number} keeps its ropes, rings and fenders in good repair." for number in range(12)]
TERMS = page("<h1>Terms</h1>", *CLAUSES, title="Terms | Harbour Trust")
BERTHS = json.dumps({"status": "ok", "results": CLAUSES})
MENU = "<nav><a href=/>Home</a> <a href=/news>News</a></nav>"


def stands_in(old, new, kind="text/html"):
    was = reader(old, kind).read()
    return stand_in(was.text, was.title, was.media_type, reader(new, kind).read()) is not None


@pytest.mark.parametrize(
    "notice",
    [
        "Your activity made us think that you are a bot.",
        "You are now in line. Your wait is about 23 minutes.",
        "This site is currently unavailable in your country.",
        "We and our 184 partners use cookies. Choose how to go on.",
        "Zu viele Anfragen von Ihrem Anschluss.",
        "当前环境异常，完成验证后即可继续访问。",
        "Lo sentimos, algo salió mal.",
        "Slow down a little. You have opened many pages in a short time, so wait a few minutes.",
        "Please log in to your account to view this page.",
        "Przerwa techniczna. Prosimy spróbować ponownie za chwilę.",
        "We are doing some maintenance and will be back soon.",
    ],
)
def test_a_passing_notice_stands_in(notice):
    assert stands_in(TERMS, page(notice, title="Notice"))
    assert not stands_in(TERMS, page(notice, *CLAUSES, title="Notice"))
    assert not stands_in(TERMS, page("<h1>Terms</h1>", notice, title="Notice"))


@pytest.mark.parametrize(
    "notice", ["We are doing some maintenance and will be back soon.", "Zu viele Anfragen von Ihrem Anschluss."]
)
def test_it_may_bear_the_sites_name(notice):
    assert stands_in(TERMS, page(notice, title="Harbour Trust"))


@pytest.mark.parametrize(
    "news",
    [
        "These terms have been withdrawn.",
        "We have shut down, after an error of judgement.",
        "The Trust has merged with the Port Authority, whose terms now apply.",
        "Die Stelle ist besetzt. Vielen Dank für alle Bewerbungen.",
        "Berths are let by the year. The tenant keeps the ropes in repair.",
    ],
)
@pytest.mark.parametrize("title", ["Notice", "News | Harbour Trust"])
def test_other_news_does_not(news, title):
    assert not stands_in(TERMS, page(news, title=title))


def test_a_post_about_bots_on_the_site_itself_does_not():
    post = "Our pupils built two robots this term, and both won prizes at the county fair."
    assert not stands_in(TERMS, page(post, title="News | Harbour Trust"))


def test_a_short_status_page_may_speak_of_maintenance():
    assert not stands_in("<p>All is well.", "<p>We are doing some maintenance and will be back soon.")


def test_a_notice_under_another_title_stands_in_for_a_page_of_one_line():
    notice = page("We are doing some maintenance and will be back soon.", title="Sorry")
    vacancies = page("<h1>Vacancies</h1>", "There are none.", title="Vacancies | Harbour Trust")
    assert stands_in(vacancies, notice)
    assert not stands_in(vacancies, page("<h1>Deckhand</h1>", "Apply by 3 May.", title="Work with us"))
    assert not stands_in(page("All systems operational", title="Fine"), notice)


def test_menus_with_nothing_between_them_stand_in():
    assert stands_in(TERMS, f"<title>Harbour Trust</title>{MENU}<footer>© 2027 Harbour Trust</footer>")
    assert not stands_in(TERMS, f"<title>Harbour Trust</title>{MENU}<h1>No terms apply</h1><footer>© 2027</footer>")


def test_a_frame_stands_in_unless_it_shows_a_file():
    assert stands_in(TERMS, "<iframe src=/guard?id=7>Request failed.</iframe>")
    assert not stands_in(TERMS, "<iframe src=/terms.pdf></iframe>")
    assert not stands_in("<iframe src=/may></iframe>", "<iframe src=/june></iframe>")


def test_a_heading_stands_in_for_a_long_text_but_not_for_a_list():
    items = (f"<li><a href=/{number}>{clause}</a>" for number, clause in enumerate(CLAUSES * 4))
    prose, listed = page("<h1>Terms</h1>", *CLAUSES * 4), page("<h1>Terms</h1>", f"<ul>{''.join(items)}</ul>")
    assert stands_in(prose, page("<h1>Terms</h1>"))
    assert not stands_in(prose, page("<h1>These terms are withdrawn</h1>"))
    assert not stands_in(listed, page("<h1>Terms</h1>"))


def test_an_edit_to_a_short_page_about_bots_does_not():
    assert not stands_in("<p>The robot fair is on 3 May.", "<p>The robot fair is on 4 May.")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ({"status": "0", "results": "Rate limit reached"}, True),
        ({"errorMessage": "Task timed out after 3 seconds"}, True),
        ({"status": "down", "results": [], "error": "The database timed out"}, False),
        ({"status": "ok", "results": []}, False),
    ],
)
def test_an_api_may_refuse_or_report_its_own_fault(reply, expected):
    assert stands_in(BERTHS, json.dumps(reply), "application/json") == expected


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Major outage</h1><p>502 Bad Gateway errors on the booking page.</p>",
        "<h1>Contact</h1><p>14 Mill Lane.</p><form><textarea></textarea>Please verify you are human</form>",
    ],
)
def test_within_a_sites_menus_the_heading_decides(body):
    assert read(MENU + body).startswith("# ")
    assert "error page" in refusal(f"{MENU}<h1>502 Bad Gateway</h1>").cause


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Status</h1><p>Some users see 502 Bad Gateway errors.</p>",
        "<h1>1.2.1</h1><ul><li>Fix fatal error: no tides on start</li></ul>",
        "<h1>Apply by 3 May</h1><form><input><input type=email><input type=tel>Confirm you are not a robot</form>",
    ],
)
def test_a_short_page_may_speak_of_an_error_or_have_a_captcha(body):
    assert read(body).startswith("# ")


@pytest.mark.parametrize(
    "body",
    [
        "<h1>{{ boat.name }}</h1>",
        "<p>Loading ×Sorry to interrupt CSS Error Refresh</p>",
        "<h1>Open berths</h1><p>Loading, please wait...</p>",
        f"{MENU}<div id=app></div><div>© 2027 The Harbour Trust of the Northern Isles. All rights reserved.</div>",
    ],
)
def test_an_unfilled_template_is_a_shell(body):
    assert refusal(f"{body}<script src=/app.js></script>").needs_browser
    assert "No berths" in read(f"<h2>Today</h2><p>No berths are free.</p>{body}<script src=/app.js></script>")


def test_through_the_command(archive, web):
    watch, private = web.watch("a", TERMS), web.watch("b", TERMS, private=True)
    archive.configure(watch, private)
    archive.run()
    web["/a"] = web["/b"] = page("Sorry, there were too many requests.", title="Slow down")
    for _ in range(3):
        assert archive.run("a", "b") == {"a": "failed", "b": "failed"}
    assert archive.watcher("list").out.count("too many requests") == 1
    web["/a"] = TERMS
    assert archive.run("a") == {"a": "unchanged"}
    archive.configure(watch, private | {"content": "page"})
    assert [archive.run("b")["b"] for _ in range(2)] == ["failed", "changed"]


SMALL = {
    "record": Reply('{"version": "1.2.3"}', content_type="application/json"),
    "zip": Reply(bytes(range(256)), content_type="application/zip"),
    "version": Reply("1.2.3", content_type="text/plain"),
    "feed": Reply("<rss><channel><item><title>1.2</title></item></channel></rss>", content_type="text/xml"),
}


@pytest.mark.parametrize(
    ("reply", "outcomes"),
    [
        (page("<h1>Oops</h1>", "Something went wrong on our side."), ["failed", "failed", "unchanged"]),
        (Reply("Service Unavailable", content_type="text/plain"), ["failed", "failed", "unchanged"]),
        (Reply('{"error": "Try again later"}', content_type="application/json"), ["failed", "failed", "unchanged"]),
        (page("<h1>We have closed</h1>", "Thank you for twenty years."), ["failed", "changed", "changed"]),
    ],
)
def test_a_notice_stands_in_for_a_document_that_is_shorter_but_of_another_kind(archive, web, reply, outcomes):
    archive.configure(*(web.watch(name, small, delay=0) for name, small in SMALL.items()))
    archive.run()
    for outcome, replies in zip(outcomes, [dict.fromkeys(SMALL, reply)] * 2 + [SMALL], strict=True):
        web.routes |= {f"/{name}": each for name, each in replies.items()}
        assert archive.run() == dict.fromkeys(SMALL, outcome)


def test_a_state_may_become_an_error_and_data_may_get_another_shape():
    assert not stands_in("OK", "Service Unavailable", "text/plain")
    assert not stands_in('{"version": "1.2"}', '{"latest": "2.0"}', "application/json")
    assert not stands_in("1.2.3", "Version 2 is out", "text/plain")
