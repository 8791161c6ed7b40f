"""The ways that a finished mail can leave: SMTP, a sendmail program, or the local outbox."""

import os
import shlex
import smtplib
import socket
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from watcher.clock import now
from watcher.config.environment import for_commands
from watcher.errors import WatcherError
from watcher.files import replace_file, untracked_folder
from watcher.notify.addresses import without_addresses
from watcher.notify.bounces import DeadAddress, means_dead
from watcher.notify.settings import OUTBOX, Server, server, variable

TIMEOUT = 30
# A server that has hung up on this many messages in a row is left alone for the rest of the run.
_MOST_DROPS = 5


class Mail(NamedTuple):
    sender: str
    recipient: str
    message_id: str
    # With bare line feeds.
    data: bytes


class Refused(WatcherError):
    """The server will not take mail for this recipient, though it may for others."""


class Transport(Protocol):
    def send(self, mail: Mail) -> None: ...

    def close(self) -> None: ...


def transport_from_environment(root: Path) -> Transport:
    smtp, program = server("smtp"), variable("WATCHER_SENDMAIL")
    return Smtp(smtp) if smtp else Sendmail(program) if program else Outbox(root / OUTBOX)


class Outbox:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def send(self, mail: Mail) -> None:
        name = f"{now():%Y%m%dT%H%M%SZ}-{mail.message_id[1:13]}.eml"
        replace_file(untracked_folder(self._folder) / name, mail.data.replace(b"\n", b"\r\n"))

    def close(self) -> None:
        """There is nothing to close."""


class Sendmail:
    def __init__(self, program: str) -> None:
        self._program = program

    def send(self, mail: Mail) -> None:
        try:
            words = [self._program] if Path(self._program).is_file() else shlex.split(self._program)
            command = [*words, "-i", "-f", mail.sender, "--", mail.recipient]
            done = subprocess.run(
                command, input=mail.data, capture_output=True, timeout=TIMEOUT, env=for_commands(), check=False
            )
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            cause = "it did not finish" if isinstance(error, subprocess.TimeoutExpired) else cause_of(error)
            raise WatcherError(f"could not run the sendmail program ({cause}). Check WATCHER_SENDMAIL.") from None
        if done.returncode:
            output = without_addresses(done.stderr.decode(errors="replace"))
            raise WatcherError(f"{words[0]} exited with status {done.returncode} ({output}).")

    def close(self) -> None:
        """There is nothing to close."""


class Smtp:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._connection: smtplib.SMTP | None = None
        self._unusable: WatcherError | None = None
        self._drops = 0

    def send(self, mail: Mail) -> None:
        is_reused, connection = bool(self._connection), self._connected()
        options = () if mail.data.isascii() else ("SMTPUTF8",)
        try:
            connection.sendmail(mail.sender, [mail.recipient], mail.data.replace(b"\n", b"\r\n"), options)
            self._drops = 0
        except OSError as error:
            failure = f"{self._server.host} did not take it ({cause_of(error)})."
            if connection.sock and isinstance(error, smtplib.SMTPException):
                raise _refusal(error, failure) from None
            self.close()
            if is_reused:  # Many servers hang up after so many messages, or so long.
                return self.send(mail)
            self._drops += 1
            self._unusable = WatcherError(failure) if self._drops >= _MOST_DROPS else None
            raise WatcherError(failure) from None

    def close(self) -> None:
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
            self._connection.close()
        self._connection = None

    def _connected(self) -> smtplib.SMTP:
        # A server that is down, or refuses the login, is not asked again for every recipient.
        if self._unusable:
            raise self._unusable.with_traceback(None)
        try:
            self._connection = self._connection or self._connect()
        except (OSError, UnicodeError) as error:
            cause = f"could not use the mail server {self._server.host} ({cause_of(error)})."
            self._unusable = WatcherError(f"{cause} {self._server.advice}")
            raise self._unusable from None
        return self._connection

    def _connect(self) -> smtplib.SMTP:
        server = self._server
        connection: smtplib.SMTP
        if server.implicit_tls:
            connection = smtplib.SMTP_SSL(
                server.host, server.port, timeout=TIMEOUT, context=ssl.create_default_context()
            )
        else:
            connection = smtplib.SMTP(server.host, server.port, timeout=TIMEOUT)
            connection.ehlo()
            if connection.has_extn("starttls") or not server.is_loopback:
                connection.starttls(context=ssl.create_default_context())
        if connection.sock:
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if server.user:
            connection.login(server.user, server.password)
        return connection


def _refusal(error: smtplib.SMTPException, failure: str) -> WatcherError:
    if isinstance(error, smtplib.SMTPRecipientsRefused) and means_dead(cause_of(error)):
        return DeadAddress(cause_of(error))
    about_recipient = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPNotSupportedError)
    return Refused(failure) if about_recipient else WatcherError(failure)


def cause_of(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "the host or the login has characters that it cannot take"
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPResponseException):
        return without_addresses(f"{error.smtp_code} {os.fsdecode(error.smtp_error)}")
    said = error.args[0] if len(error.args) == 1 and isinstance(error.args[0], bytes) else str(error)
    return without_addresses(getattr(error, "strerror", None) or os.fsdecode(said))
