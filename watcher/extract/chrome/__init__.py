"""Takes a page's chrome away. Everything is content until there is evidence that it is not."""

from turbohtml import Element

from watcher.extract.chrome.counters import remove_counters
from watcher.extract.chrome.outline import Outline
from watcher.extract.chrome.parts import remove_cookie_banners, remove_named_parts, remove_surroundings
from watcher.extract.chrome.wording import remove_by_wording
from watcher.extract.values import LeftOut


def remove_chrome(body: Element) -> list[LeftOut]:
    outline = Outline(body)
    remove_cookie_banners(outline)
    remove_counters(outline)
    remove_named_parts(outline)
    remove_surroundings(outline)
    remove_by_wording(outline)
    return outline.left_out
