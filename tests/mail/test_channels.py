"""Chat through Apprise, and people's commands."""

import json

from tests.mail.office import KEY, colour
from tests.support import daemons
from tests.support.web import Reply, page
from watcher.notify.chat import _fitted


def test_xmpp(archive, web, tmp_path):
    archive.configure(web.watch("a", colour("red"), notify="ana"), top='people.ana.channels = "${WATCH_CHAT}"')
    with daemons.prosody(tmp_path / "prosody") as server:
        url = f"xmpps://watcher:secret@localhost:{server.port}/ana@localhost?xmpp=127.0.0.1"
        archive.env["WATCH_CHAT"] = f"{url}&verify=no"
        # An unknown certificate, no TLS and a wrong password must each leave the message owed.
        for broken in (url, url.replace("xmpps", "xmpp"), f"{url}&verify=no".replace("secret", "guess")):
            archive.run(env={"WATCH_CHAT": broken}, status=1)
            assert "could not sign in" in archive.last.err and "secret" not in archive.last.err
        archive.run()
        web["/a"] = colour("blue & <i>&lt;green&gt;</i>")
        archive.run()
        first, second = server.take("ana")
    assert "Now watching A page" in first and "[-red-]{+blue & <green>+}" in second.replace("\u200b", "")


def test_each_target_fails_alone_and_is_retried_alone(archive, web, smtp):
    top = """
        [people.ana]
        email = "ana@example.org"
        channels = ["${WATCH_GOOD}", "${WATCH_BAD}"]
        command = "test -e mended && cat >> heard"
    """
    hook = web.base.replace("http", "json")
    archive.env |= {"WATCH_GOOD": f"{hook}/good", "WATCH_BAD": f"{hook}/t0ken"}
    web["/good"] = "ok"
    archive.configure(web.watch("a", colour("red"), notify="ana"), top=top)
    archive.run(status=1)
    errors = archive.last.err
    assert "ana's channel 2" in errors and "404" in errors and "ana's command" in errors and "t0ken" not in errors
    web["/t0ken"] = "ok"
    (archive.root / "mended").touch()
    archive.run()
    archive.run()
    assert [len(smtp.take()), len(web.requests_for("/good")), len(web.requests_for("/t0ken"))] == [1, 1, 2]
    assert (archive.root / "heard").exists()


def test_a_chat_message_fits_and_pings_nobody(archive, web):
    web["/hook"] = "ok"
    top = f'people.ana.channels = "{web.base.replace("http", "json")}/hook"'
    archive.configure(web.watch("a", colour("red"), notify="ana"), top=top)
    archive.run()
    loud = "@everyone @room &lt;!channel&gt; &lt;@U123&gt; [safe](http://example.net/)"
    web["/a"] = page(loud, *(f"Line {number} is new, and long. " * 3 for number in range(200)), title="@here")
    archive.run()
    sent = json.loads(web.requests_for("/hook")[-1].body)
    text = sent["title"] + sent["message"]
    assert "everyone" in text and "more lines" in text and len(text.encode()) <= 3500
    assert not any(ping in text for ping in ("@everyone", "@room", "@here", "<!", "<@", "]("))


def test_entries_are_cut_to_any_room():
    drafts = [["語" * 400] * 9, ["語" * 40] * 9]
    assert all(len(_fitted(drafts, room).encode()) <= room for room in range(30, 1300, 7))
    assert _fitted(drafts, 300).endswith("… and 7 more")


def test_a_command_gets_the_diff_and_the_details_but_no_secret(archive, web):
    title = "It's $(touch owned) ${WATCH_NONE}"
    top = """people.ana.command = 'cat > "$WATCHER_EVENT.diff"; env > "$WATCHER_EVENT.env"'"""
    archive.env["WATCHER_KEY"] = KEY
    archive.configure(web.watch("a", colour("red", title), notify="ana"), top=top)
    for reply in (colour("red", title), colour("blue", title), *[Reply("", 403)] * 3):
        web["/a"] = reply
        archive.run()
    diff, variables = ((archive.root / f"changed.{kind}").read_text() for kind in ("diff", "env"))
    assert diff.startswith("--- a/a/content.md\n") and "\n-The door is red.\n+The door is blue.\n" in diff
    assert {"WATCHER_ID=a", f"WATCHER_TITLE={title}", f"WATCHER_URL={web.url('/a')}"} <= set(variables.splitlines())
    assert KEY not in variables and not (archive.root / "owned").exists()
    assert "403" in (archive.root / "failing.env").read_text()
