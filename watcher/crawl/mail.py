"""Whether a domain takes mail, by its DNS records."""

import os
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import dns.exception
import dns.name
import dns.resolver
from dns.nameserver import Do53Nameserver

from watcher.crawl.memo import Target
from watcher.errors import UsageError

SETTING = "WATCHER_DNS_SERVERS"
_SECONDS = 5.0


def check_domain(domain: str, timeout: float) -> Target:
    setting = os.environ.get(SETTING, "").strip()
    if setting.lower() == "none":
        return Target("skipped")
    try:
        return _verdict(_resolver(setting), dns.name.from_text(domain), min(timeout, _SECONDS))
    except dns.resolver.NXDOMAIN:
        return Target("broken", "there is no such domain", unreached=True)
    except (dns.exception.SyntaxError, dns.name.NameTooLong, dns.name.IDNAException):
        return Target("broken", "it is not a valid address")
    except (dns.exception.DNSException, OSError):
        return Target("unsure", "the name server gave no answer")


def _verdict(resolver: dns.resolver.Resolver, name: dns.name.Name, seconds: float) -> Target:
    def records(kind: str) -> list[dns.rdata.Rdata]:
        return list(resolver.resolve(name, kind, raise_on_no_answer=False, lifetime=seconds).rrset or ())

    if exchanges := records("MX"):
        is_null = all(record.to_text().split()[-1] == "." for record in exchanges)
        return Target("broken", "the domain takes no mail (null MX)") if is_null else Target()
    return Target() if records("A") or records("AAAA") else Target("broken", "the domain has no MX or address record")


@cache
def _resolver(setting: str) -> dns.resolver.Resolver:
    resolver = dns.resolver.Resolver(configure=not setting)
    if setting:
        resolver.nameservers = [_server(part) for part in setting.replace(",", " ").split()]
    return resolver


def _server(text: str) -> Do53Nameserver:
    try:
        parts = urlsplit(f"//[{text}]" if text.count(":") > 1 and "[" not in text else f"//{text}")
        return Do53Nameserver(str(ip_address(parts.hostname or "")), parts.port or 53)
    except ValueError:
        raise UsageError(f"{SETTING}: {text!r} is not an address. Write one like 10.0.0.1 or 10.0.0.1:5353.") from None
