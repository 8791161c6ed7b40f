"""A moment that is only worded anew as it recedes is no change. «old¦new» marks what differs."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.reading import is_change, versions
from tests.support.web import page

THURSDAY, FRIDAY = datetime(2027, 1, 28, 12, tzinfo=UTC), datetime(2027, 1, 29, 12, tzinfo=UTC)
TEXT = "<main><h1>Harbour ferries</h1><p>The Gull crosses all year.</p><div>{}</div><p>It takes bicycles.</p></main>"


@pytest.mark.parametrize(
    "line",
    [
        "«25 minutes ago¦Yesterday at 11:35 AM»",
        "<a href=/post-7>«Today¦Yesterday» at 4:27 AM</a>",
        "Ash · «Yesterday¦Wednesday» at 4:27 AM",
        "«Friday at 4:27 AM¦Jan 22, 2027»",
        "Posted «6 days ago¦January 22»",
        "Updated «2 days ago¦on Jan 26»",
        "«2 days ago¦26/01/2027»",
        "«6 days ago¦last week» by Ash",
        "«Dec 9¦Dec 9, 2026»",
        "«Heute¦Gestern», 10:15",
        "«Gestern um 10:15¦27. Januar 2027»",
        "«vor 2 Stunden¦gestern»",
        "«Hier à 10:15¦27 janvier 2027»",
        "«Yesterday¦Jan 27»</div><p>Is it far?</p><div>«Today¦Yesterday»",
    ],
)
def test_the_same_moment_is_no_change_and_hides_none(line):
    old, new = versions(TEXT.format(line))
    assert not is_change(old, new, fetches=(THURSDAY, FRIDAY))
    assert is_change(old, new.replace("bicycles", "horses"), fetches=(THURSDAY, FRIDAY))


@pytest.mark.parametrize(
    "line",
    [
        "Last post: «Yesterday¦Today» at 4:27 AM",
        "Last post: «Today at 4:27¦Yesterday at 9:40»",
        "«Today¦Yesterday» at 4:27 by «Ash¦Bea»",
        "Next meeting: «Today¦Tuesday» at 19:00",
        "Next meeting: «Tuesday¦Wednesday» at 19:00",
        "Next meeting: «Thursday at 19:00¦Feb 4, 2027»",
        "Next meeting: «Today¦28 February»",
        "Deadline: «9 June¦9 June 2028»",
        "Released «Dec 9¦Dec 19, 2026»",
        "Updated «Jan 12¦2 hours ago»",
        "Sales «last week¦last month»: good",
        "<a href=/«a¦b».pdf>«Today¦Yesterday» at 4:27</a>",
    ],
)
def test_another_moment_is_a_change(line):
    assert is_change(*versions(TEXT.format(line)), fetches=(THURSDAY, FRIDAY))


def as_forums_put_it(posted, now):
    days = (now.date() - posted.date()).days
    if days > 6:
        return f"{posted:%b} {posted.day}, {posted.year}"
    return f"{['Today', 'Yesterday'][days] if days < 2 else f'{posted:%A}'} at {posted:%H:%M}"


def thread(posts, now):
    return "".join(f"<div>{as_forums_put_it(each, now)}</div><p>Is {at} late?</p>" for at, each in enumerate(posts))


def test_any_thread_in_any_time_zone():
    chance = random.Random(5)
    for _ in range(60):
        first = THURSDAY + timedelta(hours=chance.randrange(9000))
        fetches = first, first + timedelta(hours=chance.randrange(1, 200))
        then, now = (each + timedelta(hours=zone) for zone in [chance.randint(-11, 13)] for each in fetches)
        posts = sorted(then - timedelta(minutes=chance.randrange(15000)) for _ in range(6))
        assert not is_change(*(TEXT.format(thread(posts, each)) for each in (then, now)), fetches=fetches), fetches


def test_through_the_command(archive, web):
    archive.configure(web.watch("a", ""))
    for days, outcome in [(0, "new"), (1, "unchanged"), (2, "unchanged"), (400, "unchanged")]:
        now = FRIDAY + timedelta(days=days)
        web["/a"] = page("The Gull crosses all year.", thread([THURSDAY, FRIDAY], now))
        archive.env["WATCHER_NOW"] = now.isoformat()
        assert archive.run() == {"a": outcome}
