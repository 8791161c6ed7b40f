"""Mail: transports, recipients and cursors."""

import pytest
from aiosmtpd.smtp import AuthResult

from tests.support.archive import parse_mail, text_part
from tests.support.web import Reply, page


def colour(name):
    return page("Some text that stays as it is.", f"The door is {name}.")


def check_login(server, session, envelope, mechanism, login):
    return AuthResult(success=(login.login, login.password) == (b"me", b"p@ss"), handled=False)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_tls_and_login(archive, web, make_smtp, tls, scheme):
    security = {"tls_context": tls.context, "require_starttls": True}
    if scheme == "smtps":
        security = {"ssl_context": tls.context, "auth_require_tls": False}
    server = make_smtp(authenticator=check_login, auth_required=True, **security)
    archive.env = {"WATCHER_SMTP_URL": f"{scheme}://127.0.0.1:{server.port}", "WATCHER_SMTP_USER": "me"}
    archive.configure(web.watch("a", colour("red"), notify="ana@example.org"))
    assert "certificate" in archive.watcher("run", env={"WATCHER_SMTP_PASSWORD": "p@ss"}, status=1).err
    refused = archive.watcher("notify", env=tls.env | {"WATCHER_SMTP_PASSWORD": "guess"}, status=1)
    assert "535" in refused.err and "guess" not in refused.err
    archive.watcher("notify", env=tls.env | {"WATCHER_SMTP_PASSWORD": "p@ss"})
    assert len(server.take()) == 1


def test_a_server_with_a_name_must_offer_tls(archive, web, smtp):
    archive.hosts = {"mail.example": "127.0.0.1"}
    archive.configure(web.watch("a", colour("red"), notify="ana@example.org"))
    done = archive.watcher("run", env={"WATCHER_SMTP_URL": f"smtp://mail.example:{smtp.port}"}, status=1)
    assert "STARTTLS" in done.err and smtp.take() == []


def test_sendmail(archive, web, tmp_path):
    program = tmp_path / "sendmail"
    program.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/arguments\ncat > {tmp_path}/message\n')
    program.chmod(0o755)
    archive.configure(web.watch("a", colour("red"), notify="ana@example.org"))
    archive.run(env={"WATCHER_SENDMAIL": program})
    assert (tmp_path / "arguments").read_text().endswith(" ana@example.org\n")
    assert parse_mail((tmp_path / "message").read_bytes())["To"] == "ana@example.org"


def test_each_recipient_gets_one_mail_about_their_watches(archive, web, smtp):
    top = """
        maintainers = "max@example.org"
        [people.ana]
        email = "${WATCH_ANA}"
        [tags.doors]
        notify = "bo@example.org"
    """
    archive.env["WATCH_ANA"] = "ana@example.org"
    watches = {"a": {"notify": "ana", "tags": "doors"}, "b": {"notify": "Ana@example.org"}, "c": {}}
    archive.configure(*(web.watch(name, colour("red"), **keys) for name, keys in watches.items()), top=top)
    archive.run()
    smtp.take()
    for name, paint in zip("abc", ("blue", "green", "pink"), strict=True):
        web[f"/{name}"] = colour(paint)
    archive.run()
    heard = [
        (mail.envelope.rcpt_tos, [c for c in ("blue", "green", "pink") if c in text_part(mail)]) for mail in smtp.take()
    ]
    assert sorted(heard) == [
        (["ana@example.org"], ["blue", "green"]),
        (["bo@example.org"], ["blue"]),
        (["max@example.org"], ["pink"]),
    ]


def test_a_failed_send_is_made_good_once_and_the_outbox_settles_nothing(archive, web, smtp):
    archive.configure(web.watch("a", colour("red"), notify="ana@example.org"))
    archive.run()
    smtp.take()
    smtp.stop()
    web["/a"] = colour("blue")
    assert archive.run(status=1) == {"a": "changed"}
    web["/a"] = colour("green")
    assert "outbox" in archive.watcher("run", env={"WATCHER_SMTP_URL": ""}).out
    smtp.start()
    archive.run()
    [mail] = smtp.take()
    assert "blue" in text_part(mail) and "green" in text_part(mail)
    archive.run()
    assert smtp.take() == []


def test_one_refused_recipient_blocks_nobody(archive, web, smtp):
    archive.configure(web.watch("a", colour("red"), notify=["ana@example.org", "${WATCH_UNSET}", "bo@example.org"]))
    smtp.refused["ana@example.org"] = "452 Mailbox full"
    done = archive.watcher("run", status=1)
    assert "Mailbox full" in done.err and "WATCH_UNSET" in done.err and "ana@example.org" not in done.err
    assert [mail["To"] for mail in smtp.take()] == ["bo@example.org"]
    smtp.refused.clear()
    archive.run(env={"WATCH_UNSET": "cy@example.org"})
    assert sorted(mail["To"] for mail in smtp.take()) == ["ana@example.org", "cy@example.org"]


def test_a_new_recipient_gets_no_backlog(archive, web):
    archive.configure(web.watch("a", colour("red")))
    archive.run()
    archive.configure(web.watch("a", colour("red"), notify="ana@example.org"))
    archive.run()
    assert archive.take_outbox() == []


def test_a_lasting_failure_and_its_end_are_each_told_once(archive, web):
    archive.configure(web.watch("a", colour("red"), notify="ana@example.org"), top='maintainers = "max@example.org"')
    archive.run()
    archive.take_outbox()
    told = []
    for reply in [Reply("", 403)] * 5 + [colour("red")] * 2:
        web["/a"] = reply
        archive.run()
        told.append([(mail["To"], mail["Subject"].partition(":")[0]) for mail in archive.take_outbox()])
    assert told == [[], [], [("max@example.org", "Failing")], [], [], [("max@example.org", "Recovered")], []]


def test_an_outage_that_is_over_before_anyone_could_be_told_is_one_notice(archive, web, smtp):
    archive.configure(*(web.watch(name, colour("red")) for name in "abc"), top='maintainers = "max@example.org"')
    archive.run()
    smtp.take()
    smtp.stop()
    routes, web.routes = web.routes, {"*": Reply("", 403)}
    for _ in range(3):
        archive.run(status=None)
    smtp.start()
    web.routes = routes
    archive.run()
    [mail] = smtp.take()
    assert mail["Subject"] == "Recovered: 3 watches" and "Failing" not in text_part(mail)


def test_a_server_that_drops_in_mid_message_loses_nothing(archive, web, smtp):
    everyone = [f"p{number}@example.org" for number in range(4)]
    archive.configure(web.watch("a", colour("red"), notify=everyone))
    seen = []

    def hangs_up(mail):
        """On p1's message once, and on p2's every time."""
        seen.append(mail)
        return mail["To"] == everyone[2] or len(seen) == 2

    smtp.hangs_up = hangs_up
    archive.run(status=1)
    assert [mail["To"] for mail in smtp.take()] == [*everyone[:2], everyone[3]]
    smtp.hangs_up = lambda mail: False
    archive.run(at="2040-01-01T00:00:00Z")
    [again] = smtp.take()
    assert {mail["Message-ID"] for mail in seen if mail["To"] == everyone[2]} == {again["Message-ID"]}


def test_a_kill_during_delivery_repeats_nobody_who_was_served(archive, web, smtp):
    everyone = [f"p{number:02}@example.org" for number in range(20)]
    archive.configure(web.watch("a", colour("red"), notify=everyone))
    archive.run("--no-notify")
    running = []

    def kill(mail):
        if mail["To"] == everyone[12]:
            running[0].process.kill()
            return True
        return False

    smtp.hangs_up = kill
    running.append(archive.start("notify"))
    assert running[0].wait().status == -9
    smtp.hangs_up = lambda mail: False
    archive.run()
    assert [mail["To"] for mail in smtp.take()] == everyone


def pause_after_every_message():
    from watcher.notify import deliver

    deliver.ROUND_SECONDS = 0


def test_a_long_delivery_pushes_its_progress(archive, web, smtp, tmp_path):
    everyone = [f"p{number}@example.org" for number in range(4)]
    archive.configure(web.watch("a", colour("red"), notify=everyone))
    archive.publish_to(tmp_path / "remote.git")
    smtp.refused[everyone[0]] = "452 Later"
    smtp.hangs_up = lambda mail: mail["To"] == everyone[3] and not running.process.kill()
    running = archive.start("run", "--push", patch=pause_after_every_message)
    assert running.wait().status == -9 and [mail["To"] for mail in smtp.take()] == everyone[1:3]
    smtp.hangs_up, smtp.refused = lambda mail: False, {}
    archive.clone(tmp_path / "runner").run("--push")
    assert [mail["To"] for mail in smtp.take()] == [everyone[0], everyone[3]]
