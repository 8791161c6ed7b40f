"""`watches.toml` as people type and save it."""

import random
import re
from pathlib import Path

import pytest

from tests.support.web import page
from watcher.config.ids import default_id, id_problem
from watcher.config.load import ConfigError, decode, parse

WATCH = '[[watch]]\nurl = "https://example.org/"\n'
PROJECT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (WATCH + 'titel = "A"', 3, "Rename it to 'title'"),
        (WATCH + 'tags = [\n"a",\n]\n\n' + WATCH.replace("org", "com") + "every = 5", 9, "with a unit"),
        ('archive_branch = "watcher-state"\n' + WATCH, 1, "keeps other things"),
        ('archive_branch = "a..b"\n' + WATCH, 1, "cannot name a branch"),
        (WATCH + 'paused = "yes"', 3, "true or false"),
        (WATCH + 'notify = "anna"\n[people.ana]', 3, "Did you mean 'ana'"),
        (WATCH + 'notify = "a@example.org, b@example.org"', 3, "several addresses"),
        (WATCH + 'id = "../up"', 3, "cannot name a folder"),
        (WATCH + 'url = "https://example.com/"', 3, "set twice"),
        (WATCH + "title = “A”", 3, "straight quotes"),
        (WATCH + 'timezone = "UTC"', 3, "above the first table"),
        (WATCH + 'headers = { A = "${HOME}" }', 3, "WATCH_"),
        (WATCH + 'tags = "release"\n[tags.Releases]', 3, "Spell both alike"),
        (WATCH + 'tags = "a, b"', 3, "several names"),
        (WATCH + 'body = "token=$WATCH_T"', 3, "Write ${WATCH_T}"),
        (WATCH + '[watch.headers]\nA = "1"\nevery = "1d"', 5, "slipped into the headers"),
        (WATCH + 'every = "1M"', 3, "minutes or months"),
        (WATCH + 'interval = "1d"', 3, "'every'"),
        (WATCH + 'select = "a[href="x"]"', 3, "single quotes"),
        ('[[watch]]\nurl = "https://me:hunter2@example.org:x/"', 2, "'https://…@example.org:x/'"),
        ('[[watch]]\nurl = "https://https://example.org"', 2, "not a valid address"),
        ('[people]\nana = "ana@example.org"', 2, "{ email = ... }"),
        ("shards = 0", 1, "1 or more"),
        (WATCH + WATCH, 3, "earlier watch"),
        (WATCH + WATCH + 'id = "example.org"', 1, "inside the folder"),
        ("[[watch]]\nurl = https://example.org/", 2, "in quotes"),
        ('[[watch]]\nurl = "example.org"', 2, "https://"),
        ('[[watch]]\nurl = "ftp://example.org/"', 2, "not supported"),
        ('\n[[watch]]\ntitle = "A"', 2, "no URL"),
        ('[[watches]]\nurl = "https://example.org/"', 1, "'watch'"),
        ("[defaults]\nintranet = true", 2, "cannot be a default"),
        ('[defaults.headers]\nCookie = "${WATCH_A}"', 1, "every watched site"),
        ('timezone = "Europe/Pariss"', 1, "'Europe/Paris'"),
    ],
)
def test_a_problem_has_its_line_cause_and_fix(text, line, words):
    with pytest.raises(ConfigError) as caught:
        parse(text)
    assert str(caught.value).startswith(f"watches.toml:{line}: ")
    assert words in str(caught.value)


def test_bad_config_changes_nothing(archive):
    archive.write(WATCH + "titel = 1\n" + WATCH + "evry = 2")
    assert re.findall(r"watches.toml:(\d)", archive.watcher("run", status=2).err) == ["3", "6"]
    assert [path.name for path in archive.root.iterdir()] == ["watches.toml"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_notepad_files_read_like_clean_ones(encoding):
    text = WATCH + 'title = "Café"\n'
    assert parse(decode(text.replace("\n", "\r\n").encode(encoding))) == parse(text)


def test_a_url_as_pasted_works(archive, web):
    web["/caf%C3%A9%20noir?q=%E8%8C%B6"] = page("Coffee is served.")
    archive.configure({"url": f"  {web.base}/café noir?q=茶 ", "tags": "food"})
    [(watch_id, outcome)] = archive.run().items()
    assert outcome == "new" and re.fullmatch(r"127\.0\.0\.1/cafe-noir-[0-9a-f]{8}", watch_id)


def test_defaults_are_replaced_but_recipients_add_up():
    top = '[defaults]\nevery = "1d"\ntimeout = "5s"\nnotify = "c@example.org"\n[tags.t]\nnotify = "b@example.org"\n'
    [watch] = parse(top + WATCH + 'every = "1h 30m"\ntags = "t"\nnotify = "a@example.org"').watches
    assert (watch.every, watch.timeout) == (5400, 5)
    assert watch.notify == ("a@example.org", "b@example.org", "c@example.org")


def test_default_ids():
    assert default_id("https://example.org") == "example.org/index"
    assert default_id("https://Example.org/legal/terms/") == "example.org/legal--terms"
    assert default_id("https://bücher.example/neu") == "xn--bcher-kva.example/neu"


def test_different_urls_get_different_safe_ids():
    chance = random.Random(1)
    pieces = ["a", "A", "-", "--", "/", ".", "..", "?", "é", "%20", "con", "index", ".git", "x" * 50, "_", "#"]
    urls = {"https://example.org/" + "".join(chance.choices(pieces, k=chance.randint(0, 5))) for _ in range(5000)}
    urls = {url for url in urls if not re.search(r"[?#]$|\?#|/$", url)}
    ids = {default_id(url) for url in urls}
    assert len(ids) == len(urls)
    assert not any(id_problem(each) or len(each.split("/")[1]) > 80 or each != each.lower() for each in ids)


def test_the_documented_and_shipped_configs_are_valid():
    documents = [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]
    examples = [text for path in documents for text in re.findall(r"```toml\n(.*?)```", path.read_text(), re.DOTALL)]
    assert examples and all(parse(example) for example in examples)
    assert parse((PROJECT / "watches.toml").read_text())


def test_a_section_may_have_any_ordinary_name():
    [watch] = parse(WATCH + '[watch.crawl]\nsections = [{ name = "St Mary\'s & Bow, East", match = "*" }]').watches
    assert re.fullmatch(r"st-mary-s-bow-east-[0-9a-f]{8}", watch.crawl.sections[0].slug)
