"""A site's newest posts and next events. They are an aside to an article, but what a front page is watched for."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from urllib.parse import urlsplit

from turbohtml import Element

from watcher.extract.chrome.outline import HEADINGS, Outline, length, text_of
from watcher.extract.chrome.phrases import DAY
from watcher.extract.wordlists import any_of

_FRONT_PATH = re.compile(r"(?:/~[^/]+)?(?:/[a-z]{2}(?:-[a-z]{2})?)?(?:/(?:blog|news|home))?/?(?:index\.\w+)?", re.I)
_NEWEST = any_of(
    r"""
    (?:(?:our |the |my )?(?:recent|latest|newest|new) )(?:blog )?(?:posts?|articles?|stories|blogs?|writing|entries|news
    |updates|releases|episodes|products|recipes|guides|topics|threads) | news | what['’]s new | aktuelles | neuigkeiten
    | neueste (?:beiträge|artikel) | actualités | derniers articles | articles récents | (?:últimas )?not[ií]cias
    | entradas recientes | (?:ultime )?notizie | (?:laatste )?nieuws | aktualności | (?:последние )?новости | お知らせ
    | 新着\w\w | 最新\w\w
    """
)
_ITEMS = ":is(li, article):not(nav *, :has(li, article))"
_SHORTEST_HEADLINE, _LONGEST_ITEM = 10, 300
_LEVELS = 4


def is_front_page(url: str) -> bool:
    address = urlsplit(url)
    return not address.query and _FRONT_PATH.fullmatch(address.path) is not None


def keep_newest(outline: Outline) -> None:
    for heading in outline.body.select(f":is({HEADINGS}):not(nav *)"):
        if _NEWEST.fullmatch(text_of(heading).rstrip(":")):
            links = (link for part in _parts_under(heading) for link in part.select("a[href]") or [part])
            if headlines := [link for link in links if link.tag == "a" and length(link) >= _SHORTEST_HEADLINE]:
                for each in (heading, *headlines):
                    outline.keep(each)
    for item in outline.body.select(_ITEMS):
        if _is_dated_news(item):
            outline.keep(item)


def _is_dated_news(item: Element) -> bool:
    if length(item) > _LONGEST_ITEM or not any(length(link) >= _SHORTEST_HEADLINE for link in item.select("a[href]")):
        return False
    date = item.select_one("time, [class*=date]")
    return bool(DAY.search(text_of(item)) or (date and any(map(str.isdecimal, date.text))))


def _parts_under(heading: Element) -> Iterator[Element]:
    """What follows it, or the box that wraps it, up to the next heading of its rank."""
    for box in islice((heading, *heading.ancestors), _LEVELS):
        after = (each for each in box.next_siblings if isinstance(each, Element) and each.text.strip())
        if parts := list(takewhile(lambda each: each.tag != heading.tag, after)):
            yield from parts
            return
