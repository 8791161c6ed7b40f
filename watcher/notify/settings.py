"""The mail settings in the environment. Reading them connects to nothing."""

import os
import socket
from dataclasses import dataclass, field
from email.utils import parseaddr
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from watcher.config.model import Config
from watcher.config.secrets import expand
from watcher.config.values import ADDRESS
from watcher.errors import UsageError, WatcherError
from watcher.text import one_line

# The channels of mail that really leaves, and of mail that is written to a folder.
MAIL, OUTBOX = "mail", "outbox"
# With TLS from the start, and with STARTTLS.
_PORTS = {"smtp": (465, 587), "imap": (993, 143)}


@dataclass(frozen=True)
class Server:
    protocol: str
    host: str
    port: int
    implicit_tls: bool
    user: str
    password: str = field(repr=False)
    folder: str

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def advice(self) -> str:
        prefix = f"WATCHER_{self.protocol.upper()}"
        return f"Check {prefix}_URL, {prefix}_USER and {prefix}_PASSWORD."


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def server(protocol: str) -> Server | None:
    """The "smtp" or "imap" server, if one is set."""
    prefix, (secure_port, plain_port) = f"WATCHER_{protocol.upper()}", _PORTS[protocol]
    if not (url := variable(f"{prefix}_URL")):
        return None
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        parts, port = urlsplit(""), None
    if parts.scheme not in (protocol, f"{protocol}s") or not parts.hostname:
        raise UsageError(
            f"{prefix}_URL is not valid. "
            f"Write {protocol}s://host (port {secure_port}) or {protocol}://host (port {plain_port})."
        )
    implicit_tls = parts.scheme != protocol or port == secure_port
    return Server(
        protocol,
        parts.hostname,
        port or (secure_port if implicit_tls else plain_port),
        implicit_tls,
        variable(f"{prefix}_USER") or unquote(parts.username or ""),
        os.environ.get(f"{prefix}_PASSWORD", "").strip("\r\n") or unquote(parts.password or ""),
        unquote(parts.path.strip("/")) or "INBOX",
    )


def mail_channel() -> str:
    """Raises `UsageError` if the settings for sending make no sense."""
    smtp, program = server("smtp"), variable("WATCHER_SENDMAIL")
    if smtp and program:
        raise UsageError("WATCHER_SMTP_URL and WATCHER_SENDMAIL are both set. Unset one of them.")
    return MAIL if smtp or program else OUTBOX


def has_mailbox() -> bool:
    return bool(variable("WATCHER_IMAP_URL"))


def sender(config: Config) -> tuple[str, str]:
    """The name and address that mail comes from. Replies and bounces return there, so it is the mailbox's too."""
    logins = (found.user for protocol in ("imap", "smtp") if (found := server(protocol)))
    written = expand(config.sender) if config.sender else next(filter(ADDRESS.fullmatch, logins), None)
    if not written and has_mailbox():
        raise WatcherError("The mailbox's address is not known. Set `sender` to it in watches.toml.")
    name, address = parseaddr(written or f"watcher@{socket.gethostname()}")
    if not ADDRESS.fullmatch(address):
        raise WatcherError("The sender is not an e-mail address. Check `sender` in watches.toml.")
    return one_line(name or config.title, 100), address
