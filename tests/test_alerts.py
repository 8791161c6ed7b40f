"""Which changes are announced: confirming, holding, thresholds, changed rules, and pages that go away."""

import itertools
import json
import random

import feedparser
import pytest

from tests.support.archive import text_part
from tests.support.web import Reply, page
from watcher.compare.diff import Diff
from watcher.compare.verdict import same_content
from watcher.compare.volatile import Volatility

JSON = "application/json"
WORDS = "apple bridge candle desert engine forest garden harbour island jungle kitten ladder meadow needle".split()
LONG = [f"The {first} stands beside the {second} all year." for first, second in itertools.pairwise(WORDS)]


def nonsense(chance, length=8):
    return "".join(chance.choices("bcdfghklmnprstvz", k=length))


def test_text_that_differs_on_every_request_hides_no_real_change(archive, web):
    chance, price = random.Random(1), [5]

    def shop(request):
        saying = " ".join(nonsense(chance, 5) for _ in range(chance.randint(3, 9)))
        return page(*LONG[:3], f"Served by {nonsense(chance)} and priced at ${price[0]} for members.", saying)

    archive.configure(web.watch("a", shop))
    assert [archive.run()["a"] for _ in range(3)] == ["new", "unchanged", "unchanged"]
    price[0] = 6
    assert [archive.run()["a"] for _ in range(2)] == ["changed", "unchanged"]
    assert "5" in archive.subjects()[0] and "more" not in archive.subjects()[0]


def test_a_folder_that_differs_on_every_request_hides_no_new_file(archive, web):
    turns, version = itertools.count(1000), ["1.2"]
    archive.configure(
        web.watch("a", lambda _: page(f"<p><a href=/dl/{next(turns)}/app-{version[0]}.zip>Get it</a></p>"))
    )
    assert [archive.run()["a"] for _ in range(2)] == ["new", "unchanged"]
    version[0] = "1.3"
    assert [archive.run()["a"] for _ in range(2)] == ["changed", "unchanged"]


def test_a_page_that_alternates_is_quiet_until_it_settles(archive, web):
    versions = [page(*LONG[:3], "Join the club today."), page(*LONG[:3], "Members save a tenth on everything.")]
    turns = itertools.cycle(versions)
    archive.configure(web.watch("a", lambda _: next(turns)))
    assert [archive.run()["a"] for _ in range(5)] == ["new"] + ["unchanged"] * 4
    web["/a"] = versions[1]
    assert archive.run() == {"a": "changed"}


def drawn_at_random(chance, fee):
    goods = [f"The {word} at ${9 + 7 * at}" for at, word in enumerate(WORDS[:8])]
    text = [*LONG[:3], f"Delivery costs ${fee}."]
    return {
        "list": page(*text, f"<ul><li>{'<li>'.join(chance.sample(goods, 5))}</ul>"),
        "versions": page(*text, chance.choice(goods[:2])),
        "array": Reply(json.dumps({"fee": fee, "mirrors": chance.sample(WORDS, len(WORDS))}), content_type=JSON),
    }


@pytest.mark.parametrize("kind", ["list", "versions", "array"])
def test_what_is_drawn_from_a_few_soon_stops_alerting_and_hides_no_change(archive, web, kind):
    chance, fee = random.Random(kind), [5]
    archive.configure(web.watch("a", lambda _: drawn_at_random(chance, fee[0])[kind], delay=0))
    assert [archive.run()["a"] for _ in range(14)].count("changed") <= 2
    fee[0] = 6
    assert archive.run() == {"a": "changed"}
    assert "“5” → “6”" in archive.subjects()[0] and "more" not in archive.subjects()[0]


@pytest.mark.parametrize(("most", "quiet_runs"), [(1, 0), (3, 1)])
@pytest.mark.parametrize("pool", [6, 1000])
def test_a_line_that_is_deleted_next_to_a_rotating_block_is_a_change(archive, web, pool, most, quiet_runs):
    chance, notices = random.Random(1), ["The pool is closed on Mondays."]
    sayings = itertools.cycle([" ".join(nonsense(chance, 5) for _ in range(6)) for _ in range(pool)])
    sizes = itertools.cycle(range(1, most + 1))

    def render(_):
        return page(*LONG[:3], *notices, *itertools.islice(sayings, next(sizes)), LONG[3])

    archive.configure(web.watch("a", render, delay=0))
    assert [archive.run()["a"] for _ in range(1 + quiet_runs)] == ["new"] + ["unchanged"] * quiet_runs
    notices.clear()
    assert [archive.run()["a"] for _ in range(2)] == ["changed", "unchanged"]


@pytest.mark.parametrize("second", [page("Sorry, there were too many requests.", title="Slow down"), page(LONG[0])])
def test_a_second_fetch_that_is_turned_away_or_half_loaded_hides_no_change(archive, web, second):
    replies = iter([page(*LONG, "It costs $5."), page(*LONG, "It costs $6."), second])
    archive.configure(web.watch("a", lambda _: next(replies)))
    assert [archive.run()["a"] for _ in range(2)] == ["new", "changed"]


def test_a_return_to_the_last_text_is_not_trusted_at_once(archive, web):
    first, second = (page(*LONG[:3], f"Members pay ${fee}.") for fee in (9, 11))
    replies = iter([first, second, second, first, first, first, second])
    archive.configure(web.watch("a", lambda _: next(replies), delay=0))
    assert [archive.run()["a"] for _ in range(3)] == ["new", "changed", "unchanged"]


def test_two_servers_behind_one_address_are_no_change(archive, web):
    turns, servers = itertools.cycle(["north", "south", "east"]), {}

    def balanced(request):
        if request.connection not in servers:
            servers[request.connection] = next(turns)
        return page(*LONG[:3], f"You have reached our {servers[request.connection]} office.")

    archive.configure(web.watch("a", balanced))
    assert [archive.run()["a"] for _ in range(3)] == ["new", "unchanged", "unchanged"]


def test_a_change_back_is_a_change(archive, web):
    archive.configure(web.watch("a", ""))
    outcomes = []
    for stock in ("In stock", "Sold out", "In stock"):
        web["/a"] = page(*LONG[:2], stock)
        outcomes.append(archive.run()["a"])
    assert outcomes == ["new", "changed", "changed"]


@pytest.mark.parametrize("seed", range(200))
def test_volatile_text_is_taken_out_and_real_edits_stay(seed):
    chance = random.Random(seed)
    token_at, slot_at = chance.sample(range(len(LONG)), 2)

    def render(lines):
        lines = list(lines)
        lines[token_at] += f" Ticket {nonsense(chance)}"
        lines.insert(slot_at, " ".join(nonsense(chance, 5) for _ in range(6)))
        return "\n\n".join(filter(None, lines))

    old = render(LONG)
    assert Volatility(render(LONG), [render(LONG), render(LONG)]).without(old) == old
    edited, at = list(LONG), chance.randrange(len(LONG))
    edits = [LONG[at].replace("stands", "sits"), f"{LONG[at]}\nA new sentence follows here."]
    edited[at] = chance.choice(edits if at == token_at else [*edits, ""])
    assert Volatility(render(edited), [render(edited), render(edited)]).without(old).split() != old.split()


@pytest.mark.parametrize("item", ["- The book of the {}", "- [{0}](https://example.org/{0})", "Read about the {}.\n"])
def test_items_drawn_at_random_are_no_change_and_hide_none(item):
    chance = random.Random(item)
    pool = [nonsense(chance) for _ in range(30)]

    def render(price):
        return "\n".join([f"It costs ${price}.\n", *map(item.format, chance.sample(pool, 4)), "\nThe end."])

    for _ in range(50):
        old = render(5)
        assert same_content(old, Volatility(render(5), [render(5) for _ in range(5)]).without(old))
        assert "$6" in Volatility(render(6), [render(6) for _ in range(5)]).without(old)


@pytest.mark.parametrize("size", [5, 60, 1200])
@pytest.mark.parametrize("form", ["| {} | {} | {} |", "{}: {} {}", '  "{}": "https://example.org/{}.zip?n={}"'])
def test_rows_that_each_vary_are_no_change_and_hide_none(form, size):
    chance = random.Random(size)
    rows = [(f"{chance.choice(WORDS)} {at}", chance.randrange(10, 99)) for at in range(size)]

    def render(rows):
        return "\n".join(form.format(*row, chance.randrange(10, 99)) for row in rows)

    def changes(new):
        return Diff(old, Volatility(render(new), [render(new) for _ in range(5)]).without(old)).changes

    old, at = render(rows), chance.randrange(size)
    assert not changes(rows)
    assert [row.op for row in changes([*rows[:at], ("quince tart", 5), *rows[at:]])] == ["added"]
    assert [row.op for row in changes(rows[:at] + rows[at + 1 :])] == ["removed"]
    assert "500" in changes([*rows[:at], (rows[at][0], 500), *rows[at + 1 :]])[-1].new


@pytest.mark.parametrize("seed", range(20))
def test_a_slot_may_have_fewer_paragraphs_than_before(seed):
    chance = random.Random(seed)

    def render(count):
        slot = [" ".join(nonsense(chance, 5) for _ in range(6)) for _ in range(count)]
        links = [f"[{word}](https://example.org/{word}?s={nonsense(chance)})" for word in WORDS[:4]]
        return "\n\n".join([*links[:2], *LONG[: seed % 5], *slot, *LONG[5:], *links[2:]])

    old = render(3)
    assert Volatility(render(1), [render(2), render(1)]).without(old) == old


def test_a_page_that_loses_most_of_its_text_is_held_once(archive, web):
    archive.configure(web.watch("a", ""))
    outcomes = []
    for lines in (LONG, LONG[:1], LONG, LONG[:1], LONG[:1]):
        web["/a"] = Reply(page(*lines), etag=f'"{len(lines)}"')
        outcomes.append(archive.run()["a"])
    assert outcomes == ["new", "failed", "unchanged", "failed", "changed"]


def test_a_page_that_is_cut_off_without_a_length_is_held_once(archive, web):
    archive.configure(web.watch("a", ""))
    whole, outcomes = page(*LONG).encode(), []
    for body in (whole, whole[:-150], whole, whole[:-150], whole[:-150]):
        web["/a"] = Reply([body])
        outcomes.append(archive.run()["a"])
    assert outcomes == ["new", "failed", "unchanged", "failed", "changed"]


def test_small_edits_go_on_adding_up_after_a_rule_edit(archive, web):
    lines, outcomes = list(LONG), []
    archive.configure(web.watch("a", page(*lines), threshold="2.5%"))
    archive.run()
    for at, verb in enumerate(["sits", "waits", "leans"]):
        lines[at] = lines[at].replace("stands", verb)
        archive.configure(web.watch("a", page(*lines), threshold="2.5%", remove=f".advert{at}"))
        outcomes.append(archive.run()["a"])
    assert outcomes == ["minor", "minor", "changed"]


def test_small_edits_add_up_to_the_threshold_on_fresh_runners(archive, web, tmp_path):
    lines = list(LONG)
    archive.configure(web.watch("a", page(*lines), threshold="2.5%", notify="ana@example.org"))
    archive.publish_to(tmp_path / "remote.git")
    archive.run("--push")
    outcomes = []
    for at, verb in enumerate(["sits", "waits", "leans", "rests"]):
        lines[at] = lines[at].replace("stands", verb)
        web["/a"] = page(*lines)
        runner = archive.clone(tmp_path / verb, "--depth=1")
        outcomes.append(runner.run("--push")["a"])
        if mails := runner.take_outbox():
            assert outcomes[-1] == "changed" and all(word in text_part(mails[0]) for word in ("sits", "leans"))
    assert outcomes == ["minor", "minor", "changed", "minor"]


def test_alert_on_picks_the_changes_that_matter(archive, web):
    archive.configure(web.watch("a", page(*LONG[:2], "Security: all is well."), alert_on="(?i)security"))
    archive.run()
    web["/a"] = page(*LONG[:3], "Security: all is well.")
    assert archive.run() == {"a": "minor"}
    web["/a"] = page(*LONG[:3], "Security: a patch is out.")
    assert archive.run() == {"a": "changed"}


def shop(price, advert="Try our teas."):
    return Reply(page(f"<p id=price>The price is ${price} a month.</p>", advert, *LONG[:2]), etag=f'"{price}{advert}"')


def test_a_new_rule_is_silent_although_the_server_would_answer_304(archive, web):
    archive.configure(web.watch("a", shop(5), notify="ana@example.org"))
    archive.run()
    archive.take_outbox()
    archive.configure(web.watch("a", shop(5), notify="ana@example.org", select="#price"))
    assert [archive.run()["a"] for _ in range(2)] == ["rebaselined", "unchanged"]
    assert archive.content("a") == "The price is $5 a month.\n"
    assert archive.take_outbox() == []


@pytest.mark.parametrize(("now", "outcome"), [(shop(6), "changed"), (shop(5, "Try our cakes."), "rebaselined")])
def test_when_rule_and_page_change_together_only_the_page_is_news(archive, web, now, outcome):
    archive.configure(web.watch("a", shop(5)))
    archive.run()
    archive.configure(web.watch("a", now, select="#price"))
    assert archive.run() == {"a": outcome}
    if outcome == "changed":
        assert "teas" not in archive.git("show", "--", "*.md")


def test_a_lasting_404_is_one_event_and_so_is_its_end(archive, web):
    archive.configure(web.watch("a", page(*LONG), notify="ana@example.org", every="7d"))
    archive.run()
    archive.take_outbox()
    text, mails = archive.content("a"), []
    web["/a"] = Reply("Not here", 404)
    for number in range(5):
        assert archive.run(*([] if number else ["a"])) == {"a": "failed"}
        mails.append(len(archive.take_outbox()))
    assert archive.content("a") == text and "failing" in archive.watcher("list").out
    web["/a"] = page(*LONG)
    for _ in range(2):
        assert archive.run("a") == {"a": "unchanged"}
        mails.append(len(archive.take_outbox()))
    assert mails == [0, 0, 1, 0, 0, 1, 0]
    assert [change["outcome"] for change in archive.watcher("log", "--json").json["changes"]] == ["back", "gone", "new"]
    titles = [entry.title.lower() for entry in feedparser.parse(archive.root / "site/feed.xml").entries]
    assert "back" in titles[0] and "gone" in titles[1]


@pytest.mark.parametrize(("header", "outcome"), [("User-Agent", "changed"), ("Accept-Language", "rebaselined")])
def test_only_a_header_that_asks_for_another_document_starts_a_baseline(archive, web, header, outcome):
    archive.configure(web.watch("a", Reply(page(*LONG[:2]), etag='"1"')))
    archive.run()
    archive.configure(web.watch("a", Reply(page(*LONG[:3]), etag='"1"'), headers={header: "fr"}))
    assert archive.run() == {"a": outcome}


def trust_304_twice():
    from watcher.check import document

    document._MOST_TRUSTED = 2


def test_a_server_that_always_answers_304_hides_no_change_for_good(archive, web):
    archive.configure(web.watch("a", Reply(page(*LONG[:2]), etag='"stuck"')))
    archive.run()
    web["/a"] = Reply(page(*LONG[:3]), etag='"stuck"')
    assert [archive.run(patch=trust_304_twice)["a"] for _ in range(4)] == [
        "unchanged",
        "unchanged",
        "changed",
        "unchanged",
    ]
    assert web.requests[-1].status == 304
