"""Real IMAP and XMPP servers on loopback: Dovecot and Prosody."""

import base64
import grp
import imaplib
import os
import pwd
import re
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.etree import ElementTree

import trustme

from tests.support.programs import program
from tests.support.smtp import free_port

PASSWORD = 'p@ss "word'


@contextmanager
def _running(command, port, folder):
    with (folder / "log").open("ab") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            for _ in range(1200):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                assert process.poll() is None, (folder / "log").read_text()
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def _certify(server, folder, name):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(server.authority)
    authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")


class Dovecot:
    """Every login name has a mailbox of its own."""

    def __init__(self, folder):
        self.port, self.tls_port, self.authority = free_port(), free_port(), folder / "authority.pem"

    @contextmanager
    def connected(self, user):
        with imaplib.IMAP4("127.0.0.1", self.port, timeout=60) as connection:
            connection.login(user, PASSWORD)
            yield connection

    def deliver(self, user, *messages):
        with self.connected(user) as connection:
            for message in messages:
                assert connection.append("INBOX", None, None, bytes(message))[0] == "OK"

    def flags(self, user):
        with self.connected(user) as connection:
            connection.select(readonly=True)
            return [set(imaplib.ParseFlags(line)) - {rb"\Recent"} for line in connection.fetch("1:*", "FLAGS")[1]]


@contextmanager
def dovecot():
    # Not pytest's folder: Dovecot gives up root, and its sockets need a short path.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        server = Dovecot(folder)
        _certify(server, folder, "127.0.0.1")
        user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        (folder / "mail").mkdir()
        os.chown(folder / "mail", user.pw_uid, user.pw_gid)
        folder.chmod(0o755)
        (folder / "conf").write_text(f"""
            base_dir = {folder}/run
            state_dir = {folder}/state
            log_path = {folder}/log
            protocols = imap
            listen = 127.0.0.1
            ssl_cert = <{folder}/server.pem
            ssl_key = <{folder}/server.pem
            auth_failure_delay = 0
            mail_location = maildir:~/Maildir
            mail_fsync = never
            first_valid_uid = 1
            default_internal_user = {user.pw_name}
            default_login_user = {user.pw_name}
            default_internal_group = {grp.getgrgid(user.pw_gid).gr_name}
            passdb {{
              driver = static
              args = password={{PLAIN.BASE64}}{base64.b64encode(PASSWORD.encode()).decode()} nodelay=y
            }}
            userdb {{
              driver = static
              args = uid={user.pw_uid} gid={user.pw_gid} home={folder}/mail/%u
            }}
            service anvil {{
              chroot =
              unix_listener anvil-auth-penalty {{
                mode = 0
              }}
            }}
            service imap-login {{
              chroot =
              service_count = 0
              inet_listener imap {{
                port = {server.port}
              }}
              inet_listener imaps {{
                port = {server.tls_port}
              }}
            }}
        """)
        with _running([program("dovecot"), "-F", "-c", folder / "conf"], server.port, folder):
            yield server


class Prosody:
    """It has the accounts `watcher` and `ana`, both with the password `secret`."""

    def __init__(self, folder):
        self.port, self.authority = free_port(), folder / "authority.pem"

    def take(self, user):
        """Sign in, and return the bodies of the messages that were waiting."""
        opening = "<stream:stream to='localhost' version='1.0' xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>"
        login = base64.b64encode(f"\0{user}\0secret".encode()).decode()
        steps = [
            (opening, "</stream:features>"),
            (f"<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>{login}</auth>", "<success"),
            (opening, "</stream:features>"),
            ("<iq type='set' id='b'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'/></iq>", "</iq>"),
            ("<presence/><iq type='get' id='last'><ping xmlns='urn:xmpp:ping'/></iq>", "id='last'"),
        ]
        with socket.create_connection(("127.0.0.1", self.port), timeout=60) as connection:
            for words, end in steps:
                connection.sendall(words.encode())
                heard = b""
                while end.encode() not in heard:
                    piece = connection.recv(65536)
                    assert piece, heard
                    heard += piece
        return [ElementTree.fromstring(body).text for body in re.findall(rb"(?s)<body>.*?</body>", heard)]


@contextmanager
def prosody(folder):
    server = Prosody(folder)
    (folder / "localhost/accounts").mkdir(parents=True)
    _certify(server, folder, "localhost")
    for user in ("watcher", "ana"):
        (folder / f"localhost/accounts/{user}.dat").write_text('return { ["password"] = "secret" };')
    (folder / "prosody.cfg.lua").write_text(f"""
        run_as_root = true
        data_path = "{folder}"
        certificates = "{folder}"
        ssl = {{ certificate = "{folder}/server.pem", key = "{folder}/server.pem" }}
        log = {{ info = "{folder}/log" }}
        interfaces = {{ "127.0.0.1" }}
        c2s_ports = {{ {server.port} }}
        modules_enabled = {{ "tls", "saslauth", "roster", "ping", "disco" }}
        modules_disabled = {{ "s2s", "s2s_auth_certs" }}
        authentication = "internal_plain"
        c2s_require_encryption = false
        allow_unencrypted_plain_auth = true
        VirtualHost "localhost"
    """)
    with _running([program("prosody"), "-F", "--config", folder / "prosody.cfg.lua"], server.port, folder):
        yield server
