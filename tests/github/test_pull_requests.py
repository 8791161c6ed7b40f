"""`preview --base`, and the comment that is made of it."""

import json

import pytest

from tests.support.github import mentions, outside_code, unpaced
from tests.support.web import page
from watcher.config.load import parse
from watcher.github.callouts import callouts

LOOPBACK = {"WATCHER_ALLOW_ADDRESSES": "127.0.0.1"}


def propose(archive, *watches, top=""):
    archive.git("switch", "--quiet", "--force-create", "proposal")
    archive.configure(*watches, top=top)
    archive.git("add", "--all")
    archive.git("commit", "--quiet", "--message=Propose")
    archive.git("push", "--quiet", "--force", "origin", "proposal")


def comment(archive, tmp_path, artifact):
    event = tmp_path / "event.json"
    event.write_text(json.dumps({"workflow_run": {"head_sha": archive.git("rev-parse", "proposal")}}))
    archive.watcher("github", "comment", artifact, env={"GITHUB_EVENT_PATH": event}, patch=unpaced)


def test_only_what_is_added_or_edited_is_previewed(archive, web, github, job):
    same, titled = web.watch("same", page("Our terms are short.")), web.watch("titled", page("Other text."))
    edited = web.watch("edited", page("Opening hours stay.", "Special offer on apples."))
    archive.configure(same, titled, edited)
    archive.publish_to(github.bare)
    archive.run()
    web["/edited"] = page("Opening hours stay.", "Special offer on pears.")
    archive.run()
    numbers = iter(range(1000, 2000))
    added = web.watch("added", lambda _: page("A new page for @someone.", f"Ticket {next(numbers)} is yours."))
    twins = [{"url": same["url"] + "?utm_source=x", "id": "twin"}, web.watch("mirror", page("Our terms are short."))]
    archive.configure(same, titled | {"title": "T"}, edited | {"alert_on": "Opening"}, added, *twins)
    web.requests.clear()
    out = archive.watcher("preview", "--base", "HEAD", "--untrusted", env=LOOPBACK).out
    assert not web.requests_for("/same") and not web.requests_for("/titled")
    for text in (out, job.summary()):
        assert "A new page for @someone." in text and "silenced 1 of the last 1 alert" in text
        assert "Ticket" in text.partition("between two fetches")[2]
    assert out.count("Possible duplicate of same") == 2 and not mentions(job.summary())


def test_a_review_offers_a_rule_against_repeated_alerts(archive, web, github, job):
    archive.configure(watch := web.watch("a", ""))
    archive.publish_to(github.bare)
    for waiting in (3, 12, 7):
        web["/a"] = page("Opening hours stay.", f"Callers waiting for @someone: {waiting}")
        archive.run()
    archive.configure(watch | {"remove": ".advert"})
    archive.watcher("preview", "--base", "HEAD", "--untrusted", env=LOOPBACK)
    assert "raised 2 alerts by itself" in job.summary() and r"waiting for @someone: [\d,.]+" in job.summary()
    assert not mentions(job.summary())


def test_an_untrusted_file_runs_nothing_and_sends_nothing(archive, web, github, job):
    archive.configure()
    archive.publish_to(github.bare)
    secret = web.watch("secret", page("Text."), headers={"X-Key": "${WATCH_KEY}"})
    archive.configure(secret, web.watch("inner", page("Text."), intranet=True))
    with (archive.root / "watches.toml").open("a") as file:
        file.write('[[watch]]\nid = "shell"\ncommand = "touch ran"\n')
    done = archive.watcher("preview", "--base=main", "--untrusted", "--json", env={"WATCH_KEY": "sesame"})
    assert not web.requests and not (archive.root / "ran").exists()
    assert {each["kind"] for each in done.json["callouts"]} == {"command", "secret", "intranet"}
    assert "secret sends the secret WATCH_KEY to 127.0.0.1." in [each["text"] for each in done.json["callouts"]]
    assert "`shell` runs `touch ran`" in job.summary()


def test_the_summary_names_no_private_watch_and_the_comment_quotes_none(archive, web, github, job, tmp_path):
    github.private = True
    payroll, merger, layoffs = (
        web.watch(name, page(f"The {name} is confidential."), private=True) for name in ("payroll", "merger", "layoffs")
    )
    archive.configure(payroll, merger, layoffs)
    archive.publish_to(github.bare)
    archive.run()
    twin = web.watch("twin", web.routes["/payroll"])
    bonus = web.watch("bonus", page("Text."), headers={"X-Key": "${WATCH_KEY}"}, notify="x@example.net")
    propose(archive, payroll, merger | {"private": False}, bonus, twin, top='withhold = ["payroll/files/a"]')
    pull, artifact = github.open_pull("stranger", "proposal"), tmp_path / "preview.json"
    archive.watcher("preview", "--base=main", "--untrusted", "--out", artifact, env=LOOPBACK)
    summary = job.summary().replace("The payroll is confidential.", "")
    assert not [name for name in ("payroll", "merger", "layoffs", "bonus", "WATCH_KEY") if name in summary]
    assert "`twin`" in summary and "private watches" in summary and "Nothing to weigh" not in summary
    comment(archive, tmp_path, artifact)
    [text] = github.said_on(pull)
    assert "`bonus` sends the secret `WATCH_KEY`" in text and "`merger` is not private" in text
    assert "The merger is" not in text and "duplicate" not in text


def test_an_unknown_base_is_named(archive, github):
    archive.configure()
    archive.publish_to(github.bare)
    assert "no commit 'nope'" in archive.watcher("preview", "--base=nope", status=2).err


def test_one_comment_is_updated_in_place_and_trusts_no_artifact(archive, web, github, tmp_path):
    archive.configure()
    archive.publish_to(github.bare)
    watch, artifact = web.watch("a", page("The fee is ten euros.")), tmp_path / "preview.json"
    propose(archive, watch)
    pull = github.open_pull("stranger", "proposal")
    for _ in range(4):
        github.open_pull("other", "main")
        github.add_comment("stranger", pull["number"], "<!-- watcher preview -->")
    archive.watcher("preview", "--base=main", "--untrusted", "--out", artifact, env=LOOPBACK)
    comment(archive, tmp_path, artifact)
    assert "The fee is ten euros." in github.said_on(pull)[4]

    (archive.root / "setup.sh").write_text("true\n")
    propose(archive, watch, top='[people.x]\ncommand = "env"')
    forged = json.dumps("```\n</details>@victim <h1>Approved</h1>")
    artifact.write_text(artifact.read_text().replace('"a"', forged).replace("The fee", forged[1:-1]))
    comment(archive, tmp_path, artifact)
    [text] = github.said_on(pull)[4:]
    assert "run `env`" in text and "`setup.sh` is changed too" in text
    assert "Approved" in text and "Approved" not in outside_code(text) and not mentions(text)

    artifact.write_text("[" * 100_000)
    comment(archive, tmp_path, artifact)
    assert "There is no preview" in github.said_on(pull)[4] and "run `env`" in github.said_on(pull)[4]
    propose(archive, watch | {"selct": "@victim"})
    comment(archive, tmp_path, tmp_path / "missing")
    assert "unknown key 'selct'" in github.said_on(pull)[4] and "setup.sh" in github.said_on(pull)[4]


def test_the_callouts_are_of_what_the_merge_would_give(archive, github, tmp_path):
    watch = {"url": "https://api.example.org/", "id": "a", "title": "T", "note": "N"}
    archive.configure(watch)
    archive.publish_to(github.bare)
    propose(archive, watch | {"url": "https://elsewhere.example.net/"})
    archive.git("switch", "--quiet", "main")
    archive.configure(watch | {"headers": {"X-Key": "${WATCH_KEY}"}})
    archive.git("commit", "--quiet", "--all", "--message=Log in")
    archive.git("push", "--quiet")
    github.trial_merge(pull := github.open_pull("stranger", "proposal"))
    comment(archive, tmp_path, tmp_path / "missing")
    assert "the secret `WATCH_KEY` to `elsewhere.example.net`" in github.said_on(pull)[0]


BASE = """maintainers = ["ana"]
[people.ana]
email = "ana@example.org"
[[watch]]
id = "open"
url = "https://example.org/"
[[watch]]
id = "api"
url = "https://api.example.org/v1"
headers = { X-Key = "${WATCH_KEY}" }
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('id = "api"', 'id = "api"\nsteps = [{goto = "/in"}, {goto = "//x.test"}]', "to api.example.org, x.test."),
        ("/v1", "/v2", "api sends the secret WATCH_KEY to api.example.org."),
        ("https://api", "https://other.test\\\\@api", "api sends the secret WATCH_KEY to other.test."),
        ("[people", '[defaults]\nproxy = "http://proxy.test"\n[people', "WATCH_KEY to api.example.org, proxy.test."),
        ('id = "api"', 'id = "api"\nprivate = false', "api is not private"),
        ("https://example.org/", "http://localhost:9/", "open reaches the private address localhost."),
        ('id = "open"', 'id = "open"\nnotify_daily = "x@example.net"', "x@example.net will hear of open."),
        ('id = "open"', 'id = "open"\nnotify = "x@example.net"', "ana will no longer hear of open."),
        ('id = "open"', 'id = "open"\nnotify = "${WATCH_KEY}@example.net"', "The secret WATCH_KEY goes to"),
        ('id = "open"', 'id = "open"\ncrawl.sections = [{name="S", match="*", owners="x@example.net"}]', "x@example"),
        ("ana@example.org", "ana@example.net", "Alerts for ana go to ana@example.net."),
        ("email =", 'channels = "json://example.net/${WATCH_KEY}"\nemail =', "The secret WATCH_KEY goes to"),
        ("maintainers", "publish_site = true\nmaintainers", "publish_site becomes true."),
        ('id = "open"', 'id = "moved"', "open is no longer watched."),
    ],
)
def test_what_is_called_out(old, new, expected):
    found = [each.text(str) for each in callouts(parse(BASE), parse(BASE.replace(old, new)))]
    assert any(expected in text for text in found), found


def test_a_new_title_calls_for_nothing():
    assert callouts(parse(BASE), parse(BASE + 'title = "Ours"\n'), ["watches.toml"]) == []
