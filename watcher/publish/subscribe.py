"""The site's part in subscriptions. Its forms only compose mail, so nothing needs a server."""

from importlib.resources import files

from watcher.config.model import Config
from watcher.errors import WatcherError
from watcher.notify.settings import has_mailbox, sender

UNSUBSCRIBE_PAGE = "unsubscribe.html"
_STATIC = ("subscribe.css", "subscribe.js", "unsubscribe.js")


def mailbox_address(config: Config) -> str | None:
    """Where requests are sent, if a mailbox is set up."""
    try:
        return sender(config)[1] if has_mailbox() else None
    except WatcherError:
        return None  # Delivery reports it, and the site does without forms.


def subscription_files(config: Config) -> dict[str, bytes]:
    if not (mailbox := mailbox_address(config)):
        return {}
    from watcher.templating import templates

    page = templates(__package__).get_template(UNSUBSCRIBE_PAGE).render(title=config.title, mailbox=mailbox)
    static = {name: files(__package__).joinpath("static", name).read_bytes() for name in _STATIC}
    return static | {UNSUBSCRIBE_PAGE: page.encode()}
