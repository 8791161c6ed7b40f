"""Ages and counters are not recorded by themselves, so they come along with the next real change."""

import random

import feedparser
import pytest

from tests.support.archive import text_part
from tests.support.web import page
from watcher.compare.diff import Diff

PARTS = "pump lid cord valve hose seal switch fuse plug filter gauge tap drain clamp".split()


def forum(days, newest=()):
    topics = (
        f"<h2>Trouble with the {part}</h2><p>Posted {days + at} days ago · {101 + 7 * days + 13 * at} views</p>"
        for at, part in enumerate(PARTS)
    )
    return page("<h1>Help forum</h1>", *topics, *newest)


def test_they_do_not_bury_the_change_in_its_mail_feed_or_subject(archive, web):
    archive.configure(web.watch("a", forum(2), notify="ana@example.org"))
    archive.run()
    archive.take_outbox()
    web["/a"] = forum(9, ["The forum closes in May."])
    archive.run()
    mail = text_part(archive.take_outbox()[0])
    entry = feedparser.parse(archive.root / "site/feed.xml").entries[0].content[0].value
    for told in (mail, entry):
        assert "closes in May" in told and "and 14 lines with only noise, such as ages or counters" in told
        assert "Trouble with the pump" not in told
    assert archive.subjects()[0] == "a: added “The forum closes in May.”"
    assert archive.watcher("diff", "a").out.count("days ago") == 14


def test_a_few_are_shown_and_so_are_all_if_nothing_else_differs():
    def text(days, count, end=""):
        return "".join(f"The {part}, {days} days ago\n\n" for part in PARTS[:count]) + end

    assert Diff(text(2, 2), text(3, 2, "It closes in May.")).passing == 0
    assert Diff(text(2, 3), text(3, 3, "It closes in May.")).passing == 3
    assert Diff(text(2, 9), text(3, 9)).passing == 0


@pytest.mark.parametrize("seed", range(40))
def test_exactly_the_new_post_is_news_wherever_it_stands(seed):
    chance = random.Random(seed)

    def text(parts):
        return "".join(f"## The {part}\n\nPosted {chance.randint(2, 30)} days ago\n\n" for part in parts)

    parts = list(PARTS)
    parts.insert(chance.randint(0, len(parts)), "spout")
    rows = Diff(text(PARTS), text(parts)).news.changes
    assert [row.op for row in rows] == ["added", "added"] and "## The spout" in [row.new for row in rows]
