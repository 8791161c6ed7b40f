"""Requests, confirmations and leaving, through a real mailbox."""

import random

import pytest

from tests.mail.office import KEY, bounce, composed, letter, listed_in, recipients, reply
from tests.support.archive import git, text_part
from watcher.notify.bounces import dead_addresses
from watcher.notify.letters import Letter

ANA, BO = "ana@example.org", "bo@example.net"


def test_only_its_senders_own_timely_answer_confirms_a_request(office):
    office.open(a={})
    [question] = office.notify(letter(BO, "Subscribe a"))
    altered = letter(BO, "Re: " + question["Subject"].replace("confirm-0", "confirm-1"))
    away = [reply(question, Auto_Submitted="auto-replied"), reply(question, prefix="Out of office: ")]
    assert office.notify(reply(question, "eve@example.net"), altered, *away, reply(question, prefix="Auto: ")) == []
    [late] = office.notify(reply(question), at="2027-03-10T12:00:00Z")
    assert "too late" in late["Subject"] and office.subscribers() == []
    [question] = office.notify(letter(BO, "subscribe A weekly"))
    [welcome] = office.notify(reply(question, BO.upper(), "AW: [EXT] Re: "))
    assert office.subscribers() == [(BO.upper(), "a", "weekly")]
    assert office.notify(composed(BO, welcome["List-Unsubscribe"]), reply(question)) == []
    assert office.subscribers() == []


def test_automatic_and_unrelated_mail_is_left_alone(office):
    office.open(a={})
    mails = [
        letter(BO, "Subscribe a", Auto_Submitted="auto-generated"),
        letter(BO, "Subscribe a", Precedence="bulk"),
        letter(BO, "Subscribe a", Return_Path="<>"),
        letter(BO, "Subscribe a", List_Id="<list.example.net>"),
        letter("noreply@example.net", "Subscribe a"),
        letter("watcher@example.org", "Subscribe a"),
        letter(f"{BO}, {ANA}", "Subscribe a"),
        letter(BO, "Subscribe to our newsletter"),
        letter(BO, "Unsubscribe"),
        letter(BO, "Lunch?", "subscribe a"),
        b"Subject: =?x?b?###?= \xff\r\nFrom: ((((<@>\r\nContent-Type: multipart/report\r\n\r\n\xff",
    ]
    assert office.notify(*mails) == []
    assert office.dovecot.flags(office.user) == [set()] * len(mails)


def test_a_private_watch_is_answered_as_one_that_does_not_exist(office):
    office.open('withhold = ["held"]', secret={"private": True}, held={})
    answers = office.notify(*(letter(f"{name}@example.net", f"Subscribe {name}") for name in ("secret", "held", "no")))
    assert len(answers) == 3 and len({(mail["Subject"], text_part(mail)) for mail in answers}) == 1


def test_a_watch_that_turns_private_loses_its_subscribers(office):
    office.open(a={})
    office.archive.watcher("subscribers", "add", BO, "a")
    office.configure(a={"private": True, "notify": ANA})
    office.paint(a="blue")
    assert recipients(office.run()) == [ANA]


def test_requests_are_rate_limited_and_leavers_are_not_held_up(office):
    [first] = office.open(a={"notify": ANA})
    flood = [letter(f"b.o+{number}@example.net", "Subscribe a") for number in range(9)] + [letter(BO, "Subscribe a")]
    crowd = [letter(f"p{number}@example.net", "Subscribe a") for number in range(55) for _ in range(1 + (number < 3))]
    office.paint(a="blue")
    sent = recipients(office.run(*flood, *crowd, composed(ANA, first["List-Unsubscribe"])))
    assert len(sent) == 50 and sum(address.startswith("b") for address in sent) == 5 and ANA not in sent
    sent += recipients(office.notify(at="2027-03-02T13:00:00Z"))
    assert len(sent) == len(set(sent)) == 60


def test_a_request_outlasts_a_mail_server_that_is_down(office):
    office.open(a={})
    office.smtp.stop()
    office.notify(letter(BO, "Subscribe a"), letter("gone@example.net", "Subscribe a"), status=1)
    office.smtp.start()
    office.smtp.refused["gone@example.net"] = "550 5.1.1 No such user"
    assert recipients(office.notify()) == [BO] and office.notify() == []


def test_people_named_in_the_file_can_leave_and_come_back(office):
    [first] = office.open(a={"notify": ANA}, b={"notify": ANA})
    token, [(code, title, _), _], more = listed_in(first)
    assert (title, more) == ("Door a", 0)
    office.paint(a="blue", b="green")
    forged = letter(ANA, f"Unsubscribe leave-{'0' * 24}")
    how, mail = office.run(letter(BO, f"Unsubscribe {token}", f"stop-{code}", Auto_Submitted="auto-replied"), forged)
    assert how["Subject"] == "How to unsubscribe" and "green" in text_part(mail) and "blue" not in text_part(mail)
    office.paint(b="pink")
    assert office.run(composed(ANA, mail["List-Unsubscribe"])) == []
    assert office.subscribers() == [(ANA, "(all)", "left")]
    office.archive.watcher("subscribers", "resume", ANA)
    office.paint(a="grey")
    [mail] = office.run()
    assert "grey" in text_part(mail) and "pink" not in text_part(mail)


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({"WATCHER_IMAP_PASSWORD": "guess"}, "WATCHER_IMAP_PASSWORD"),
        ({"WATCHER_IMAP_URL": "mail.example.org"}, "imaps://host"),
        ({"SSL_CERT_FILE": ""}, "certificate"),
        ({"WATCHER_KEY": KEY + "!"}, "WATCHER_KEY is not the key"),
        ({"WATCHER_KEY": ""}, "WATCHER_KEY is not set"),
    ],
)
def test_a_request_to_leave_that_cannot_be_read_holds_the_mail_and_nothing_else(office, fault, named):
    mails = office.open(a={"notify": [ANA, BO]})
    stored = office.archive.git("rev-parse", "watcher-subscribers")
    office.paint(a="blue")
    assert office.run(composed(ANA, mails[0]["List-Unsubscribe"]), env=fault, status=1) == []
    assert named in office.last.err and "guess" not in office.last.err and "blue" in office.archive.content("a")
    assert office.archive.git("rev-parse", "watcher-subscribers") == stored
    [mail] = office.notify(env={"WATCHER_IMAP_URL": f"imaps://127.0.0.1:{office.dovecot.tls_port}/INBOX"})
    assert mail["To"] == BO and "blue" in text_part(mail)


@pytest.mark.parametrize("fault", [{"WATCHER_IMAP_PASSWORD": "guess"}, {"WATCHER_IMAP_URL": "x"}, {"WATCHER_KEY": ""}])
def test_a_mailbox_that_has_never_been_read_holds_no_mail(office, fault):
    office.configure(a={"notify": ANA})
    office.run(env=fault, status=1)
    office.paint(a="blue")
    [mail] = office.run(env=fault, status=1)
    assert "blue" in text_part(mail) and "leave-" not in mail.as_string() and next(iter(fault)) in office.last.err
    assert office.run() == []


@pytest.mark.parametrize("key", ["", KEY + "!"])
def test_without_the_key_mail_goes_to_those_who_are_known_not_to_have_left(office, key):
    cy, di = "cy@example.org", "di@example.org"
    office.open(a={"notify": [ANA, BO]}, b={"notify": BO})
    office.archive.watcher("subscribers", "remove", BO, "a")
    office.archive.watcher("subscribers", "add", cy, "a")
    office.run()
    office.paint(a="blue", b="pink")
    [mail] = office.run(letter(di, "Subscribe a"), env={"WATCHER_KEY": key}, status=1)
    assert mail["To"] == ANA and "leave-" not in mail.as_string() and "WATCHER_KEY is not" in office.last.err
    later = {mail["To"]: text_part(mail) for mail in office.run()}
    assert later.keys() == {BO, cy, di} and "blue" in later[cy] and "pink" in later[BO] and "blue" not in later[BO]

    office.archive.watcher("subscribers", "remove", ANA)
    office.paint(a="green")
    assert office.run(env={"WATCHER_KEY": key}, status=1) == []


def test_losing_the_run_state_replays_nothing(office):
    [first] = office.open(a={"notify": ANA})
    [question] = office.notify(composed(ANA, first["List-Unsubscribe"]), letter(ANA, "Subscribe a daily"))
    office.notify(reply(question))
    before = office.subscribers()
    office.archive.git("branch", "-D", "watcher-state")
    assert office.run() == [] and office.subscribers() == before and (ANA, "a", "daily") in before


def test_a_runner_that_dies_before_its_push_loses_no_leaver(office, tmp_path):
    office.configure(a={"notify": ANA})
    office.archive.publish_to(tmp_path / "remote.git")
    [first] = office.run(arguments=("run", "--push"))
    office.run(composed(ANA, first["List-Unsubscribe"]), arguments=("run", "--local"))
    office.paint(a="blue")
    for name in ("second", "third"):
        office.archive = office.archive.clone(tmp_path / name, "--depth=1")
        assert office.run(arguments=("run", "--push")) == []
    assert git(tmp_path / "remote.git", "rev-list", "--count", "watcher-subscribers") == "2"


def test_only_a_true_report_of_a_dead_address_suspends_it(office):
    to_ana, to_bo, _ = office.open('maintainers = "max@example.org"', a={"notify": [ANA, BO]}, b={})
    unsigned = letter(ANA, "Hello")
    harmless = [
        bounce(to_ana, "5.2.2", "552 Mailbox full"),
        bounce(to_ana, "4.4.1", "Connection timed out", "delayed"),
        bounce(to_ana, "5.7.1", "550 5.7.1 Refused by policy"),
        bounce(to_ana, "5.1.1", recipient=BO),
        bounce(unsigned, "5.1.1", recipient=ANA),
        reply(to_ana, Auto_Submitted="auto-replied", Return_Path="<>"),
    ]
    assert office.notify(*harmless) == [] and office.subscribers() == []
    [notice] = office.notify(bounce(to_bo, "5.1.1"), bounce(to_bo, "5.1.1"))
    assert notice["To"] == "max@example.org" and BO in text_part(notice)
    office.paint(a="blue")
    assert recipients(office.run(bounce(to_bo, "5.1.1"))) == [ANA]


def test_an_address_that_the_server_calls_dead_is_suspended_at_once(office):
    office.open('maintainers = "max@example.org"', a={"notify": [ANA, BO]})
    office.smtp.refused[ANA] = f"550 5.1.1 <{ANA.upper()}>: Recipient address rejected: User unknown"
    office.paint(a="blue")
    assert recipients(office.run(status=1)) == [BO, "max@example.org"]
    assert "suspended" in office.last.err and ANA not in office.last.err.lower()
    assert office.run() == []


@pytest.mark.parametrize(
    ("status", "diagnostic", "is_dead"),
    [
        ("5.1.1", "550-5.1.1 The email account that you tried to reach does not exist.", True),
        ("5.1.10", "556 5.1.10 Null MX", True),
        ("5.0.0", "550 5.1.1 unknown", True),
        ("5.0.0", "550 No such user here [10.5.2.2]", True),
        ("5.2.1", "550 5.2.1 The account is disabled", True),
        ("5.2.1", "550 5.2.1 The user is receiving mail at a rate that prevents more", False),
        ("5.0.0", "550 Rejected", False),
        ("5.1.0", "550 Sender address rejected: User unknown", False),
        ("5.7.1", "550 5.7.1 No such user", False),
        ("4.1.1", "450 4.1.1 User unknown", False),
        ("4.2.2", "", False),
    ],
)
def test_which_reports_mean_a_dead_address(status, diagnostic, is_dead):
    report = Letter(bounce(letter(BO, "No such user"), status, diagnostic, recipient=ANA)).message
    assert (ANA in dict(dead_addresses(report))) == is_dead


@pytest.mark.parametrize(
    ("said", "is_dead"), [("Sorry, no mailbox here by that name. (#5.1.1)", True), ("Over quota.", False)]
)
def test_a_report_in_prose(said, is_dead):
    text = (
        "Hi. This is the qmail-send program at example.net.\nI'm afraid I wasn't able to deliver your message.\n\n"
        f"<{ANA}>:\n{said}\n\n--- Below this line is a copy of the message.\n\nSubject: User unknown 5.1.1\n"
    )
    report = Letter(bytes(letter("MAILER-DAEMON@example.net", "failure notice", text))).message
    assert (ANA in dict(dead_addresses(report))) == is_dead


def test_damaged_mail_is_read_without_an_error():
    chance = random.Random(6)
    samples = [bounce(letter(BO, "Hello"), "5.1.1"), bytes(letter(f"Bö <{BO}>", "Subscribe ä", "Name: Bö"))]
    samples.append(samples[0].replace(b"message/delivery-status", b"text/plain"))
    pieces = [b"\xff", b"\0", b"\n", b"(", b'"', b"<", b":", b";", b"=?utf-8?q?=0A?=", b"=?idna?b?", b"*0*=", b"@", b""]
    for _ in range(1500):
        data = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 12)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 6)] = chance.choice(pieces)
        mail = Letter(bytes(data))
        said = [mail.subject, mail.sender, mail.given_name, mail.message_id]
        said += [reason for _, reason in dead_addresses(mail.message)]
        assert "\n" not in "".join(said).encode().decode() and mail.is_automatic in (True, False)


def test_leaving_counts_though_the_address_was_unknown_to_the_run_that_read_it(office):
    office.archive.env["WATCH_ANA"] = ANA
    [first] = office.open(a={"notify": "${WATCH_ANA}"})
    office.notify(composed(ANA, first["List-Unsubscribe"]), env={"WATCH_ANA": ""})
    office.paint(a="blue")
    assert office.run() == []


def test_a_kill_after_reading_the_mailbox_loses_no_request(office):
    [first] = office.open(a={"notify": ANA})
    office.dovecot.deliver(office.user, letter(BO, "Subscribe a"), composed(ANA, first["List-Unsubscribe"]))
    office.smtp.hangs_up = lambda mail: not running.process.kill()
    running = office.archive.start("notify")
    assert running.wait().status == -9
    office.smtp.hangs_up = lambda mail: False
    office.paint(a="blue")
    assert recipients(office.run()) == [BO]
