"""Which machine checks which watches."""

from collections.abc import Sequence

from watcher.check.threads import host_of
from watcher.config.model import Watch

# A crawl takes as long as many single pages.
_CRAWL_WEIGHT = 100


def shares(watches: Sequence[Watch], count: int) -> list[list[Watch]]:
    """Whole hosts, evenly spread. It depends on the file alone, so machines agree whatever their clocks say."""
    hosts = [host_of(watch) for watch in watches]
    weights = dict.fromkeys(hosts, 0)
    for host, watch in zip(hosts, watches, strict=True):
        weights[host] += 0 if watch.paused else _CRAWL_WEIGHT if watch.crawl else 1
    loads, places = [0] * count, {}
    for host in sorted(weights, key=lambda host: (-weights[host], host)):
        places[host] = loads.index(min(loads))
        loads[places[host]] += weights[host]
    split: list[list[Watch]] = [[] for _ in range(count)]
    for host, watch in zip(hosts, watches, strict=True):
        split[places[host]].append(watch)
    return split
