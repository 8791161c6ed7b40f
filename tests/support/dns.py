"""A loopback name server."""

import threading
from socketserver import BaseRequestHandler, ThreadingUDPServer

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset

SERVFAIL, SILENT = "SERVFAIL", "SILENT"


class NameServer(ThreadingUDPServer):
    """`zones` maps a name to its records, such as `{"MX": "10 mx.example.org."}`, or to a way of failing."""

    daemon_threads = True

    def __init__(self, zones, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.zones, self.questions = zones, []
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseRequestHandler):
    def handle(self):
        data, connection = self.request
        query = dns.message.from_wire(data)
        question, response = query.question[0], dns.message.make_response(query, recursion_available=True)
        name, kind = question.name.to_text(omit_final_dot=True).lower(), dns.rdatatype.to_text(question.rdtype)
        self.server.questions.append((name, kind))
        records = self.server.zones.get(name, self.server.zones.get("*"))
        if records == SILENT:
            return
        if records is None or records == SERVFAIL:
            response.set_rcode(dns.rcode.SERVFAIL if records else dns.rcode.NXDOMAIN)
        elif kind in records:
            response.answer.append(dns.rrset.from_text(question.name, 60, "IN", kind, records[kind]))
        connection.sendto(response.to_wire(), self.client_address)
