"""urlwatch and webchanges files as people type them."""

import pytest

from tests.importing.helpers import omitted, plan_of, saved, tables, words, write
from tests.support.web import page
from watcher.errors import UsageError

URL = "https://example.org/a"


@pytest.fixture
def job(tmp_path):
    """The keys that a job's lines add to a watch, and the settings that were listed."""

    def translate(lines):
        plan = plan_of(write(tmp_path / "urls.yaml", f"url: {URL}\n{lines}\n"))
        [table] = tables(plan.text)
        return {key: value for key, value in table.items() if key != "id" and value != URL}, omitted(plan)

    return translate


@pytest.mark.parametrize(
    ("lines", "keys"),
    [
        ("filter: css:main,html2text,strip", {"select": ["main"]}),
        ("filter: 'element-by-id:news, html2text:re'", {"select": ['[id="news"]']}),
        ("filter:\n  - element-by-tag: body\n  - html2text:\n  - strip:", {"select": ["body"]}),
        ("filter:\n  css: main", {"select": ["main"]}),
        ("filter: [{xpath: body}]", {"select": ["/*/body"]}),
        ("filter: [{css: {selector: 'a|entry a|title', method: xml}}]", {"select": ["entry title"]}),
        ("filter: [{grep: 'href=.*zip'}]", {"content": "source", "keep_lines": ["href=.*zip"]}),
        ("filter: [html2text, {grepi: '(?i)^ad'}]", {"ignore": [r"^(?!.*\]\().*(?i:^ad).*$"]}),
        ("filters: [{jq: '.a[0] | {b, c}'}]", {"select": ["$.a[0].b", "$.a[0].c"]}),
        ("""filters: [{jq: '.[]."x-y"?'}]""", {"select": ['$[*]["x-y"]']}),
        ("name: 1.10\ntags: no, 007", {"title": "1.10", "tags": ["no", "007"]}),
        ("name: 2026-01-02\nenabled: No", {"title": "2026-01-02", "paused": True}),
        ("name:\nfilter:\nssl_no_verify: false\nmethod: get", {}),
        ("data: {q: a b, n: [1, 2]}", {"body": "q=a+b&n=1&n=2"}),
        (
            "data: {n: 1, all: true}\ndata_as_json: true\nmethod: PUT",
            {"method": "PUT", "body": '{"n": 1, "all": true}'},
        ),
        ("http_proxy: http://a:1\nhttps_proxy: b:2\ntimeout: 90", {"proxy": "http://b:2", "timeout": "1m 30s"}),
        ("use_browser: yes\nwait_for_selector: '#x'", {"browser": True, "steps": [{"wait_for": "#x"}]}),
        ("<<: {name: Merged}", {"title": "Merged"}),
    ],
)
def test_what_is_translated_whole(job, lines, keys):
    assert job(lines) == (keys, set())


@pytest.mark.parametrize(
    ("lines", "keys", "listed"),
    [
        ("colour: red\nmax_tries: 0", {}, {"colour", "max_tries"}),
        ("filter:\n  - css: #main\n  - html2text", {}, {"filter css"}),
        ("filter: [{css: a}, {shellpipe: rev}, {grep: b}]", {"select": ["a"]}, {"filter shellpipe", "filter grep"}),
        ("filter: [{css: 'a['}]", {}, {"select"}),
        ("filter: [html2text: pyhtml2text, {grepi: '('}, {grepi: x}]", {"ignore": ["^.*(?:x).*$"]}, {"ignore"}),
        ("filter: [html2text, {re.sub: '^.*'}]", {}, {"filter re.sub"}),
        (r"filter: [html2text, {re.sub: {pattern: 'v(\d)', repl: '\1'}}]", {}, {"filter re.sub"}),
        ("filter: [{html2text: {method: lynx, width: 80}}]", {}, {"filter html2text: width"}),
        ("filters: [{jq: 'map(.a) | length'}]", {}, {"filter jq"}),
        ("name: [a]\ntimeout: 0", {}, {"name", "timeout"}),
        ("https_proxy: socks5://localhost:9050", {"paused": True}, {"proxy"}),
        ("method: DELETE", {"paused": True}, {"method"}),
        ("headers: none", {"paused": True}, {"headers"}),
        ("kind: my_login", {"paused": True}, {"kind"}),
    ],
)
def test_what_is_not_translated_is_listed(job, lines, keys, listed):
    assert job(lines) == (keys, listed)


def test_bad_jobs_cost_only_themselves(tmp_path):
    bad = [
        "url: https://example.org/x\nname: Note: SECRET",
        "url: https://example.org/y\n\tname: tab",
        "name: No address",
        "url: ftp://ana:SECRET/x@example.org/",
        "url: https://example.org/1\nurl: https://example.org/2",
        "just words",
        "url: " + "[" * 100_000,
        "url: &a [*a]",
        "!include ../elsewhere.yaml",
        "!include urls.yaml.missing",
    ]
    text = "\n---\n".join(["# mine", f"url: {URL}", *bad, "navigate: example.org/b", ""])
    plan = plan_of(write(tmp_path / "urls.yaml", text))
    assert [table["url"] for table in tables(plan.text)] == [URL, "https://example.org/b"]
    assert [int(draft.place.partition(":")[2]) for draft in plan.skipped] == [6, 9, 11, 13, 15, 18, 20, 22, 24, 26]
    assert "SECRET" not in str([draft.problem for draft in plan.skipped])


def test_includes_lists_and_local_files(tmp_path):
    write(tmp_path / "more.yaml", f"url: {URL}\n---\nurl: file:///var/log/a b")
    path = write(tmp_path / "jobs.yaml", "!include more.yaml\n---\n- command: date\n  stderr: stdout\n")
    found = [(table.get("url") or table["command"], table.get("paused")) for table in tables(plan_of(path).text)]
    assert found == [(URL, None), ("cat '/var/log/a b'", True), ("exec 2>&1; date", True)]


def test_the_settings_file_must_be_readable_and_is_not_a_job_file(tmp_path):
    jobs = write(tmp_path / "urls.yaml", f"url: {URL}")
    settings = write(tmp_path / "urlwatch.yaml", "report:\n  email: a: b\n")
    with pytest.raises(UsageError, match=r"urlwatch\.yaml:2: this is not valid YAML"):
        plan_of(jobs)
    with pytest.raises(UsageError, match="holds settings, not jobs"):
        plan_of(settings)


def test_filter_chains_mean_what_they_meant(archive, web, tmp_path):
    web["*"] = page('<div class="a"><p>One</p><p>Two</p></div>', "Price: 12", '<a href="x.zip">Get</a>')
    chains = {
        "[{css: 'div, h1'}, {css: .a}]": "One Two",
        "[{css: div}, {xpath: '//p[2]'}]": "Two",
        "[{xpath: //div}, {css: 'p:first-child'}]": "One",
        "[{css: main > p}, html2text, {re.sub: 'Price: '}]": "12",
        "[{grep: href}]": "a href x zip Get a",
        "[html2text, {grepi: 'zip|Price'}]": "One Two Get",
        "[html2text, {grepi: Get}]": "One Two Price 12",
        "[html2text: pyhtml2text, {grepi: 'x.zip'}]": "One Two Price 12",
    }
    jobs = (f"url: {web.url(f'/{number}')}\nfilter: {chain}" for number, chain in enumerate(chains))
    web["/4"] = '<p>One</p>\n<a href="x.zip">Get</a>\n<p>Two</p>'
    archive.write('[defaults]\ndelay = "0s"\n')
    archive.watcher("import", write(tmp_path / "urls.yaml", "\n---\n".join(jobs)))
    assert set(archive.run().values()) == {"new"}, archive.last.out
    assert [words(archive.content(table["id"])) for table in tables(saved(archive))] == list(chains.values())
