"""Files that the other tools wrote: imported, run, and compared with what those tools kept of the same pages."""

import shutil
import zipfile

import pytest

from tests.importing.helpers import BASE, FIXTURES, by_title, omitted, plan_of, saved, words
from tests.support.web import Reply

BACKUP = FIXTURES / "changedetection-backup.zip"
ALL = [FIXTURES / "urlwatch/urls.yaml", FIXTURES / "webchanges/jobs.yaml", BACKUP]
OFFERS = "Copper kettle 49 euros Tin kettle 12 euros"
KEPT = {
    "urlwatch": {
        "Offers": OFFERS,
        "Chained": OFFERS,
        "Links": "files kettle 2 1 zip files kettle 2 0 zip",
        "Newest": "Firmware 2 1",
        "Exact class": "Copper kettle 49 euros Delivery 5 euros",
        "Firmware": "Firmware 2 1",
        "Footer": "Beta 3 unstable Run by the kettle guild",
        "Counter": f"{OFFERS} Sponsored by Teaworld Visitors",
        "Feed": "Whistles are back Lids recalled",
        "Members": "name kettle releases size 900 tag v2 1 size 800 tag v2 0 stock 17",
        "Greeting": "hello there",
    },
    "webchanges": {
        "Offers": OFFERS,
        "Unstable": "Beta 3 unstable",
        "Second": "Firmware 2 0",
        "Tags": "v2 1 v2 0",
        "Prices": OFFERS,
        "Greeting": "hello there",
    },
    BACKUP.name: {
        "Offers": "Copper kettle 49 euros",
        "Releases": "Firmware 2 0 Firmware 2 1 Kettles",
        "Stock": "17",
        "Prices": "Copper kettle 49 euros Delivery 5 euros",
    },
}
SECRETS = {
    "WATCH_127_0_0_1_API_KEY": "SECRET-query",
    "WATCH_127_0_0_1_AUTHORIZATION": "Bearer SECRET-header",
    "WATCH_127_0_0_1_COOKIE": "session=SECRET-cookie",
    "WATCH_127_0_0_1_X_API_KEY": "SECRET-header",
}


def serve(request):
    name = request.path[1:].partition("?")[0]
    kind = {"html": "text/html", "json": "application/json", "xml": "application/atom+xml"}[name.rpartition(".")[2]]
    return Reply((FIXTURES / "pages" / name).read_bytes(), content_type=kind)


@pytest.mark.parametrize("name", KEPT)
def test_imported_watches_keep_the_text_that_the_old_filters_kept(archive, web, name):
    web["*"] = serve
    archive.write('[defaults]\ndelay = "0s"\n')
    archive.watcher("import", FIXTURES / name)
    archive.write(saved(archive).replace(BASE, web.base).replace("paused = true\n", ""))
    outcomes = archive.run("--no-notify", env=SECRETS)
    assert set(outcomes.values()) == {"new"}, archive.last.out
    assert {title: words(archive.content(w["id"])) for title, w in by_title(saved(archive)).items()} == KEPT[name]
    if name == "urlwatch":
        [request] = web.requests_for("/api.json?page=1&api_key=SECRET-query")
        assert request.headers["Cookie"] == "session=SECRET-cookie"
        assert request.headers["Authorization"] == "Bearer SECRET-header"


@pytest.mark.parametrize("path", ALL, ids=lambda path: path.name)
def test_no_credential_is_written_or_printed_and_a_second_import_adds_nothing(archive, path):
    shown = [archive.watcher("import", path, "--dry-run", "--json"), archive.watcher("import", path)]
    first = saved(archive)
    assert "SECRET" not in first + "".join(done.out + done.err for done in shown)
    again = archive.watcher("import", path, "--json").json
    assert (again["added"], saved(archive)) == ([], first)
    assert again["already_watched"] == [watch["id"] for watch in shown[0].json["added"]]
    archive.watcher("validate")


def test_urlwatch_settings_and_recipients():
    plan = plan_of(FIXTURES / "urlwatch")
    watches = by_title(plan.text)
    assert sorted(watches["Offers"]["tags"]) == ["Daily deals", "shop"]
    assert watches["Offers"]["notify"] == ["ana@example.org", "bo@example.org", "telegram"]
    assert (watches["Offers"]["timeout"], watches["Members"]["timeout"]) == ("20s", "10s")
    assert [title for title, watch in watches.items() if watch.get("paused")] == ["Greeting"]
    assert '[people.telegram]\nchannels = ["${WATCH_CHANNEL_TELEGRAM}"]' in plan.text
    assert omitted(plan) == {"report.email", "treat_new_as_changed", "max_tries"}


def test_webchanges_settings_and_recipients():
    plan = plan_of(FIXTURES / "webchanges")
    watches = by_title(plan.text)
    assert watches["Offers"]["note"] == "For the kitchen"
    assert watches["Tags"]["url"] == f"{BASE}/api.json?page=2"
    assert watches["Tags"]["headers"] == {"Accept-Language": "fr"}
    assert watches["Tags"]["notify"] == ["ana@example.org"]
    assert omitted(plan) == {"report.email", "additions_only"}


def test_changedetection_settings_and_recipients():
    plan = plan_of(BACKUP)
    watches = by_title(plan.text)
    assert (watches["Offers"]["every"], watches["Stock"]["every"]) == ("1d 6h", "3h")
    assert watches["Offers"]["tags"] == ["Shop", "R-D"]
    assert [watches[title].get("notify") for title in ("Offers", "Stock", "Releases")] == [["json"], ["mailtos"], None]
    assert watches["Releases"]["alert_on"] == ["(?i)Firmware 3"]
    assert omitted(plan) == {"check_unique_lines", "trigger_text", "tag 'R&D'"}


def test_a_backup_gives_the_same_unpacked_or_zipped_again(tmp_path):
    folder = tmp_path / "outer" / "backup"
    with zipfile.ZipFile(BACKUP) as backup:
        backup.extractall(folder)
    shutil.make_archive(tmp_path / "again", "zip", folder.parent)
    for path in (folder, folder / "changedetection.json", tmp_path / "again.zip"):
        assert plan_of(path).text == plan_of(BACKUP).text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_job_files_saved_on_other_systems(tmp_path, encoding, newline):
    for path in (FIXTURES / "urlwatch").iterdir():
        (tmp_path / path.name).write_text(path.read_text(), encoding, newline=newline)
    assert plan_of(tmp_path).text == plan_of(FIXTURES / "urlwatch").text
