"""Pages that do nothing but send a browser on to another."""

import re
from urllib.parse import urlsplit

import turbohtml

_MENTION = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.IGNORECASE)
_LARGEST_PAGE = 20_000
_LONGEST_DELAY = 10
# Room for "This page has moved. Follow this link if nothing happens."
_LONGEST_TEXT = 300


def refresh_target(body: bytes, url: str, content_type: str) -> str | None:
    """Where the page's `<meta http-equiv=refresh>` leads, if the page has nothing else to say."""
    if len(body) > _LARGEST_PAGE or "html" not in content_type.lower() or not _MENTION.search(body):
        return None
    page = turbohtml.parse(body, detect_encoding=True, positions=False)
    delay, target = page.meta_refresh(page.base_url(url)) or (0, url)
    if delay > _LONGEST_DELAY or urlsplit(target)[:3] == urlsplit(url)[:3]:
        return None
    text = page.remove("head, script, style").text
    return target if len(" ".join(text.split())) <= _LONGEST_TEXT else None
