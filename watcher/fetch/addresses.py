"""Which addresses a watch may reach."""

import os
import socket
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from watcher.errors import UsageError
from watcher.fetch.replies import Failure, FetchError

Address = IPv4Address | IPv6Address
_NAT64 = ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class AddressRules:
    """The default reaches public addresses alone."""

    spelled_hosts: frozenset[str] = frozenset()
    intranet: bool = False

    @classmethod
    def for_urls(cls, *urls: str | None, intranet: bool) -> "AddressRules":
        hosts = (urlsplit(url).hostname or "" for url in urls if url)
        return cls(frozenset(host for host in hosts if host == "localhost" or _literal(host)), intranet)

    def refusal(self, host: str, text: str) -> Failure | None:
        """Why `host` may not be reached at the address `text`, if it may not."""
        address = _unwrapped(ip_address(text.partition("%")[0]))
        where = host if host == text else f"{host} ({text})"
        if address.is_link_local or address.is_multicast or address.is_unspecified:
            return Failure("refused", f"{where} is a link-local or reserved address, which is never fetched")
        if address.is_global or self.intranet or any(address in network for network in allowed_networks()):
            return None
        if host in self.spelled_hosts and (host != "localhost" or address.is_loopback):
            return None
        return Failure("refused", f"{where} is a private address", "Set intranet = true if you mean to reach it.")

    def resolve(self, host: str, port: int) -> list[str]:
        """The host's addresses that may be reached. Raises `FetchError` if there are none."""
        try:
            answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (socket.gaierror, UnicodeError):
            advice = "Check the URL's spelling and this machine's network."
            raise FetchError(Failure("down", f"the name {host} could not be found", advice)) from None
        refusals = {str(answer[4][0]): self.refusal(host, str(answer[4][0])) for answer in answers}
        if allowed := [address for address, refusal in refusals.items() if not refusal]:
            return allowed
        raise FetchError(next(filter(None, refusals.values())))


def allowed_networks() -> list[IPv4Network | IPv6Network]:
    return _networks(os.environ.get("WATCHER_ALLOW_ADDRESSES", ""))


@cache
def _networks(setting: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(part, strict=False) for part in setting.replace(",", " ").split()]
    except ValueError as error:
        raise UsageError(f"WATCHER_ALLOW_ADDRESSES: {error}. List addresses or ranges such as 10.1.0.0/16.") from None


def _literal(host: str) -> Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address
