"""Figures in statements that are worded like clocks, ages and counters. «old¦new» marks what differs."""

import pytest

from tests.support.reading import is_change, versions
from tests.test_everyday_pages import site

STATEMENTS = [
    "Out today is Tides 10.«10¦11».2.",
    "Yes, today is the day: Tides 1.4.«5¦6» is here!",
    "Today is day «12¦13» of the strike.",
    "High tide today is at «14:32¦15:20».",
    "The time is «19:30¦20:00» and the place is the hall.",
    "It is now «12.50¦14.50» euros a night.",
    "The current time is «4¦6» weeks for a passport.",
    "Keys generated on «3¦10» May 2027 are revoked.",
    "Reports are generated at «02:00¦04:00».",
    "Judgment rendered on «3¦10» May 2027",
    "$ «425¦450».00 View product",
    "Camera D«750¦780» Reviews",
    "Version 2.«12¦13» Downloads",
    "Downloads: «1.2.3¦1.2.4»",
    "Downloads: «120¦140» Mbit/s",
    "Reviews: «4.6¦3.1»",
    "Ellis won by «12¦14» points by the last round",
    "Sellers need «25¦45» verified reviews.",
    "Shares: «12¦14»%",
    "Passports issued more than «10¦15» years ago",
    "You moved here at least «3¦5» years ago",
    "Tickets bought less than «24¦48» hours ago",
    "Orders placed «30¦60» minutes ago can be cancelled.",
    "Files modified «30¦90» days ago are archived.",
    "The next session «B20270114¦B20270121» is full.",
    "Each file may be downloaded «3¦5» times.",
    "The plan allows «25¦40» users online.",
]
STAMPS = [
    "Welcome! Today is «5/3/27¦5/4/27»",
    "Harbour Office Today is «Monday, 19-Oct-98¦Tuesday, 20-Oct-98»",
    "Generated on «Mon May 3 2027 14:01:11¦Tue May 4 2027 15:22:40» for Tides by a tool",
    "Documentation generated on «May 3¦May 4», 2027",
    "Current time: «14.01¦15.22»",
    "Server time: «1799999999¦1800000999»",
    "This file was downloaded «1,203¦1,244» times.",
    "There are «25¦41» users online.",
    "Ash commented more than «2¦3» years ago",
    "Ash replied less than «a minute¦5 minutes» ago",
    "«1¦2» view",
    "Rated 4.7 out of 5 based on «29¦31» customer ratings",
    "«29¦31» reviews for Deck Shoes",
    "«12¦47» points by ash «13¦50» minutes ago",
    "«80 of 96¦81 of 97» reviewers recommended",
    "«399¦412» stars today",
    "Views: «1.2¦1.3»k",
    "Aufrufe: «1.204¦1.288»",
]


@pytest.mark.parametrize("line", STATEMENTS)
def test_a_statement_counts(line):
    assert is_change(*versions(site(f"<p>{line}</p>")))


@pytest.mark.parametrize("line", STAMPS)
def test_a_stamp_is_noise(line):
    assert not is_change(*versions(site(f"<p>{line}</p>")), content="page")
