"""Lines that follow the clock, watched for days on end. Noise is not recorded, so each is compared with the first."""

import json
import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.reading import is_change, versions
from tests.test_everyday_pages import site

START = datetime(2027, 2, 26, 7, 17, 20, tzinfo=UTC)
DEADLINE, LAUNCH = START + timedelta(days=6, hours=9, minutes=43), START - timedelta(days=40, minutes=25)
COUNTDOWNS = [
    "Bids close in {0}d {1}h",
    "Time left: {0} days, {1} hours, {2} minutes",
    "Registration closes in {0} days {1:02}:{2:02}:{3:02}",
    "<b>{0}</b> Days <b>{1}</b> Hours <b>{2}</b> Minutes",
    "Next release: 4 March (in {0} days)",
    "Days remaining: {0}",
    "Noch {0} Tage und {1} Stunden",
]
UPTIMES = ["Uptime: {0} days, {1} hours", "Server up {0} days, {1}:{2:02}", "Bookings: operational for {0} days"]
CLOCKS = [
    lambda at: f"{at:%H:%M}",
    lambda at: f"{at:%A, %d %B %Y | %I:%M %p}",
    lambda at: f"Last updated {at:%d/%m/%Y %H:%M}",
    lambda at: f"This list is current as of {at:%B %d, %Y}.",
    lambda at: f"Open today, {at:%A %d %B}, 9:00–17:00",
    lambda at: f"Good {'morning' if at.hour < 12 else 'evening'}, and welcome to the harbour.",
    lambda at: f"555-0110 · {'Open' if 9 <= at.hour < 17 else 'Closed'} now",
    lambda at: f"<a href='/events?from={at:%Y-%m-%d}'>Events</a> are listed by day.",
]


def counted(form, span):
    return form.format(span.days, span.seconds // 3600, span.seconds // 60 % 60, span.seconds % 60)


def alerts(line_at, later_line_at=None):
    """For hourly runs that each start a little late."""
    chance = random.Random(1)
    moments = [START + timedelta(hours=hours, seconds=chance.randrange(600)) for hours in (1, 5, 12, 17, 24, 48, 75)]
    first = site(f"<p>{line_at(START)}</p>", 4)
    pages = (site(f"<p>{(later_line_at or line_at)(at)}</p>", 4) for at in moments)
    return [is_change(first, page, fetches=(START, at)) for page, at in zip(pages, moments, strict=True)]


@pytest.mark.parametrize("form", COUNTDOWNS)
def test_a_countdown_alerts_only_when_its_deadline_moves(form):
    def to(deadline):
        return lambda at: counted(form, deadline - at)

    assert not any(alerts(to(DEADLINE)))
    assert all(alerts(to(DEADLINE), to(DEADLINE + timedelta(days=7))))


@pytest.mark.parametrize("form", UPTIMES)
def test_an_uptime_alerts_only_when_it_starts_anew(form):
    def since(launch):
        return lambda at: counted(form, at - launch)

    assert not any(alerts(since(LAUNCH)))
    assert all(alerts(since(LAUNCH), since(START)))


@pytest.mark.parametrize("line_at", CLOCKS)
def test_a_clock_never_alerts(line_at):
    assert not any(alerts(line_at))


@pytest.mark.parametrize(
    "markup_at",
    [
        lambda at: f"<p>There were no closures on {at:%d.%m.%Y} at {at:%H:%M}.</p>",
        lambda at: (
            f"<p>This extract was made at {at.isoformat()} from the harbour's own records, and binds nobody.</p>"
        ),
        lambda at: f"<p>{at.year}年{at.month}月{at.day}日 {at.hour}時{at.minute}分現在、平常どおり運転しています。</p>",
        lambda at: f"<table><tr><th>Host<th>Seen{''.join(f'<tr><td>{n}<td>{at:%Y-%m-%d %H:%M:%S}' for n in range(40))}",
    ],
)
def test_the_date_and_time_of_each_fetch_are_a_clock_whatever_the_line_says(markup_at):
    later = START + timedelta(days=9, hours=5, minutes=11)
    first = site(markup_at(START), 4)
    assert not is_change(first, site(markup_at(later), 4), fetches=(START, later))
    for error in (timedelta(minutes=50), timedelta(days=3)):
        assert is_change(first, site(markup_at(later - error), 4), fetches=(START, later))


@pytest.mark.parametrize("zone", ["Europe/Paris", "America/Denver", "Australia/Adelaide", "Asia/Kathmandu"])
def test_a_clock_keeps_silent_across_a_change_to_summer_time(zone):
    fetches = START, START + timedelta(days=50, hours=3, minutes=4)
    local = [at.astimezone(ZoneInfo(zone)) for at in fetches]
    assert not is_change(*(site(f"<p>Last updated {at:%d/%m/%Y %H:%M}</p>", 4) for at in local), fetches=fetches)
    replies = (json.dumps({"status": "up", "at": f"{at:%Y-%m-%d %H:%M:%S}"}) for at in local)
    assert not is_change(*replies, "application/json", fetches=fetches)


@pytest.mark.parametrize(
    ("line", "hours"),
    [
        ("Open «9¦8»:00 until 17:00", 1),
        ("Doors open at «18¦19»:00:00", 1),
        ("The wait is «2¦3» h 13 min", 1),
        ("Invoices are due in «30¦14» days.", 16 * 24),
        ("Open today, «Friday 26¦Saturday 27» February, 9:00–«17¦13»:00", 24),
        ("This list is current as of February «19¦26», 2027.", 24),
        ("The crossing takes «3¦2» days", 24),
        ("Applications: «Closed¦Open» now", 1),
        ("<a href='/report?day=2027-02-«26¦27»'>Report</a>", 24),
        ("<a href=/news/2027/02/«26¦27»/>Bulletin</a>", 24),
        ("<a href='/events?from=2027-03-«05¦06»'>Regatta</a>", 24),
    ],
)
def test_what_only_keeps_step_with_the_clock_is_a_change(line, hours):
    assert is_change(*versions(site(f"<p>{line}</p>", 4)), fetches=(START, START + timedelta(hours=hours)))


@pytest.mark.parametrize(
    "value_at",
    [
        lambda at: {"updated_at": f"{at:%Y-%m-%dT%H:%M:%SZ}"},
        lambda at: {"time": f"{at + timedelta(hours=5, minutes=30):%Y-%m-%d %H:%M:%S}"},
        lambda at: {"checks": [{"name": "db", "at": int(at.timestamp() * 1000)}]},
        lambda at: {"uptime": (at - LAUNCH).total_seconds()},
    ],
)
def test_the_present_in_a_status_reply_is_no_change_and_hides_none(value_at):
    later = START + timedelta(hours=3, seconds=70)

    def changes(new):
        old = {"status": "up"} | value_at(START)
        return is_change(json.dumps(old), json.dumps(new), "application/json", fetches=(START, later))

    assert not changes({"status": "up"} | value_at(later + timedelta(seconds=20)))
    assert changes({"status": "down"} | value_at(later))
    assert changes({"status": "up"} | value_at(later - timedelta(minutes=50)))


def test_a_run_is_silent_about_a_countdown_until_its_deadline_moves(archive, web):
    for hours, deadline, outcome in [(0, DEADLINE, "new"), (5, DEADLINE, "unchanged"), (9, LAUNCH, "changed")]:
        at = START + timedelta(hours=hours)
        archive.configure(web.watch("lot", site(f"<p>{counted(COUNTDOWNS[0], abs(deadline - at))}</p>", 4)))
        assert archive.run(env={"WATCHER_NOW": at.isoformat()}) == {"lot": outcome}


def test_a_countdown_beside_a_change_is_not_its_summary(archive, web):
    for hours, fare in [(0, 4), (5, 6)]:
        at = START + timedelta(hours=hours)
        archive.configure(web.watch("lot", site(f"<p>{counted(COUNTDOWNS[0], DEADLINE - at)}<p>It costs ${fare}.", 4)))
        archive.run(env={"WATCHER_NOW": at.isoformat()})
    subject = archive.git("log", "-1", "--format=%s", "--", "snapshots/lot")
    assert "It costs" in subject and "Bids" not in subject
