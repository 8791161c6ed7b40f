"""Short hashes of a watch's settings, to notice when they are edited."""

from watcher.config.model import Watch
from watcher.extract.read import rules_fingerprint
from watcher.text import short_hash


def request_fingerprint(watch: Watch) -> str:
    """Of what is asked for. When this changes it is another document, which starts from a new baseline."""
    return short_hash(watch.url, watch.body or "", watch.method or "", *sorted(map(repr, watch.headers.items())))


def settings_fingerprint(watch: Watch) -> str:
    """Of everything that decides what is stored."""
    return short_hash(request_fingerprint(watch), rules_fingerprint(watch), str(watch.is_private))
