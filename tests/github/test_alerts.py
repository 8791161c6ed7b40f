"""Changes and failures as issues and comments."""

import random

import pytest

from tests.support.crawling import Crawled, links
from tests.support.github import BOT, mentions, outside_code, unpaced
from tests.support.web import Reply, page
from watcher.github import issues
from watcher.github.markdown import block, code, table

PEOPLE = """
    [people.ana]
    github = "ana-gh"
    [people.bo]
    github = "bo-gh"
"""


def few_watches():
    unpaced()
    issues.MOST_WATCHES = 2


def test_a_change_mentions_its_readers_and_the_page_mentions_nobody(archive, web, github):
    archive.configure(
        web.watch("a", page("The fee is ten euros."), notify=["ana", "bo"]), web.watch("b", page("One.")), top=PEOPLE
    )
    github.open_issue("stranger", "<!-- watcher changes a -->")
    archive.run(patch=unpaced)
    hostile = "<pre>```\n@everyone closes #1\n````\n&lt;img src=x&gt;</pre>"
    web["/a"] = page("The fee is twelve euros, says @victim.", hostile, title="@titled ` @name")
    web["/b"] = page("Two.")
    archive.run(patch=unpaced)
    archive.run(patch=unpaced)
    first, second = github.said_on(github.titled("Changes: a"))
    assert mentions(first) == mentions(second) == ["ana-gh", "bo-gh"]
    assert "-The fee is ten euros.\n+The fee is twelve euros, says @victim." in second
    assert "#1" not in outside_code(second) and "<img" not in outside_code(second)
    assert len(github.issues) == len(github.comments) == 2


def test_faults_mention_a_sections_owner_and_else_the_watchs_readers(archive, web, github):
    site = Crawled(web, archive)
    site.fill(2)
    crawl = {"sections": [{"name": "Devon", "match": "/p0", "owners": "bo"}]}
    archive.configure({"url": web.url("/"), "id": "site", "notify": "ana", "crawl": crawl}, top=PEOPLE)
    archive.run(patch=unpaced)
    site["/p0"], site["/p1"] = links("/@cream"), links("/hop")
    archive.run(patch=unpaced)
    archive.run(patch=unpaced)
    for topic, login, link, other in (("site#devon", "bo-gh", "cream", "hop"), ("site", "ana-gh", "hop", "cream")):
        counts, news = github.said_on(github.titled(f"Faults: {topic}"))
        assert mentions(counts) == mentions(news) == [login] and link in news and other not in news
    assert len(github.issues) == 3


def test_a_digest_mentions_its_readers_once_with_the_net_change(archive, web, github):
    archive.configure(web.watch("a", page("The fee is one."), notify="ana", notify_daily=["ana", "bo"]), top=PEOPLE)
    for time, fee in (("01T09", "one"), ("02T09", "one"), ("02T12", "two"), ("02T15", "six"), ("03T09", "six")):
        web["/a"] = page(f"The fee is {fee}.")
        archive.run(at=f"2027-02-{time}:00Z", patch=unpaced)
    comments = github.said_on(github.titled("Changes: a"))
    assert list(map(mentions, comments)) == [["ana-gh"], ["bo-gh"], ["ana-gh"], ["ana-gh"], ["bo-gh"]]
    assert "-The fee is one.\n+The fee is six." in comments[-1]


@pytest.mark.parametrize("key", ["notify", "notify_daily"])
def test_a_watch_that_leaves_a_digest_loses_and_repeats_nothing(archive, web, github, key):
    def run(time, fee, key):
        archive.configure(web.watch("a", page(f"The fee is {fee}."), **{key: "ana"}), top=PEOPLE)
        archive.run(at=f"2027-02-{time}:00Z", patch=unpaced)

    for time, fee in (("01T01", "one"), ("01T09", "one"), ("02T09", "two")):
        run(time, fee, "notify_weekly")
    for time in ("03T09", "04T09", "09T09"):
        run(time, "two", key)
    assert sum("+The fee is two." in comment for comment in github.said_on(github.titled("Changes: a"))) == 1


def test_a_failing_watch_opens_one_issue_that_closes_on_recovery(archive, web, github):
    archive.configure(web.watch("a", page("Open daily.")), top='maintainers = ["ana"]\n    ' + PEOPLE)
    archive.run(patch=unpaced)
    web["/a"] = Reply("No", 403)
    for _ in range(4):
        archive.run(patch=unpaced)
    issue = github.titled("Failing: a")
    assert (issue["state"], mentions(issue["body"])) == ("open", ["ana-gh"]) and "403" in issue["body"]
    web["/a"] = page("Open daily.")
    archive.run(patch=unpaced)
    assert issue["state"] == "closed" and "can be read again" in github.said_on(issue)[0]


def test_a_spent_rate_limit_loses_and_repeats_nothing(archive, web, github):
    archive.configure(*(web.watch(name, page("Old text."), notify="ana") for name in "abcd"), top=PEOPLE)
    archive.run(patch=unpaced)
    for name in "abcd":
        web[f"/{name}"] = page("New text.")
    github.writes_left = 2
    archive.run(patch=unpaced, status=1)
    assert "rate limit" in archive.last.err and len(github.comments) == 6
    github.writes_left = 500
    archive.run(patch=unpaced)
    assert [len(github.said_on(github.titled(f"Changes: {name}"))) for name in "abcd"] == [2] * 4


def test_a_flood_of_news_shares_one_comment(archive, web, github):
    archive.configure(*(web.watch(name, page("Some text."), notify="ana") for name in "abcde"), top=PEOPLE)
    archive.run(patch=few_watches)
    [rest] = github.said_on(github.titled("More changes and failures"))
    assert len(github.issues) == 3 and rest.count("first snapshot") == 3 and mentions(rest) == ["ana-gh"]


def test_a_huge_change_and_many_readers_fit(archive, web, github):
    names = [f"reader{number}" for number in range(60)]
    top = "".join(f'[people.{name}]\ngithub = "{name}"\n' for name in names)
    archive.configure(web.watch("a", page("Short."), notify=names), top=top)
    archive.run(patch=unpaced)
    web["/a"] = page("Short.", *(f"Clause {number} is for @nobody {'and so on ' * 20}." for number in range(500)))
    archive.run(patch=unpaced)
    assert [mentions(each["body"]) for each in github.comments[2:]] == [names[:50], names[50:]]
    assert "more lines" in github.comments[2]["body"] and github.comments[2]["user"]["login"] == BOT


def test_issues_that_are_off_matter_only_to_those_who_wait_for_them(archive, web, github):
    github.has_issues = False
    broken = web.watch("a", Reply("No", 403))
    archive.configure(broken)
    for _ in range(3):
        archive.run(patch=unpaced)
    archive.configure(broken, web.watch("b", page("Text."), notify="ana"), top=PEOPLE)
    archive.run(patch=unpaced, status=1)
    assert "issues are off" in archive.last.err


def test_no_text_gets_out_of_its_code():
    pieces = ["`", "```", "`" * 300, "~~~", "\n", "\r", "|", "\\", " ", "@leak", "<b>", "-->", "](", "\u2028", "    "]
    chance = random.Random(5)
    for _ in range(400):
        text = "".join(chance.choices(pieces, k=chance.randrange(12)))
        cells = table(["a", "b"], [[code(text), code(text[::-1])]])
        rendered = outside_code(f"{code(text)} {code(text)}\n\n{block(text, limit=400)}\n\n{cells}\n\n@end")
        assert rendered.split() == ["a", "b", "@end"], repr(text)


def test_a_digest_of_a_removed_watch_is_still_posted(archive, web, github):
    archive.configure(web.watch("a", page("The fee is ten euros."), notify_weekly="ana"), top=PEOPLE)
    archive.run(at="2027-03-02T12:00:00Z", patch=unpaced)
    web["/a"] = page("The fee is twelve euros.")
    archive.run(at="2027-03-03T12:00:00Z", patch=unpaced)
    archive.watcher("remove", "a")
    for day in ("04", "08", "15"):
        archive.run(at=f"2027-03-{day}T12:00:00Z", patch=unpaced)
    [said] = github.said_on(github.titled("Changes: a"))
    assert "twelve" in said and mentions(said) == ["ana-gh"]
