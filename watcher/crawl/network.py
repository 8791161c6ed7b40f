"""Tells hosts that are down from a machine that is offline, where even a name may be said not to exist."""

from collections.abc import Iterable, Mapping
from ipaddress import ip_address
from itertools import islice
from urllib.parse import urlsplit

from watcher.config.model import Watch
from watcher.crawl.memo import Target
from watcher.crawl.urls import is_web, origin_of
from watcher.fetch.addresses import AddressRules
from watcher.fetch.replies import Failure
from watcher.fetch.sources import Fetcher

_OFFLINE = Target("unsure", "no other host on the internet answered either")
_WITNESSES = 5
# No name under these exists on the internet.
_RESERVED = ("localhost", "test", "invalid", "example")


def doubts(
    watch: Watch, fetcher: Fetcher, targets: Mapping[str, Target], known: Mapping[str, Target]
) -> dict[str, Target]:
    """Corrections to a round's `targets`, unless some host that has answered, in it or in `known`, still does."""
    unreached = [url for url, target in targets.items() if target.unreached and _needs_internet(url)]
    if not unreached:
        return {}
    answered = [url for each in (targets, known) for url, target in each.items() if target.state in ("ok", "gone")]
    if _is_online(watch, fetcher, answered):
        return {}
    # A name server that knows one mail domain is to be believed about another.
    knows_domains = any(url.startswith("mailto:") and target.state == "ok" for url, target in targets.items())
    return {url: _OFFLINE for url in unreached if is_web(url) or not knows_domains}


def _is_online(watch: Watch, fetcher: Fetcher, urls: Iterable[str]) -> bool:
    origins = dict.fromkeys(map(origin_of, filter(is_web, urls)))
    # The default rules refuse a host on this machine's own network, whose answer would prove nothing.
    replies = (
        fetcher.linked(watch, f"{each}/robots.txt", rules=AddressRules()) for each in filter(_needs_internet, origins)
    )
    asked = (reply for reply in replies if not (isinstance(reply, Failure) and reply.kind == "refused"))
    return any(not isinstance(reply, Failure) or reply.status for reply in islice(asked, _WITNESSES))


def _needs_internet(url: str) -> bool:
    host = (urlsplit(url).hostname or "") if is_web(url) else url.rpartition("@")[2]
    try:
        return ip_address(host).is_global
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] not in _RESERVED
