"""The reading rules: content, select, remove, keep_lines, ignore and sort."""

import pytest

from tests.support.reading import is_change, read, reader, refusal
from tests.support.web import page
from watcher.config.keys import Invalid
from watcher.extract.read import rules_fingerprint

SHOP = """<meta name=price content=5><nav><a href=/>Home</a></nav>
<main><script>track()</script><h1>Shop</h1><p class=price>5 euros <span class=ad>Buy more</span></p>
<ul><li><a href=/v2.zip>Pear</a><li>Apple</ul><script id=data type=application/json>{"b":1,"a":2}</script></main>"""
PEAR = "[Pear](https://example.org/v2.zip)"
JSON = '{"items": [{"name": "Pear", "price": 5}, {"name": "Apple", "price": 3}], "served": 17}'


@pytest.mark.parametrize(
    ("rules", "text"),
    [
        ({"select": ".price", "remove": ".ad"}, "5 euros"),
        ({"select": ["h1", "main > h1", "nav"]}, "# Shop\n\n[Home](https://example.org/)"),
        ({"select": "li"}, f"- {PEAR}\n- Apple"),
        ({"select": "li", "remove": "li:first-child"}, "- Apple"),
        ({"select": "main > :nth-child(2)"}, "# Shop"),
        ({"select": "//p/text()"}, "5 euros"),
        ({"select": "//li/a/@href"}, "[https://example.org/v2.zip](https://example.org/v2.zip)"),
        ({"select": "meta[name=price]"}, "5"),
        ({"select": "count(//li)"}, "2"),
        ({"select": "#data"}, '```json\n{\n  "a": 2,\n  "b": 1\n}\n```'),
        ({"select": "h1", "content": "source"}, "```\n<h1>Shop</h1>\n```"),
        ({"remove": ["//a/@href", "//p/text()", "h1"]}, "- Pear\n- Apple"),
        ({"content": "page", "remove": "main"}, "[Home](https://example.org/)"),
        ({"keep_lines": ["^Apple$", "euros"]}, "5 euros Buy more\n- Apple"),
        ({"keep_lines": r"\.zip"}, f"- {PEAR}"),
        ({"select": "li", "sort": True}, f"- Apple\n- {PEAR}"),
    ],
    ids=repr,
)
def test_rules_on_a_page(rules, text):
    assert read(SHOP, **rules) == text + "\n"


def test_a_script_is_stored_and_compared_only_if_a_rule_reads_it():
    source = reader(SHOP, select="#data").read().source
    assert b'"b":1' in source and b"track()" not in source
    assert is_change(SHOP, SHOP.replace('"b":1', '"b":3'), select="#data")
    assert is_change(SHOP, SHOP.replace("track", "trace"), content="source")


def test_the_article_alone():
    story = "".join(
        f"<p>On day {n} the ferry crossed the harbour, and the crew wrote it in the log.</p>" for n in range(9)
    )
    comments = "<div id=comments><p>What a lovely story this was, thank you very much for it.</p></div>"
    text = read(f"<article><h1>The log</h1>{story}<p>Fare: $5</p></article>{comments}", content="article")
    assert text.endswith("Fare: $5\n")
    assert text.startswith("# The log") and "day 8" in text and "lovely" not in text


@pytest.mark.parametrize(("picks", "hides"), [("select", "remove"), ("keep_lines", "ignore")])
def test_a_rule_cannot_hide_all_that_another_picks(picks, hides):
    with pytest.raises(Invalid, match=f"would {hides} all that is picked out"):
        read(SHOP, **{picks: "li", hides: ["li", "Pear"]})


def test_jsonpath():
    assert read(JSON, "application/json", select="$.items[*].name") == "Pear\nApple\n"
    assert read(JSON, "application/json", select="$.items[?@.price < 4].price") == "3\n"
    text = read(JSON, "application/json", remove=["$.served", "$.items[0]", "$..price"])
    assert "".join(text.split()) == '```json{"items":[{"name":"Apple"}]}```'


@pytest.mark.parametrize(
    ("body", "content_type", "rules", "cause"),
    [
        (SHOP, "text/html", {"select": "#gone"}, "'#gone' matches nothing"),
        (SHOP, "text/html", {"remove": "nav, main"}, "remove leaves nothing"),
        (SHOP, "text/html", {"select": "$.a"}, "not JSON"),
        (JSON, "application/json", {"select": "$.gone"}, "matches nothing"),
        (JSON, "application/json", {"select": "items"}, "not JSONPath"),
        ("text", "text/plain", {"select": "p"}, "do not apply to text/plain"),
    ],
    ids=range(6),
)
def test_a_selector_that_cannot_be_met_is_a_named_failure(body, content_type, rules, cause):
    assert cause in refusal(body, content_type, **rules).cause


@pytest.mark.parametrize(
    ("html", "pattern", "text"),
    [
        ("Seen 12 times, costs 5", r"Seen \d+ times", ", costs 5"),
        ("<p>Stay. Tip of the day: rest</p>", "Tip of the day", "Stay."),
        ("<p>Stay</p><p>Made by example.org at 9</p>", "example.org", "Stay"),
        ("<ul><li>Tip one. Stay.<li>Tip two</ul>", "^Tip.*", "- Stay."),
        ("a_ [12] <a href=/v1>b 34</a>", r"\[?\d+\]?", "a\\_ [b](https://example.org/v1)"),
        ("<a href='/a?rev=17'>Go far</a> now", r"\?rev=\d+", "[Go far](https://example.org/a) now"),
        ("Go <a href=/a>far</a> away", "f.r.*", "Go"),
        ("<table><tr><th>At 9<th>b<tr><td>c<td>At 10</table>", r"At \d+", "|  | b |\n| --- | --- |\n| c |  |"),
        ("<pre>a = 1\nrun 17</pre>", r"run \d+", "```\na = 1\n```"),
        ("x1 # y", r"x\d", "\\# y"),
    ],
)
def test_ignore(html, pattern, text):
    assert read(html, ignore=pattern) == text + "\n"


def test_sorting_a_table_keeps_its_header():
    assert read("n,v\nb,1\na,2", "text/csv", sort=True) == "| n | v |\n| --- | --- |\n| a | 2 |\n| b | 1 |\n"


def test_the_fingerprint_covers_the_rules_that_affect_the_text():
    rules = [{}, {"content": "page"}, {"select": "p"}, {"remove": "p"}, {"keep_lines": "p"}, {"ignore": "p"}]
    assert len({rules_fingerprint(reader("", **each).watch) for each in [*rules, {"sort": True}]}) == 7
    assert rules_fingerprint(reader("", alert_on="p", threshold="5%").watch) == rules_fingerprint(reader("").watch)


def test_rules_through_the_command(archive, web):
    def serve(*lines):
        web["/a"] = page("Tickets", *lines)

    archive.configure(
        {"url": web.url("/a"), "id": "kept", "keep_lines": "Sold out"},
        {"url": web.url("/a"), "id": "ignoring", "ignore": [r"queue \w+", "Sold out"]},
    )
    serve("Sold out", "Fare 5, queue long")
    archive.run()
    serve("Fare 5, queue short")
    assert archive.run() == {"kept": "changed", "ignoring": "unchanged"}
    assert archive.content("kept") == ""
    serve("Fare 6, queue endless")
    assert archive.run() == {"kept": "unchanged", "ignoring": "changed"}
    assert "queue" not in archive.watcher("diff", "ignoring").out


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("select", "p[", "not valid CSS"),
        ("select", "//p[", "not valid XPath"),
        ("select", "$.a[", "not valid JSONPath"),
        ("remove", "body", "would remove everything"),
        ("remove", "//*", "would remove everything"),
        ("remove", "$.*", "would remove everything"),
        ("ignore", ".*", "would ignore all text"),
        ("ignore", r"\w+", "would ignore all text"),
        ("keep_lines", "", "empty pattern"),
        ("alert_on", "(", "not a valid regular expression"),
    ],
)
def test_validate_refuses_a_bad_rule(archive, key, value, message):
    archive.configure({"url": "https://example.org/", key: value})
    error = archive.watcher("validate", status=2).err
    assert message in error and "watches.toml:5" in error
