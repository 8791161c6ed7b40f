"""A watch's rules take nothing away from what it knows of noise and failures."""

import itertools

import pytest

from tests.support.reading import is_change, versions
from tests.support.web import page
from tests.test_alerts import LONG
from tests.test_furniture import site

MAINTENANCE = page("<h1>Back soon</h1>", "We are updating our shop. Please try again in a few minutes.", title="Sorry")


def outcomes(archive, web, replies, **rules):
    archive.configure(web.watch("a", "", **rules))
    found = []
    for web["/a"] in replies:
        found.append(archive.run()["a"])
    return found[1:]


def shop(stock, lines=LONG):
    return page("<h1>Kettle</h1>", *lines, stock, title="Kettle shop")


@pytest.mark.parametrize(
    "rules", [{}, {"keep_lines": "Sold out"}, {"select": "main"}, {"select": "p:last-child"}, {"content": "article"}]
)
def test_a_passing_notice_is_a_failure_under_any_rule(archive, web, rules):
    replies = [shop("Sold out"), MAINTENANCE, MAINTENANCE, shop("Sold out"), shop("In stock")]
    assert outcomes(archive, web, replies, **rules) == ["failed", "failed", "unchanged", "changed"]


def test_a_notice_that_keep_lines_looks_out_for_is_a_change(archive, web):
    assert outcomes(archive, web, [shop("Sold out"), MAINTENANCE], keep_lines="(?i)sold out|updating") == ["changed"]


def test_kept_lines_that_vanish_with_most_of_the_page_are_held_once(archive, web):
    whole, half = shop("Sold out"), shop("", LONG[:1])
    found = outcomes(archive, web, [whole, half, whole, half, half], keep_lines="Sold out")
    assert found == ["failed", "unchanged", "failed", "changed"]


def advisories(days, *, first="The manual has moved.", newest="", step=1):
    items = [f"<li>Security fix in the {part}, {days + at} days ago" for at, part in enumerate(["pump", "lid", "cord"])]
    return page(first, *LONG, f"<ul>{newest}{''.join(items[::step])}</ul>")


@pytest.mark.parametrize("step", [1, -1])
def test_alert_on_is_not_set_off_by_noise_beside_a_change(archive, web, step):
    edit = {"first": "The guide has moved.", "step": step}
    replies = [advisories(2), advisories(9, **edit), advisories(12, **edit, newest="<li>Security fix in the plug")]
    assert outcomes(archive, web, replies, alert_on="Security") == ["minor", "changed"]


def test_alert_on_sees_an_item_move_to_another_list(archive, web):
    lists = "<h2>Pending</h2><ul><li>Mill Lane«<li>Quay Road¦»</ul><h2>Granted</h2><ul><li>Elm Way«¦<li>Quay Road»</ul>"
    assert outcomes(archive, web, map(page, versions(lists)), alert_on="Quay") == ["changed"]


def test_noise_does_not_count_towards_the_threshold(archive, web):
    replies = [
        advisories(2),
        advisories(9, first="The guide has moved."),
        advisories(9, first="Ask at our desk first."),
    ]
    assert outcomes(archive, web, replies, threshold="2%") == ["minor", "changed"]


def test_furniture_is_no_change_on_a_page_that_differs_on_every_request(archive, web):
    guides = itertools.cycle(["Ash", "Elm", "Oak"])

    def with_a_guide(markup):
        return lambda _: markup.replace("</h1>", f"</h1><p>Your guide on this crossing is {next(guides)}.</p>")

    pages = versions(site("<p>«Get our free app for your phone!¦Listen to our new podcast!»</p>"))
    assert outcomes(archive, web, map(with_a_guide, pages)) == ["unchanged"]


def test_a_line_that_alert_on_matches_is_no_furniture():
    old, new = versions(site("<p>«Get our free app for your phone!¦Listen to our new podcast!»</p>"))
    assert is_change(old, new, alert_on="podcast")
    assert not is_change(old, new, alert_on="bicycles")
