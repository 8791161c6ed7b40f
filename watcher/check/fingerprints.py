"""Short hashes of a watch's settings, to notice when they are edited."""

from msgspec.structs import asdict

from watcher.config.model import Watch
from watcher.extract.read import rules_fingerprint
from watcher.text import short_hash

_NEGOTIATION = ("accept", "accept-language")


def request_fingerprint(watch: Watch) -> str:
    """Of what is asked for. When this changes it is another document, which starts from a new baseline."""
    steps = [sorted((key, value) for key, value in asdict(step).items() if value is not None) for step in watch.steps]
    asked = (
        watch.url,
        watch.command,
        watch.method,
        watch.body,
        # Only these ask for another document. A new token or User-Agent must not hide a change.
        sorted((name.lower(), value) for name, value in watch.headers.items() if name.lower() in _NEGOTIATION),
        watch.uses_browser,
        steps,
    )
    return short_hash(repr(asked))


def settings_fingerprint(watch: Watch) -> str:
    """Of everything that decides what is stored."""
    further = (repr(watch.headers), repr(watch.download), watch.crawl.fingerprint if watch.crawl else "")
    return short_hash(request_fingerprint(watch), rules_fingerprint(watch), str(watch.is_private), *further)
