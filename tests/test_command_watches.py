"""A command's output as a document."""

import os
import sys
import time

from tests.support.processes import alive, wait_until, wait_until_gone
from tests.support.programs import program
from tests.support.web import Reply, page
from watcher.config.model import Watch
from watcher.fetch.sources import Fetcher

TEXT = "Some text that stays as it is."
# An ordinary child, and one that leaves the session as a daemon does.
CHILDREN = "sleep 600 & echo $! >> pids"
if sys.platform == "linux":
    CHILDREN += "; setsid sh -c 'sleep 600 & echo $! >> pids'"


def configure(archive, **commands):
    archive.configure(*({"id": name, "command": command} for name, command in commands.items()))


def script(archive, name, text):
    (archive.root / name).write_text(text)
    (archive.root / name).chmod(0o755)


def children(archive):
    path = archive.root / "pids"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def test_output_goes_through_the_reading_rules(archive):
    report = archive.root / "report.html"
    report.write_text(page(TEXT, "<p id=price>The tea costs 3 euros.</p>"))
    archive.configure(
        {"id": "html", "command": "cat report.html", "select": "#price"},
        {"id": "json", "command": """echo '{"tea": 3, "at": 9}'""", "select": "$.tea"},
        {"id": "text", "command": "printf 'one\\ntwo\\n' | sort -r; cat; echo aside >&2"},
    )
    assert set(archive.run().values()) == {"new"}
    assert archive.content("html").strip() == "The tea costs 3 euros."
    assert "3" in archive.content("json") and "9" not in archive.content("json")
    assert archive.content("text").split() == ["two", "one"]
    report.write_text(page(TEXT, "<p id=price>The tea costs 4 euros.</p>"))
    assert archive.run() == {"html": "changed", "json": "unchanged", "text": "unchanged"}


def test_a_script_may_write_to_the_file_named_by_its_argument(archive):
    script(archive, "get", '#!/bin/sh\necho progress; echo "From a file." > "$1"\n')
    script(archive, "columns", "#!/bin/sh\necho first second | awk '{print $1}'\n")
    script(archive, "counts", '#!/bin/sh\necho "$# arguments"\n')
    configure(
        archive, bare="./get", shell="sh get", passed='./get "$1"', inline='echo "From a file." > "$1"',
        columns="./columns", counts="./counts", words="echo just these",
    )  # fmt: skip
    archive.run()
    assert {name: archive.content(name).strip() for name in archive.last.outcomes} == {
        **dict.fromkeys(["bare", "shell", "passed", "inline"], "From a file."),
        "columns": "first",
        "counts": "0 arguments",
        "words": "just these",
    }


def test_an_edbrowse_script_fills_in_a_form(archive, web, tmp_path):
    stock = {"tea": "In stock."}
    web["/"] = page("<form action=/find><input name=q> <input type=submit value=Find></form>")
    web["/find?q=tea"] = lambda _: page(stock["tea"])
    (tmp_path / ".ebrc").write_text("cachesize = 0\n")
    session = f"b {web.url('/')}\n/Find/\ni1=tea\ni2*\nw $1\nqt"
    script(archive, "get", f"#!/bin/sh\nHOME={tmp_path} {program('edbrowse')} <<END\njs-\n{session}\nEND\n")
    configure(archive, shop="./get")
    assert archive.run() == {"shop": "new"}
    assert archive.content("shop").strip() == "In stock."
    stock["tea"] = "Sold out."
    assert archive.run() == {"shop": "changed"}
    assert archive.content("shop").strip() == "Sold out."


def test_a_failure_shows_the_end_of_standard_error_and_keeps_the_snapshot(archive):
    configure(archive, a="echo Some text.; test ! -e broken || { seq 50000 >&2; echo no such printer >&2; exit 3; }")
    archive.run()
    (archive.root / "broken").touch()
    assert archive.run() == {"a": "failed"}
    cause = archive.cause("a")
    assert "status 3" in cause and cause.endswith("50000 no such printer") and len(cause) < 400
    assert archive.content("a").strip() == "Some text."


def test_floods_and_silence_fail_alone(archive):
    configure(archive, out="yes", file='yes > "$1"', silent="true", killed="kill -9 $$", fine="echo Some text.")
    assert archive.run() == dict.fromkeys(["out", "file", "silent", "killed"], "failed") | {"fine": "new"}
    assert "larger than 50 MB" in archive.cause("out") and "larger than 50 MB" in archive.cause("file")


def test_stalls_end_at_their_deadline_with_their_children(archive, make_web):
    def drip():
        while True:
            yield b"x"
            time.sleep(1)

    archive.configure(
        {"id": "sleeps", "command": f"{CHILDREN}; echo waiting >&2; trap '' TERM; sleep 600", "timeout": "3s"},
        {"id": "leaves", "command": f"{CHILDREN}; echo Some text."},
        make_web("127.0.0.2").watch("drip", lambda _: Reply(drip()), timeout="2s"),
        make_web("127.0.0.3").watch("fine", page(TEXT)),
    )
    assert archive.run() == {"sleeps": "failed", "leaves": "new", "drip": "failed", "fine": "new"}
    assert archive.cause("sleeps") == "the command did not end within 3 s: waiting"
    assert children(archive) and not alive(children(archive))


def test_no_child_outlives_a_killed_watcher(archive):
    configure(archive, a=f"{CHILDREN}; echo $$ >> pids; touch ready; sleep 600")
    running = archive.start("run")
    wait_until((archive.root / "ready").exists)
    os.killpg(running.process.pid, 9)
    running.wait()
    wait_until_gone(children(archive))


def test_secrets_stay_out_of_what_a_command_prints(archive):
    configure(
        archive,
        prints='echo "Token $WATCH_TOKEN, key ${WATCHER_KEY:-unseen}, login ${GITHUB_TOKEN:-unseen}."',
        fails='echo "bad token $WATCH_TOKEN" >&2; false',
        lacks="echo ${WATCH_ABSENT} text",
    )
    archive.run(env={"WATCH_TOKEN": "swordfish", "WATCHER_KEY": "k" * 44, "GITHUB_TOKEN": "ghs_1"})
    assert archive.content("prints").replace("\\", "").strip() == "Token ${WATCH_TOKEN}, key unseen, login unseen."
    assert "WATCH_ABSENT is not set" in archive.cause("lacks")
    assert "swordfish" not in archive.last.out + archive.git("log", "--all", "--patch")


def test_an_untrusted_file_runs_no_command(tmp_path):
    assert Fetcher(tmp_path, untrusted=True).page(Watch(id="a", command="touch ran")).kind == "refused"
    assert not (tmp_path / "ran").exists()
