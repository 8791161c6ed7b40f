"""Where things are on the site, relative to its root. People cite these paths, so they never change."""

import uuid

from watcher.archive.history import Change

SITE = "site"
HOME = "index.html"
FEED = "feed.xml"


def watch_page(watch_id: str) -> str:
    return f"watches/{watch_id}/index.html"


def stored_copy(watch_id: str, folder: str = "") -> str:
    """The page that shows a document's current text."""
    return f"watches/{watch_id}/{folder}/index.html#text" if folder else f"{watch_page(watch_id)}#text"


def document_anchor(folder: str) -> str:
    """The fragment, without its `#`, of one document's part of a change page."""
    return folder.replace("/", ":") or "page"


def change_page(change: Change) -> str:
    return f"watches/{change.watch_id}/changes/{change.name}.html"


def permanent_id(*names: str) -> str:
    """An Atom id that depends on neither the site's address nor a commit."""
    return uuid.uuid5(uuid.NAMESPACE_URL, "watcher:" + "/".join(names)).urn
