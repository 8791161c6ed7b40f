import base64
import json
import subprocess

import pytest

from tests.importing.helpers import plan_of, saved, tables, write
from tests.support.web import page
from watcher.config.importers.credentials import without_credentials

URL = "https://example.org/a"


def import_jobs(tmp_path, *jobs, existing=""):
    return plan_of(write(tmp_path / "urls.yaml", "\n---\n".join(map(json.dumps, jobs))), existing)


@pytest.mark.parametrize(
    "job",
    [
        {"url": "https://ana:hush@example.org/"},
        {"url": f"{URL}?a=1&accessToken=hush#x", "name": f"{URL}?accessToken=hush"},
        {"url": f"{URL}?next=/feed?key=hush"},
        {"url": f"{URL};jsessionid=hush"},
        {"url": f"{URL}/ghp_{'hush' * 9}/feed"},
        {"url": URL, "params": {"user[password]": "hush"}},
        {"url": URL, "data": {"login": "ana", "pwd": "hush & hush"}},
        {"url": URL, "data": {"auth": {"client_secret": 'a"hush'}}, "data_as_json": True},
        {"url": URL, "data": '{"query": "{ me(token: \\"hush\\") }"}'},
        {"url": URL, "data": "<login><Password>hush</Password></login>"},
        {"url": URL, "headers": {"X-Shop-Access": "hush", "Referer": f"{URL}?sid=hush"}},
        {"url": URL, "proxy": "http://ana:hush@proxy:3128"},
        {"url": URL, "use_browser": True, "http_credentials": "ana:hush"},
    ],
)
def test_credentials_become_variables(tmp_path, job):
    plan = import_jobs(tmp_path, job)
    assert plan.variables
    assert all(f"${{{variable.name}}}" in plan.text for variable in plan.variables)
    assert "hush" not in (plan.text + repr(plan)).lower()
    assert not import_jobs(tmp_path, job, existing=plan.text).added


def test_ordinary_parameters_stay(tmp_path):
    url = f"{URL}?author=a@b.org&keyword=b&design=c&passage=d&monkey=e&token="
    assert tables(import_jobs(tmp_path, {"url": url}).text)[0]["url"] == url


@pytest.mark.parametrize(
    "arguments",
    [
        "-su ana:hush x",
        "-u 'ana:hush hush' x",
        "-H 'Authorization: Bearer hush' -H \"X-Api-Key: hush\" -H 'Accept: text/html'",
        "--password hush --token=hush --key-file a.pem",
        "'https://example.org/?a=1&token=hush&b=2' \"https://ana:hush@example.org/\"",
        "https://example.org/\\?token\\=hush\\&b=2",
        """-d '{"password": "hush"}' -d "{\\"token\\": \\"hush\\"}" -b a=hush""",
        "--password '$hush' --token $tok -u \"$name:$pw\"",
    ],
)
def test_a_command_does_the_same_with_its_variables_set(arguments):
    values = {}

    def replace(label, value, key):
        values[name := f"WATCH_{len(values)}"] = value
        return f"${{{name}}}"

    def output(command):
        script = f'tok=t; curl() {{ printf "%s\\n" "$@"; }}; {command}'
        return subprocess.run(["/bin/sh", "-c", script], env=values, capture_output=True, check=True).stdout

    hidden = without_credentials({"command": f"curl {arguments}"}, replace)["command"]
    assert "hush" not in hidden
    assert output(hidden) == output(f"curl {arguments}")


def test_each_value_has_one_variable_and_none_is_taken_over(tmp_path):
    existing = '[[watch]]\nurl = "https://example.net/?k=${WATCH_EXAMPLE_ORG_KEY}"\n'
    jobs = [{"url": url} for url in (f"{URL}?key=one", f"{URL}b?key=one", f"{URL}?key=two")]
    plan = import_jobs(tmp_path, *jobs, existing=existing)
    assert [table["url"].partition("ORG_")[2] for table in tables(plan.text)] == ["KEY}", "KEY_2}", "KEY_2}", "KEY_3}"]
    assert not import_jobs(tmp_path, *jobs, existing=plan.text).added


def test_a_file_cannot_send_our_variables_to_a_site_unreviewed(tmp_path):
    [table] = tables(plan_of(write(tmp_path / "list", URL + "?x=${WATCH_ANA}")).text)
    assert table["paused"]


def test_a_login_and_a_form_reach_the_site(archive, web, tmp_path):
    web["/"] = page("Welcome to the members' room.")
    job = {"url": web.url("/").replace("://", "://ana:hush@"), "data": {"user": "ana", "password": "hush-too"}}
    archive.watcher("import", write(tmp_path / "urls.yaml", json.dumps(job)))
    assert "hush" not in saved(archive)
    outcomes = archive.run(env={"WATCH_127_0_0_1_LOGIN": "ana:hush", "WATCH_127_0_0_1_PASSWORD": "hush-too"})
    assert list(outcomes.values()) == ["new"], archive.last.out
    assert (web.requests[0].method, web.requests[0].body) == ("POST", b"user=ana&password=hush-too")
    assert web.requests[0].headers["Authorization"] == "Basic " + base64.b64encode(b"ana:hush").decode()
