"""A line that shows the day of each fetch is a clock. «old¦new» marks what differs."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.reading import is_change, versions
from tests.support.web import page
from tests.test_furniture import site

FRIDAY, MONDAY = datetime(2027, 1, 29, 12, tzinfo=UTC), datetime(2027, 2, 1, 12, tzinfo=UTC)
TEXT = "<main><h1>Harbour ferries</h1><p>The Gull crosses all year.</p>{}<p>It takes bicycles.</p></main>"
TODAY = [
    "«Friday, January 29¦Monday, February 1», 2027",
    "«Friday 29th January¦Monday 1st February»",
    "«Viernes, 29 de enero¦Lunes, 1 de febrero» de 2027",
    "«vr 29 jan 15:48¦ma 1 feb 09:02»",
    "«29.01¦01.02».27",
    "2027-«01-29¦02-01» 14:«05¦40» UTC",
    "2027年«1月29日（金¦2月1日（月»）",
    "«Ijumaa, 29 Januari¦Jumatatu, 1 Februari» 2027",
    "Harbour Post</p><p>«29.01¦01.02».2027",
    "Cite as: Ferries, retrieved «January 29¦February 1», 2027, from <a href=/x>example.org</a>",
    # In New Zealand it is tomorrow.
    "«30 January¦2 February» 2027",
]
NOT_TODAY = [
    "«29 January¦8 February» 2027",
    "«22 January¦1 February» 2027",
    "Last revised «29 January¦1 February» 2027",
    "Last updated</p><p>«29 January¦1 February» 2027",
    "No sailings on «29 January¦1 February» 2027",
    "Piscine fermée le «29 janvier¦1 février» 2027",
    "Deadline: «29 January¦1 February» 2027",
    "«29 January¦1 February» 2027</p><p>Application deadline",
    "Due «29 January¦1 February» 2027",
    "Frist: «29.01¦01.02».2027",
    "締切：2027年«1月29日¦2月1日»",
    "Deadline</p><p>«29 January¦1 February» 2027",
    "No service today, «Friday 29 January¦Monday 1 February»",
    "</p><h2>«Friday 29 January¦Monday 1 February»</h2><p>Closed all day.",
    "Estimated delivery: «March 12¦June 14»",
    "«29¦1» boats",
    "«29 January 2027: 4¦1 February 2027: 7» boats",
    "<a href=/«a¦b».pdf>«29 January¦1 February» 2027</a>",
]


@pytest.mark.parametrize("line", TODAY)
def test_today_is_no_change_and_hides_none(line):
    old, new = versions(TEXT.format(f"<p>{line}</p>"))
    assert not is_change(old, new, fetches=(FRIDAY, MONDAY))
    assert is_change(old, new.replace("bicycles", "horses"), fetches=(FRIDAY, MONDAY))
    assert is_change(old, new, fetches=(FRIDAY - timedelta(days=9), MONDAY))


@pytest.mark.parametrize("line", NOT_TODAY)
def test_another_day_or_a_statement_about_today_is_a_change(line):
    assert is_change(*versions(TEXT.format(f"<p>{line}</p>")), fetches=(FRIDAY, MONDAY))


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("Lisbon «09:52¦13:17»", False),
        ("«3:22 pm¦6:48 pm»", False),
        ("Lisbon «09:52¦14:17»", True),
        ("«09:41¦13:06»", True),
        ("The ferry leaves at «09:52¦13:17»", True),
    ],
)
def test_the_present_time_is_no_change(line, counts):
    fetches = FRIDAY.replace(hour=8, minute=51), FRIDAY.replace(minute=16)
    assert is_change(*versions(TEXT.format(f"<p>{line}</p>")), fetches=fetches) == counts


STAMPS = [
    "Last updated on %b %d at %I:%M%p UTC",
    "Stand: %d.%m.%Y %H:%M Uhr",
    "This information was correct at %H:%M on %d %B %Y.",
    "All systems operational as of %H:%M UTC",
    "Last update: %d/%m/%Y %H:%M:%S <a href=/now>Refresh</a>",
]


@pytest.mark.parametrize("stamp", STAMPS)
@pytest.mark.parametrize("minutes", [37, 12 * 60 + 1, 24 * 60 + 4, 9 * 24 * 60 + 200])
def test_a_page_that_is_always_just_updated_is_no_change(stamp, minutes):
    first = FRIDAY.replace(hour=23, minute=42)
    fetches = first, first + timedelta(minutes=minutes)
    old, new = (TEXT.format(f"<p>{at.strftime(stamp)}</p>") for at in fetches)
    assert not is_change(old, new, fetches=fetches)
    assert is_change(
        old, new, fetches=(first + timedelta(minutes=17), fetches[1] + timedelta(minutes=8)), content="page"
    )


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("Status as of «12:00¦13:00»", False),
        ("Last updated «12:00¦13:00»", True),
        ("«4¦7» boats out as of «12:00¦13:00»", True),
        ("<a href=/«a¦b».pdf>Status</a> as of «12:00¦13:00»", True),
    ],
)
def test_a_round_time_needs_words_that_call_it_the_present(line, counts):
    fetches = FRIDAY, FRIDAY + timedelta(hours=1)
    assert is_change(*versions(TEXT.format(f"<p>{line}</p>")), fetches=fetches, content="page") == counts


def test_a_time_that_creeps_on_from_day_to_day_is_a_change():
    assert is_change(*versions(TEXT.format("<p>«06:31¦06:29»</p>")), fetches=(FRIDAY, MONDAY))


def test_a_date_that_moves_by_a_day_within_an_hour_is_a_change():
    assert is_change(*versions(TEXT.format("<p>«29¦30» January 2027</p>")), fetches=(FRIDAY, FRIDAY.replace(hour=13)))


def test_above_the_content_only_today_or_a_past_year_is_a_clock():
    def changes(dates):
        return is_change(
            *versions(site(strip=f"<div>{dates}</div>")),
            fetches=(FRIDAY, MONDAY),
        )

    assert not changes("«29.01¦01.02».2027") and not changes("«13¦15» de mayo de 2021")
    assert changes("«13¦15» de mayo de 2027")


def test_any_two_days_in_any_time_zone():
    chance = random.Random(3)
    for _ in range(100):
        first = FRIDAY + timedelta(hours=chance.randrange(9000))
        fetches = first, first + timedelta(hours=chance.randrange(24, 2000))
        zone = timedelta(hours=chance.randint(-11, 13))
        form = chance.choice(["%A %d %B %Y", "%b %d, %Y %H:%M", "%Y/%m/%d", "%a %d %b"])
        old, new = (TEXT.format(f"<p>{moment + zone:{form}}</p>") for moment in fetches)
        assert not is_change(old, new, fetches=fetches), (fetches, zone, form)


def test_through_the_command(archive, web):
    archive.configure(web.watch("a", ""))
    for days, outcome in enumerate(["new", "unchanged", "unchanged", "unchanged"]):
        now = FRIDAY + timedelta(days=days)
        web["/a"] = page("The Gull crosses all year.", f"<p>{now:%A %d %B %Y}</p>")
        archive.env["WATCHER_NOW"] = now.isoformat()
        assert archive.run() == {"a": outcome}
