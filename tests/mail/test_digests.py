"""Daily and weekly digests, on a set clock."""

import random
import re
from datetime import UTC, datetime, timedelta
from itertools import permutations
from zoneinfo import ZoneInfo

import pytest

from tests.mail.office import KEY, colour
from tests.support.archive import html_part, text_part
from tests.support.web import page
from watcher.notify.reversals import changed_back
from watcher.notify.schedule import is_due

ANA = "ana@example.org"
KEYS = ("notify", "notify_daily", "notify_weekly")


@pytest.fixture
def mail_at(archive, web):
    """Change some pages, run at a time in March 2027, whose 1st is a Monday, and return the mail."""

    def run(time, **pages):
        for name, text in pages.items():
            web[f"/{name}"] = text if text.startswith("<") else colour(text)
        archive.run(at=f"2027-03-{time}:00Z")
        return archive.take_outbox()

    return run


def test_one_message_covers_whatever_is_due(archive, web, mail_at):
    keys = {"a": "notify", "b": "notify_daily", "c": "notify_weekly"}
    watches = (web.watch(name, colour("red"), **{key: ANA}) for name, key in keys.items())
    archive.configure(*watches, top='timezone = "America/New_York"\nmaintainers = "max@example.org"')
    assert [mail["To"] for mail in mail_at("06T12:00")] == [ANA]
    assert mail_at("06T20:00", b="blue", c="green") == []
    owed = archive.watcher("notify", "--dry-run", "--json", env={"WATCHER_NOW": "2027-03-06T21:00Z"}).json["owed"]
    assert [(each["due"], each["watches"]) for each in owed] == [
        ("2027-03-07T06:00:00-05:00", ["b"]),
        ("2027-03-08T06:00:00-05:00", ["c"]),
    ]
    assert mail_at("07T10:59") == []
    # Neither Sunday's run nor Monday's happens.
    [mail] = mail_at("09T03:00", a="pink")
    assert all(paint in text_part(mail) for paint in ("blue", "green", "pink"))
    assert "Sat 6 Mar 2027, 15:00 EST" in text_part(mail)
    assert mail_at("09T04:00") == mail_at("15T12:00") == []
    assert mail_at("15T13:00", b="grey", c="grey") == []


def test_a_digest_shows_the_net_change_and_what_changed_back(archive, web, mail_at):
    def shop(price, stock):
        return page("Welcome to the shop.", f"A kettle costs {price} pounds.", f"Teapots are {stock}.")

    watches = {"a": colour("red"), "b": shop(10, "in stock")}
    archive.configure(*(web.watch(name, text, title=name.upper(), notify_daily=ANA) for name, text in watches.items()))
    mail_at("01T12:00")
    mail_at("02T12:00")
    mail_at("02T13:00", a="blue", b=shop(11, "sold out"))
    mail_at("02T14:00", a="red", b=shop(12, "in stock"))
    [mail] = mail_at("03T12:00")
    first, second = text_part(mail).split("\nB\n")
    assert "Changed and changed back" in first and "{+blue+}" in first
    assert "Changed 2 times" in second and "[-10-]{+12+}" in second and "11 pounds" not in second
    assert "changed back meanwhile: “Teapots are in stock.”" in html_part(mail)


def test_a_digest_does_not_show_a_change_of_rules(archive, web, mail_at):
    def both(paint):
        return page(f"The door is {paint}.", "<p class=more>Opening hours are nine to five.</p>")

    archive.configure(web.watch("a", both("red"), notify_daily=ANA))
    mail_at("01T12:00")
    mail_at("01T13:00", a=both("blue"))
    archive.configure(web.watch("a", both("blue"), notify_daily=ANA, remove=".more"))
    mail_at("01T14:00")
    [mail] = mail_at("02T12:00", a=both("green"))
    edits = [line for line in text_part(mail).splitlines() if line[:2] in ("~ ", "- ", "+ ")]
    assert edits == ["~ The door is [-red-]{+blue+}.", "~ The door is [-blue-]{+green+}."]


def test_joining_brings_no_backlog_and_changing_frequency_loses_nothing(archive, web, mail_at):
    archive.env["WATCHER_KEY"] = KEY
    archive.configure(*(web.watch(name, colour("red")) for name in "ab"))
    mail_at("01T12:00")
    archive.watcher("subscribers", "add", ANA, "a", "--frequency=weekly")
    mail_at("02T12:00", a="blue", b="green")
    archive.watcher("subscribers", "add", ANA, "b", "--frequency=weekly")
    archive.watcher("subscribers", "add", ANA, "a")
    [at_once] = mail_at("03T12:00", a="pink")
    [weekly] = mail_at("08T12:00")
    assert "[-blue-]{+pink+}" in text_part(at_once) and "[-red-]" not in text_part(at_once)
    assert "[-red-]{+blue+}" in text_part(weekly) and "green" not in text_part(weekly)
    assert mail_at("15T12:00") == []


def test_going_back_to_a_digest_repeats_nothing(archive, web, mail_at):
    archive.env["WATCHER_KEY"] = KEY
    archive.configure(web.watch("a", colour("red")))
    mail_at("01T12:00")
    archive.watcher("subscribers", "add", ANA, "a", "--frequency=weekly")
    archive.watcher("subscribers", "add", ANA, "a")
    assert len(mail_at("02T12:00", a="blue")) == 1
    archive.watcher("subscribers", "add", ANA, "a", "--frequency=weekly")
    assert mail_at("08T12:00") == []


def test_moving_someone_to_another_frequency_in_the_file_loses_nothing(archive, web, mail_at):
    archive.configure(web.watch("a", colour("red"), notify_weekly=ANA))
    mail_at("01T12:00")
    mail_at("02T12:00", a="blue")
    archive.configure(web.watch("a", colour("blue"), notify=ANA))
    [mail] = mail_at("03T12:00")
    assert "{+blue+}" in text_part(mail) and mail_at("08T12:00") == []


@pytest.mark.parametrize(("old", "new"), list(permutations(KEYS, 2)))
def test_a_watch_moved_to_a_frequency_in_use_is_told_once(archive, web, mail_at, old, new):
    def configure(key):
        others = (web.watch(each, colour("red"), **{each: ANA}) for each in KEYS)
        archive.configure({"id": "a", "url": web.url("/a"), key: ANA}, *others)

    configure(old)
    mail_at("01T12:00", a="red")
    mails = mail_at("02T12:00", a="blue") + mail_at("02T13:00", a="green")
    configure(new)
    mails += mail_at("02T14:00", a="pink") + mail_at("08T12:00")
    # Each edit starts where the last one ended.
    edits = re.findall(r"^. The door is \[-(\w+)-]{\+(\w+)", "".join(map(text_part, mails)), re.MULTILINE)
    assert ["red", *(after for _, after in edits)] == [*(before for before, _ in edits), "pink"]


def test_a_moved_watch_stays_owed_through_a_failed_send_and_the_outbox(archive, web, smtp):
    def run(day, keys, paint, **options):
        archive.configure(web.watch("a", colour(paint), **keys), web.watch("b", colour(day), notify=ANA))
        archive.run(at=f"2027-03-{day}T12:00Z", **options)
        return "".join(map(text_part, smtp.take()))

    run("01", {"notify_weekly": ANA}, "red")
    assert "blue" not in run("02", {"notify_weekly": ANA}, "blue")
    run("03", {"notify": ANA}, "blue", env={"WATCHER_SMTP_URL": ""})
    smtp.refused[ANA] = "452 Mailbox full"
    run("04", {"notify": ANA}, "blue", status=1)
    smtp.refused.clear()
    assert "{+blue+}" in run("05", {"notify": ANA}, "blue")
    assert "blue" not in run("08", {"notify": ANA}, "blue")


def test_a_watch_added_to_a_digest_brings_no_backlog(archive, web, mail_at):
    archive.configure(web.watch("a", colour("red")), web.watch("b", colour("red"), notify_weekly=ANA))
    mail_at("01T12:00")
    mail_at("02T12:00", a="blue")
    archive.configure(*(web.watch(name, colour("green"), notify_weekly=ANA) for name in "ab"))
    [mail] = mail_at("08T12:00")
    assert "[-blue-]{+green+}" in text_part(mail)


@pytest.mark.parametrize("zone", ["UTC", "Europe/Paris", "Australia/Lord_Howe", "America/Santiago"])
def test_irregular_runs_give_one_digest_a_period_all_year(zone):
    chance, zone = random.Random(zone), ZoneInfo(zone)
    for frequency, days in (("daily", 1), ("weekly", 7)):
        time = last = datetime(2027, 1, 4, 12, tzinfo=zone).astimezone(UTC)
        sent = []
        while time.year == 2027:
            time += timedelta(minutes=chance.randint(5, 300))
            if is_due(frequency, last, time, zone):
                sent.append((last := time).astimezone(zone))
        assert [(each.date() - sent[0].date()).days for each in sent] == list(range(0, days * len(sent), days))
        assert all(6 <= each.hour < 12 and (days == 1 or each.weekday() == 0) for each in sent) and len(sent) > 50


def test_a_line_that_came_and_went_counts_as_changed_back():
    between = ["Closed for a strike.\nOpen daily.\nThe price is 2."]
    assert changed_back("Open daily.\nThe price is 1.", between, "Open daily.\nThe price is 3.") == [
        "Closed for a strike."
    ]
