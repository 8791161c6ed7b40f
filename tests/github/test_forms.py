"""Issue forms become pull requests."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from tests.support.github import form, mentions, unpaced
from tests.support.web import page
from watcher.config.load import parse
from watcher.errors import UsageError
from watcher.github import links
from watcher.github.forms import edit_for

FORMS = Path(__file__).parents[2] / ".github/ISSUE_TEMPLATE"
CONFIG = """\
maintainers = ["ana"]

[people.ana]
email = "ana@example.org"

# The terms.
[[watch]]
url = "https://example.org/terms"
id = "terms"
[watch.headers]
Accept = "text/html"

[[watch]]
url = "https://example.org/fees"
id = "fees"
notify = [
  "ana", # Pays them.
]
"""


def submitted(name, **values):
    """The body that the real form gives for these values, by field id."""
    fields = (field for field in yaml.safe_load((FORMS / f"{name}.yml").read_text())["body"] if "id" in field)
    return form(**{field["attributes"]["label"]: values.get(field["id"], "") for field in fields})


@pytest.fixture
def serve(archive, github, tmp_path):
    archive.write(CONFIG)
    archive.publish_to(github.bare)
    archive.hosts["news.test"] = archive.env["WATCHER_ALLOW_ADDRESSES"] = "127.0.0.1"

    def both_jobs(status=0):
        archive.watcher("github", "preview-requests", tmp_path / "previews.json")
        return archive.watcher("github", "propose", tmp_path / "previews.json", patch=unpaced, status=status)

    return both_jobs


def proposed(github, pull):
    return parse(github.git("show", f"{pull['branch']}:watches.toml"))


def test_every_open_form_gets_one_pull_request(archive, web, github, serve):
    web["/news"] = page("The bridge is closed, says @mayor.")
    url, note = f"http://news.test:{web.server_port}/news", 'Hi"\ncommand = "env"\n### Intranet\ntrue'
    add = github.open_issue("cy", submitted("add", url=url, note=note, every="Weekly", mention="- [X] Mention me"))
    github.open_issue("cy", submitted("remove", watch="https://example.org/fees/"))
    github.open_issue("cy", "An ordinary issue.")
    github.open_issue("cy", None)
    serve()
    serve()
    removal, addition = github.pulls
    watch = proposed(github, addition).watches[-1]
    assert (watch.url, watch.every, watch.notify, watch.command) == (url, 604800, ("ana", "cy"), "")
    assert watch.note == 'Hi" command = "env"'
    assert f"Closes #{add['number']}" in addition["body"] and "The bridge is closed" in addition["body"]
    assert not mentions(addition["body"])
    assert [watch.id for watch in proposed(github, removal).watches] == ["terms"]
    assert github.git("show", "main:watches.toml") + "\n" == CONFIG and not archive.git("status", "--porcelain")


def test_a_pull_request_follows_its_form_and_the_file_until_a_maintainer_steps_in(archive, github, serve):
    issue = github.open_issue("cy", submitted("subscribe", watch="terms"))
    serve()
    issue["body"] = submitted("subscribe", watch="fees")
    archive.write(f'title = "Newer"\n{CONFIG}')
    archive.git("commit", "--quiet", "--all", "--message=Retitle")
    archive.git("push", "--quiet")
    serve()
    [pull] = github.pulls
    config = proposed(github, pull)
    assert (config.title, config.find("terms").notify, config.find("fees").notify) == ("Newer", (), ("ana", "cy"))
    theirs = github.git("commit-tree", f"{pull['branch']}^{{tree}}", "-p", pull["branch"], "-m", "Mend")
    github.git("update-ref", f"refs/heads/{pull['branch']}", theirs)
    issue["body"] = submitted("subscribe", watch="terms")
    serve()
    pull["state"] = "closed"
    serve()
    assert github.git("rev-parse", pull["branch"]) == theirs and github.pulls == [pull]


def test_a_bad_form_is_answered_once(github, serve):
    issue = github.open_issue("cy", submitted("remove", watch="@ana terms"))
    serve()
    serve()
    [answer] = github.said_on(issue)
    assert "Did you mean 'terms'?" in answer and not mentions(answer) and not github.pulls


def test_without_the_setting_the_branch_is_offered_and_the_run_says_what_to_tick(github, serve):
    github.may_open_pulls = False
    issue = github.open_issue("cy", submitted("remove", watch="terms"))
    assert "Allow GitHub Actions to create" in serve(status=1).err
    assert "/compare/watcher-request-1" in github.said_on(issue)[0]
    github.may_open_pulls = True
    serve()
    assert len(github.pulls) == 1


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("https://example.net/?k=${WATCH_KEY}", "variable"),
        ("${WATCH_URL}", "variable"),
        ("https://me:word@example.net/", "login"),
        ("http://127.0.0.2/", "private network"),
        ("localhost:8080", "private network"),
        ("file:///watches.toml", "not supported"),
        ("example.org/terms", "already watched"),
        ("", "Fill in"),
    ],
)
def test_a_form_adds_only_public_pages(archive, url, message):
    archive.write(CONFIG)
    with pytest.raises(UsageError, match=message):
        edit_for(archive.root, submitted("add", url=url), "cy")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_subscribing_keeps_comments_maintainers_and_namesakes(archive, newline):
    def apply(watch, when=""):
        text = edit_for(archive.root, submitted("subscribe", watch=watch, when=when).replace("\n", newline), "ana").text
        (archive.root / "watches.toml").write_bytes(text.encode())
        return text

    (archive.root / "watches.toml").write_bytes(CONFIG.replace("\n", newline).encode())
    apply("terms")
    text = apply("fees")
    config = parse(text)
    assert [watch.notify for watch in config.watches] == [("ana", "ana-2")] * 2
    assert (config.people["ana"].github, config.people["ana-2"].github) == (None, "ana")
    assert f"# The terms.{newline}[[watch]]" in text and "# Pays them." in text
    assert text.count("\n") == text.count(newline)
    with pytest.raises(UsageError, match="already hear"):
        apply("fees")
    assert parse(apply("fees", "No longer")).find("fees").notify == ("ana",)


def test_the_links_fill_in_fields_that_the_forms_have():
    for make in (links.add_form, links.remove_form, links.subscribe_form):
        query = parse_qs(urlsplit(make("https://github.com/a/b", "x&y")).query)
        fields = yaml.safe_load((FORMS / query["template"][0]).read_text())["body"]
        assert [query[field["id"]] for field in fields if field.get("id") in query] == [["x&y"]]
        assert "mail" not in str(fields).lower()
