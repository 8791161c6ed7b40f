"""Takes a page's chrome away. Everything is content until there is evidence that it is not."""

from turbohtml import Element

from watcher.extract.chrome.choices import remove_filters
from watcher.extract.chrome.contents import remove_contents
from watcher.extract.chrome.copies import remove_copies
from watcher.extract.chrome.counters import remove_counters
from watcher.extract.chrome.frame import remove_frame
from watcher.extract.chrome.layout import Layout
from watcher.extract.chrome.lines import lines_of
from watcher.extract.chrome.model import remove_by_layout
from watcher.extract.chrome.newest import is_front_page, keep_newest
from watcher.extract.chrome.onward import link_headings
from watcher.extract.chrome.outline import Outline
from watcher.extract.chrome.parts import remove_named_parts, remove_prompts, remove_surroundings
from watcher.extract.chrome.threads import remove_around_posts
from watcher.extract.chrome.wording import remove_anchor_signs, remove_by_wording


def remove_chrome(body: Element, url: str) -> Layout:
    layout = apply_rules(body, url)
    remove_by_layout(layout)
    remove_frame(layout)
    remove_copies(layout.outline)
    link_headings(layout.outline)
    return layout


def apply_rules(body: Element, url: str) -> Layout:
    """Removes what markup or wording gives away, and returns the rest for the model to judge."""
    outline = Outline(body)
    if is_front_page(url):
        keep_newest(outline)
    remove_prompts(outline)
    remove_counters(outline)
    remove_around_posts(outline)
    remove_filters(outline)
    remove_contents(outline)
    remove_named_parts(outline)
    remove_surroundings(outline)
    remove_anchor_signs(body)
    lines, root = lines_of(outline)
    remove_by_wording(lines, outline)
    return Layout(lines, root, outline)
