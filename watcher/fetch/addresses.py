"""Which addresses a watch may reach."""

import os
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, reduce
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from watcher.errors import UsageError
from watcher.fetch.origins import origin
from watcher.fetch.replies import Failure, FetchError

Address = IPv4Address | IPv6Address
_NAT64 = ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class AddressRules:
    """The default reaches public addresses alone."""

    spelled_hosts: frozenset[str] = frozenset()
    intranet: bool = False
    # Of an untrusted file, in which spelling an address out counts for nothing.
    untrusted: bool = False

    @classmethod
    def for_urls(cls, *urls: str, intranet: bool) -> "AddressRules":
        return reduce(AddressRules.allowing, urls, cls(intranet=intranet))

    def allowing(self, url: str) -> "AddressRules":
        """These rules, and the address that the URL spells out, if it does."""
        try:
            host = origin(url).host
        except ValueError:
            return self
        if self.untrusted or not (host == "localhost" or _literal(host)):
            return self
        return replace(self, spelled_hosts=self.spelled_hosts | {_canonical(host)})

    def refusal(self, host: str, text: str) -> Failure | None:
        """Why `host` may not be reached at the address `text`, if it may not."""
        address = _unwrapped(ip_address(text.partition("%")[0]))
        where = host if host == text else f"{host} ({text})"
        if address.is_link_local or address.is_multicast or address.is_unspecified:
            return Failure("refused", f"{where} is a link-local or reserved address, which is never fetched")
        is_public = address.is_global and not (isinstance(address, IPv6Address) and address.is_site_local)
        if is_public or self.intranet or any(address in network for network in allowed_networks()):
            return None
        if _canonical(host) in self.spelled_hosts and (host != "localhost" or address.is_loopback):
            return None
        advice = "An untrusted file reaches none." if self.untrusted else "Set intranet = true if you mean to reach it."
        return Failure("refused", f"{where} is a private address", advice)

    def resolve(self, host: str, port: int, seconds: float) -> list[str]:
        """The host's addresses that may be reached. Raises `FetchError` if there are none."""
        refusals = {address: self.refusal(host, address) for address in _look_up(host, port, seconds)}
        if allowed := [address for address, refusal in refusals.items() if not refusal]:
            return allowed
        advice = "Check the URL's spelling and this machine's network."
        unknown = Failure("down", f"the name {host} could not be found", advice)
        raise FetchError(next(filter(None, refusals.values()), unknown))

    def check_behind_proxy(self, host: str, port: int, seconds: float) -> None:
        """A proxy may choose any of the host's addresses. A name that only the proxy knows is left to it."""
        for address in _look_up(host, port, seconds):
            if refusal := self.refusal(host, address):
                raise FetchError(refusal)


def _look_up(host: str, port: int, seconds: float) -> list[str]:
    if _literal(host):
        return [host]
    addresses: list[str] = []

    def ask() -> None:
        with suppress(OSError, UnicodeError):
            addresses.extend([str(answer[4][0]) for answer in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)])

    # The system's resolver takes no timeout and cannot be interrupted.
    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(seconds)
    return addresses.copy()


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


def _canonical(host: str) -> str:
    return str(_literal(host) or host)


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address
