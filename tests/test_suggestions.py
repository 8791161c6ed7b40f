"""The rule that `watcher preview` offers against a part of a page that keeps raising alerts."""

import itertools
import json
import random
import re

import pytest

from tests.support.web import Reply, page
from watcher.extract.patterns import search
from watcher.preview import patterns

TEXT = [
    "<h1>Reading room</h1>",
    "The reading room is open to everyone, and no booking is needed on weekdays.",
    "Bags must be left in the lockers by the stairs, which take a coin as a deposit.",
]
TIPS = ["Prune roses in March.", "Mulch keeps the soil damp.", "Slugs dislike copper.", "Sow beans after the frost."]


def html(*parts):
    return lambda at, fee: page(*TEXT, *(part(at) for part in parts), f"A ticket costs ${fee}.")


def queue(at):
    return f"Callers waiting: {[3, 12, 7, 1041][at]:,}"


def tip(at):
    return f"<div class='box tip'><p>{TIPS[at]}</p></div>"


def polled(at):
    return f"Last updated {['Mar 9 at 9:12am', 'Mar 10 at 2:48pm', 'Mar 11 at 4:07pm', 'Apr 2 at 11:31am'][at]}"


def guide(at):
    return f"Your guide is {['Ash', 'Mary Ann', 'Oak', 'Lee van Elm'][at]}."


def signed(at):
    return f"<p><a href='/files/v{at}x/plan.pdf'>Floor plan</a></p>"


def data(at, fee):
    return Reply(json.dumps({"fee": fee, "room": "A", "job": {"host": TIPS[at]}}), content_type="application/json")


def markup(at, fee):
    return Reply(f"<room><fee>{fee}</fee><node name='{TIPS[at][:-1]}'/></room>", content_type="text/xml")


def listing(at, fee):
    return Reply(f"Reading room\nfee = {fee}\nserial = 20{at}7\n", content_type="text/plain")


def paste(archive, rule):
    archive.write((archive.root / "watches.toml").read_text() + rule)


def watched(archive, web, reply, rounds, **keys):
    archive.configure(web.watch("a", "", **keys))
    for at, fee in rounds:
        web["/a"] = reply(at, fee)
        archive.run()
    return json.loads(archive.watcher("preview", "--json").out)["watches"][0]["suggestion"]


@pytest.mark.parametrize(
    ("reply", "rule"),
    [
        (html(queue), r"ignore = ['Callers waiting: [\d,.]+']"),
        (html(tip), 'remove = [".box.tip > p"]'),
        (html(polled), r"ignore = ['Last updated \w+ \d+ at \d+:\d+\w+']"),
        (html(guide), r"ignore = ['^Your guide is .+\.$']"),
        (html(lambda at: f"Our advice: {TIPS[at]}"), r"ignore = ['^Our advice: .+\.$']"),
        (html(signed), r"ignore = ['(?<=files/)[^/)]+/(?=plan\.pdf)']"),
        (html(queue, tip), "remove = [\".box.tip > p\"]\nignore = ['Callers waiting: [\\d,.]+']"),
        (data, 'remove = ["$..host"]'),
        (markup, r"""ignore = ['^  <node name=".+"/>$']"""),
        (listing, r"ignore = ['serial = [\d,.]+']"),
    ],
)
def test_the_rule_silences_the_next_such_alert_and_no_other(archive, web, reply, rule):
    suggestion = watched(archive, web, reply, [(0, 5), (1, 5), (2, 5), (2, 6)])
    assert sorted(suggestion["rule"].split("\n")) == sorted(rule.split("\n"))
    assert len(suggestion["silences"]) == 2
    paste(archive, suggestion["rule"])
    for fee, outcome in [(6, "rebaselined"), (7, "changed")]:
        web["/a"] = reply(3, fee)
        assert archive.run() == {"a": outcome}


def test_the_terminal_shows_what_the_rule_hides_and_keeps_the_watchs_own_rules(archive, web):
    watched(archive, web, html(queue), [(0, 5), (1, 5), (2, 5)], ignore="Bags")
    out = archive.watcher("preview").out
    assert re.search(r"raised 2 alerts by itself\n +Callers waiting: 7\n.*ignore = \[\"Bags\", 'Callers", out, re.S)


def archive_file(at, _fee):
    return Reply(bytes([0, 1, at]), content_type="application/octet-stream")


def news(at, _fee):
    return page("<h1>News</h1>", *(f"<p class=post>{tip} {TIPS[at] * 9}</p>" for tip in TIPS))


@pytest.mark.parametrize(
    ("reply", "rounds"),
    [
        pytest.param(html(queue), [(0, 5), (1, 5)], id="one alert"),
        pytest.param(archive_file, [(0, 5), (1, 5), (2, 5)], id="a file's hash"),
        pytest.param(news, [(0, 5), (1, 5), (2, 5)], id="the content itself"),
        pytest.param(html(lambda at: TIPS[at]), [(0, 5), (1, 5), (2, 5)], id="only its position names it"),
        pytest.param(html(polled, lambda at: TIPS[at]), [(0, 5), (1, 5), (2, 5)], id="a date beside each edit"),
    ],
)
def test_no_rule_is_offered(archive, web, reply, rounds):
    assert watched(archive, web, reply, rounds) is None


def test_a_box_that_differs_between_two_fetches_gets_a_rule_too(archive, web):
    turns = itertools.cycle(range(4))
    archive.configure(web.watch("a", lambda _: html(tip)(next(turns), 5)))
    paste(archive, re.search("remove = .*", archive.watcher("preview").out)[0])
    assert "Two fetches read the same" in archive.watcher("preview").out


def test_a_pattern_matches_both_lines_that_it_was_made_from():
    chance = random.Random(3)
    words = r"Fee: (net) 1,200 7 a.b* [x] \d $5 ^ | 9:15 Mar 2027 価格 円 ?q= Tue, 10% C++ é".split()
    count = 0
    for _ in range(2000):
        old = chance.choices(words, k=chance.randint(1, 12))
        new = [chance.choice(words) if chance.random() < 0.2 else word for word in old]
        lines = " ".join(old), " ".join(new)
        for pattern in (*patterns.for_figures(*lines), *patterns.for_words(*lines)):
            count += 1
            assert all(search(pattern, line) for line in lines), (pattern, lines)
    assert count > 500
