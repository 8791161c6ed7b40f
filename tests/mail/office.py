"""An archive with a mail server and a mailbox, and the mail that people send to it."""

import base64
import json
import re
import uuid
import zlib
from email.message import EmailMessage
from urllib.parse import parse_qs, unquote, urlsplit

from tests.support.archive import text_part
from tests.support.daemons import PASSWORD
from tests.support.web import page

KEY = "a key that is long enough"
MAILBOX = "watcher@example.org"
SITE = "https://example.org/watch/"


def colour(name, title="A page"):
    return page("Some text that stays as it is.", f"The door is {name}.", title=title)


def letter(sender, subject, text="", **headers):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, MAILBOX, subject
    message["Message-ID"] = f"<{uuid.uuid4().hex}@example.net>"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(text)
    return message


def reply(mail, sender=None, prefix="Re: ", **headers):
    return letter(sender or mail["To"], prefix + mail["Subject"], text_part(mail), **headers)


def composed(sender, mailto):
    """The mail that a mail program makes of a link."""
    parts = urlsplit(mailto.strip("<>"))
    fields = parse_qs(parts.query.replace("+", "%2B"))
    assert (parts.scheme, unquote(parts.path)) == ("mailto", MAILBOX)
    return letter(sender, fields["subject"][0], fields.get("body", [""])[0])


def bounce(mail, status, diagnostic="", action="failed", recipient=None):
    """A delivery status notification, as RFC 3464 has it."""
    return f"""Return-Path: <>
From: Mail Delivery System <MAILER-DAEMON@example.net>
To: {MAILBOX}
Subject: Undelivered Mail Returned to Sender
Auto-Submitted: auto-replied
Content-Type: multipart/report; report-type=delivery-status; boundary=B

--B

Your message could not be delivered.
--B
Content-Type: message/delivery-status

Reporting-MTA: dns; mx.example.net

Final-Recipient: rfc822; {recipient or mail["To"]}
Action: {action}
Status: {status}
Diagnostic-Code: smtp; {diagnostic}

--B
Content-Type: message/rfc822

{mail.as_string()}
--B--
""".encode()


def unsubscribe_link(mail):
    return re.search(r"\S+unsubscribe\.html#\S+", text_part(mail))[0]


def listed_in(mail):
    """The token, the watches and the count of further watches that a mail's unsubscribe link carries."""
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(unsubscribe_link(mail).partition("#")[2] + "==")))


class Office:
    def __init__(self, archive, web, smtp, dovecot):
        self.archive, self.web, self.smtp, self.dovecot = archive, web, smtp, dovecot
        self.user = uuid.uuid4().hex
        archive.env |= {
            "WATCHER_IMAP_URL": f"imap://127.0.0.1:{dovecot.port}",
            "WATCHER_IMAP_USER": self.user,
            "WATCHER_IMAP_PASSWORD": PASSWORD,
            "WATCHER_KEY": KEY,
            "SSL_CERT_FILE": dovecot.authority,
            "WATCHER_NOW": "2027-03-02T12:00:00Z",
        }

    def open(self, top="", site=SITE, **watches):
        """Configure the watches, by id, and take their first snapshots. Returns that run's mail."""
        self.configure(top, site, **watches)
        return self.run()

    def configure(self, top="", site=SITE, **watches):
        tables = (self.web.watch(name, colour("red", f"Door {name}"), **keys) for name, keys in watches.items())
        self.archive.configure(*tables, top=f'sender = "{MAILBOX}"\nsite_url = "{site}"\n{top}')

    def paint(self, **colours):
        for name, paint in colours.items():
            self.web[f"/{name}"] = colour(paint, f"Door {name}")

    def run(self, *incoming, at=None, arguments=("run",), **options):
        """Put mail in the mailbox, run, and return the mail that went out."""
        if incoming:
            self.dovecot.deliver(self.user, *incoming)
        self.archive.env |= {"WATCHER_NOW": at} if at else {}
        self.last = self.archive.watcher(*arguments, **options)
        return self.smtp.take()

    def notify(self, *incoming, **options):
        return self.run(*incoming, arguments=("notify",), **options)

    def subscribers(self):
        rows = self.archive.watcher("subscribers", "list", "--json").json["subscribers"]
        return [(row["address"], row["watch"], row["status"]) for row in rows]


def recipients(mails):
    return sorted(mail["To"] for mail in mails)
