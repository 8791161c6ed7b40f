"""The site's absolute address, which feeds and mail need."""

from pathlib import Path

from watcher.config.model import Config
from watcher.github.environment import pages_url
from watcher.publish.urls import SITE


def site_url(config: Config, root: Path) -> str:
    """Ends with a slash. A site that is served nowhere is linked to on disk."""
    return (config.site_url or pages_url() or (root / SITE).as_uri()).removesuffix("index.html").rstrip("/") + "/"
