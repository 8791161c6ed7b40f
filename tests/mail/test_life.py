"""The whole life of a subscriber, with a real browser, SMTP server and IMAP server."""

import mimetypes

from tests.mail.office import bounce, composed, recipients, reply, unsubscribe_link
from tests.support.archive import text_part
from tests.support.web import Reply

BO = "bo@example.net"


def serving(folder):
    def answer(request):
        path = folder / request.path.lstrip("/")
        return (
            Reply(path.read_bytes(), content_type=mimetypes.guess_type(path)[0]) if path.is_file() else Reply("", 404)
        )

    return answer


def test_from_the_form_to_a_bounce(office, browser, make_web):
    site = make_web()
    site["*"] = serving(office.archive.root / "site")
    top = 'timezone = "Europe/Paris"\nmaintainers = "max@example.org"'
    office.open(top, site.url("/"), a={"notify": "ana@example.org"}, b={"notify": "ana@example.org"})
    tab, errors, requests = browser.new_page(), [], []
    tab.on("pageerror", lambda error: errors.append(error))
    for watch, frequency in (("a", "Daily digest"), ("b", "Weekly digest")):
        tab.goto(site.url(f"/watches/{watch}/index.html"))
        tab.get_by_label("Your name").fill("Bö & Co+")
        tab.get_by_label("How often").select_option(label=frequency)
        requests.append(composed(BO, tab.locator("#subscribe .mail-button").get_attribute("href")))
    assert site.url("/watches/b/index.html#subscribe") in tab.locator("#subscribe textarea").input_value()

    office.paint(a="orange")
    questions = [mail for mail in office.run(*requests, at="2027-03-02T13:00:00Z") if mail["To"] == BO]
    assert [mail["Auto-Submitted"] for mail in questions] == ["auto-replied"] * 2 and office.subscribers() == []
    welcomes = office.run(*map(reply, questions), at="2027-03-02T14:00:00Z")
    assert [mail["Subject"] for mail in welcomes] == ["You now follow Door a", "You now follow Door b"]
    assert f"{BO},Bö & Co+,a,daily,2027-03-02" in office.archive.watcher("subscribers", "export").out

    office.paint(a="blue", b="green")
    assert recipients(office.run(at="2027-03-02T15:00:00Z")) == ["ana@example.org"]
    [daily] = office.run(at="2027-03-03T05:10:00Z")
    assert daily["Subject"].startswith("Daily digest: Door a") and "[-orange-]{+blue+}" in text_part(daily)
    assert "red" not in daily["Subject"] and "green" not in text_part(daily)
    [weekly] = office.run(at="2027-03-08T05:10:00Z")
    assert weekly["Subject"].startswith("Weekly digest: Door b") and "[-red-]{+green+}" in text_part(weekly)

    tab.goto(unsubscribe_link(weekly))
    tab.get_by_label("Door a").check()
    assert [" ".join(each.split()) for each in tab.locator(".mail-choice").all_inner_texts()] == [
        "Door a daily digest",
        "Door b weekly digest",
    ]
    leaving = composed("alias@example.com", tab.get_by_text("Stop the ticked pages").get_attribute("href"))
    office.paint(a="pink", b="grey")
    [last] = [mail for mail in office.run(leaving, at="2027-03-15T05:10:00Z") if mail["To"] == BO]
    assert "grey" in text_part(last) and "pink" not in text_part(last)
    assert office.subscribers() == [(BO, "b", "weekly")]

    office.paint(b="black")
    mails = office.run(bounce(last, "5.1.1", "550 5.1.1 User unknown"), at="2027-03-22T05:10:00Z")
    assert recipients(mails) == ["ana@example.org", "max@example.org"] and BO in text_part(mails[-1])
    assert office.run(at="2027-03-29T05:10:00Z") == []

    tab.goto(unsubscribe_link(weekly)[:-25])
    tab.get_by_text("the whole link").wait_for()
    assert errors == [] and not any("#" in request.path for request in site.requests)
    stored = office.archive.git("log", "-p", "--text", "--format=%B", "watcher-state", "--", "state.json")
    assert "example.net" not in stored + office.archive.published()
    tab.close()
