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
