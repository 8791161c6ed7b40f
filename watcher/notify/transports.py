"""The ways that a finished mail can leave: SMTP, a sendmail program, or the local outbox."""

import os
import shlex
import smtplib
import ssl
import subprocess
from contextlib import suppress
from email.message import EmailMessage
from email.policy import SMTP, SMTPUTF8
from ipaddress import ip_address
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

from watcher.errors import UsageError, WatcherError
from watcher.files import replace_file, untracked_folder
from watcher.text import one_line

OUTBOX = "outbox"
_TIMEOUT = 30


class Transport(Protocol):
    channel: str

    def send(self, message: EmailMessage, sender: str, recipient: str) -> None: ...

    def close(self) -> None: ...


def transport_from_environment(root: Path) -> Transport:
    url, program = (os.environ.get(name, "").strip() for name in ("WATCHER_SMTP_URL", "WATCHER_SENDMAIL"))
    if url and program:
        raise UsageError("WATCHER_SMTP_URL and WATCHER_SENDMAIL are both set. Unset one of them.")
    return Smtp(url) if url else Sendmail(program) if program else Outbox(root / OUTBOX)


def _serialised(message: EmailMessage, *addresses: str, newline: str = "\r\n") -> bytes:
    policy = SMTP if "".join(addresses).isascii() else SMTPUTF8
    # At the usual line length, a long URL in a header would be broken into encoded words.
    return message.as_bytes(policy=policy.clone(max_line_length=998, linesep=newline))


class Outbox:
    channel = "outbox"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def send(self, message: EmailMessage, sender: str, recipient: str) -> None:
        name = f"{message['Date'].datetime:%Y%m%dT%H%M%SZ}-{message['Message-ID'][1:13]}.eml"
        replace_file(untracked_folder(self.folder) / name, _serialised(message, sender, recipient))

    def close(self) -> None:
        """There is nothing to close."""


class Sendmail:
    channel = "mail"

    def __init__(self, program: str) -> None:
        self._command = [program] if Path(program).is_file() else shlex.split(program)

    def send(self, message: EmailMessage, sender: str, recipient: str) -> None:
        command, data = (
            [*self._command, "-i", "-f", sender, "--", recipient],
            _serialised(message, sender, recipient, newline="\n"),
        )
        try:
            done = subprocess.run(command, input=data, capture_output=True, timeout=_TIMEOUT, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = error.strerror if isinstance(error, OSError) else "it did not finish"
            raise WatcherError(f"could not run {self._command[0]} ({cause}). Check WATCHER_SENDMAIL.") from None
        if done.returncode:
            output = one_line(done.stderr.decode(errors="replace").replace(recipient, "…"), 200)
            raise WatcherError(f"{self._command[0]} exited with status {done.returncode} ({output}).")

    def close(self) -> None:
        """There is nothing to close."""


class Smtp:
    channel = "mail"

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            self._implicit_tls = parts.scheme == "smtps" or parts.port == 465
            self._host, self._port = parts.hostname or "", parts.port or (465 if self._implicit_tls else 587)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("smtp", "smtps") or not parts.hostname:
            raise UsageError("WATCHER_SMTP_URL is not valid. Write smtps://host (port 465) or smtp://host (port 587).")
        self.user = os.environ.get("WATCHER_SMTP_USER") or unquote(parts.username or "")
        self._password = os.environ.get("WATCHER_SMTP_PASSWORD") or unquote(parts.password or "")
        self._connection: smtplib.SMTP | None = None
        self._unreachable: WatcherError | None = None

    def send(self, message: EmailMessage, sender: str, recipient: str) -> None:
        connection = self._connected()
        options = () if (sender + recipient).isascii() else ("SMTPUTF8",)
        try:
            connection.sendmail(sender, [recipient], _serialised(message, sender, recipient), options)
        except OSError as error:
            self.close()
            raise WatcherError(f"{self._host} did not take it ({_cause(error).replace(recipient, '…')}).") from None

    def close(self) -> None:
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
            self._connection.close()
        self._connection = None

    def _connected(self) -> smtplib.SMTP:
        # A server that is down, or refuses the login, is not asked again for every recipient.
        if not self._connection and not self._unreachable:
            try:
                self._connection = self._connect()
            except (OSError, UnicodeError) as error:
                fix = "Check WATCHER_SMTP_URL, WATCHER_SMTP_USER and WATCHER_SMTP_PASSWORD."
                self._unreachable = WatcherError(f"could not use the mail server {self._host} ({_cause(error)}). {fix}")
        if self._connection:
            return self._connection
        raise self._unreachable or AssertionError

    def _connect(self) -> smtplib.SMTP:
        context = ssl.create_default_context()
        connection: smtplib.SMTP
        if self._implicit_tls:
            connection = smtplib.SMTP_SSL(self._host, self._port, timeout=_TIMEOUT, context=context)
        else:
            connection = smtplib.SMTP(self._host, self._port, timeout=_TIMEOUT)
            connection.ehlo()
            if connection.has_extn("starttls") or not is_loopback(self._host):
                connection.starttls(context=context)
        if self.user:
            connection.login(self.user, self._password)
        return connection


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _cause(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPResponseException):
        return one_line(f"{error.smtp_code} {os.fsdecode(error.smtp_error)}", 200)
    return one_line(getattr(error, "strerror", None) or str(error), 200)
