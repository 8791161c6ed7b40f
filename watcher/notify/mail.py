"""A report as one mail, in text and HTML."""

import socket
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import parseaddr
from itertools import islice

from watcher.compare.plain import plain_lines
from watcher.config.secrets import expand
from watcher.config.values import ADDRESS
from watcher.errors import WatcherError
from watcher.notify.report import Report
from watcher.notify.transports import Smtp, Transport
from watcher.templating import templates
from watcher.text import one_line, plural, short_hash

# More changes than this are a backlog, which goes out as a list without diffs.
_DIFFS = 20
_ITEMS = 200
_LINES = 30


def send_mail(transport: Transport, address: str, report: Report) -> None:
    name, sender = parseaddr(expand(report.config.sender or _default_sender(transport)))
    recipient = parseaddr(expand(address))[1]
    if not (ADDRESS.fullmatch(sender) and ADDRESS.fullmatch(recipient)):
        raise WatcherError("a variable that should hold an e-mail address holds something else.")
    facts = [f"{item.watch.id} {item.change.name}" for item in report.items]
    facts += [f"{notice.watch_id} {notice.kind} {notice.time}" for _, notice in report.notices]
    message = EmailMessage()
    message["From"] = Address(one_line(name or report.config.title), *sender.rsplit("@", 1))
    message["To"] = recipient
    message["Subject"] = _subject(report)
    message["Date"] = report.time
    message["Message-ID"] = f"<{short_hash(recipient, *facts, length=32)}@{sender.rpartition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    values = {
        "report": report,
        "items": report.items[-_ITEMS:],
        "with_diffs": sum(item.change.event == "changed" for item in report.items) <= _DIFFS,
        "text_lines": lambda diff: list(islice(plain_lines(diff), _LINES + 1)),
        "most_lines": _LINES,
    }
    message.set_content(templates(__package__).get_template("mail.txt").render(values), cte="quoted-printable")
    html = templates(__package__).get_template("mail.html").render(values)
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    transport.send(message, sender, recipient)


def _default_sender(transport: Transport) -> str:
    login = transport.user if isinstance(transport, Smtp) else ""
    return login if "@" in login else f"watcher@{socket.gethostname()}"


def _subject(report: Report) -> str:
    changed = [item for item in report.items if item.change.event != "new"]
    titles = list({item.watch.id: item.title for item in changed}.values())
    if len(changed) == 1:
        return f"{one_line(titles[0], 50)}: {one_line(changed[0].change.summary)}"
    if changed:
        return one_line(f"{plural(len(changed), 'change')}: {', '.join(one_line(title, 40) for title in titles)}", 110)
    if report.notices:
        watch, notice = report.notices[0]
        more = f" and {len(report.notices) - 1} more" if len(report.notices) > 1 else ""
        return one_line(f"{notice.kind.capitalize()}: {watch.title or watch.id}{more}")
    subject = report.items[0].title if len(report.items) == 1 else plural(len(report.items), "page")
    return one_line(f"Now watching {subject}", 110)
