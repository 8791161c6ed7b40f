"""The bar of links that a watch's pages share."""

from typing import NamedTuple

from watcher.publish import urls
from watcher.publish.profiles import Profile
from watcher.publish.records import Card, Contents


class Tab(NamedTuple):
    label: str
    path: str
    total: int | None = None


def tabs_of(watch: Profile, card: Card, contents: Contents) -> list[Tab]:
    home, has_page = urls.watch_page(watch.id), "" in contents.documents
    files = len(contents.documents) - has_page - card.crawled
    tabs = [Tab("History", home, card.changes)]
    tabs += [Tab("Audit", urls.audit(watch.id))] if watch.crawl else []
    tabs += [Tab("Files", f"{home}#files", files)] if files else []
    tabs += [Tab("Pages", urls.crawled_pages(watch.id), card.crawled + has_page)] if card.crawled else []
    tabs += [Tab("Current text", urls.stored_copy(watch.id))] if has_page else []
    return tabs + ([Tab("Blame", urls.blame(watch.id))] if has_blame(card, contents) else [])


def has_blame(card: Card, contents: Contents) -> bool:
    return "" in contents.documents and card.changes > 1
