"""A real SMTP server on loopback."""

import socket

from aiosmtpd.controller import Controller

from tests.support.archive import parse_mail


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class MailServer:
    def __init__(self, **options):
        self.port, self.options = free_port(), options
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.refused = {}
        # Called with each message before it is accepted. If it returns true, the server hangs up instead.
        self.hangs_up = lambda message: False
        self._received, self._controller = [], None
        self.start()

    def start(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30, **self.options)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None

    def take(self):
        """The messages since the last call. Each has its `envelope`."""
        taken, self._received = self._received, []
        return taken

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return self.refused[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = parse_mail(envelope.original_content)
        message.envelope = envelope
        if self.hangs_up(message):
            server.transport.abort()
            return "421 Gone"
        self._received.append(message)
        return "250 OK"
