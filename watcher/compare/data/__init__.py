"""What passes by itself in JSON, XML, CSV and plain text. Any other value in them is a fact."""

import re

from watcher.compare.ages import without_ages
from watcher.compare.data.comments import without_stamp_lines
from watcher.compare.data.members import Format
from watcher.compare.data.stamps import is_set_by_a_build, without_stamps
from watcher.extract.links import clean

# A calendar's events and a sitemap's pages have no order.
_UNORDERED = re.compile(
    r"^(?:BEGIN:VEVENT|  <url>|  <sitemap>)\n(?:(?!BEGIN:VEVENT).*\n)*?(?:END:VEVENT|  </\w+>)\n", re.M
)
_LINK_WITH_QUERY = re.compile(r"""http(?<![^\s">]http)s?://[^\s"<>|?]++\?[^\s"<|]+""")
_AGE = re.compile(r""": "[^"\n]{1,36} [Aa]go(?=")""")
_PUBLISHED = re.compile(r"^Published .* UTC$(?<!00:00 UTC)", re.MULTILINE)
_REACTIONS = re.compile(r'^( +)"reactions": \{\n(?:\1  .*(?:\d|"),?\n)+\1\}', re.MULTILINE)


def steady_data(text: str, kind: str) -> str:
    """The text as it is compared. That of other kinds of document stays as it is."""
    form = _format_of(text, kind)
    if form is None:
        return _without_build_dates(text) if kind == "xml" else text
    if form in ("csv", "text"):
        text = without_stamp_lines(text)
    if form == "json":
        text = _AGE.sub(lambda age: without_ages(age[0], is_sentence=False), _REACTIONS.sub("", text))
    text = _LINK_WITH_QUERY.sub(lambda link: clean(link[0].replace("&amp;", "&")), without_stamps(text, form))
    if form in ("xml", "calendar"):
        text = _UNORDERED.sub("", text) + "".join(sorted(_UNORDERED.findall(text)))
    return text


def _without_build_dates(feed: str) -> str:
    """A feed that is made from a page may date every entry with the moment at which it was made."""
    dates = _PUBLISHED.findall(feed)
    return _PUBLISHED.sub("", feed) if is_set_by_a_build(dates) else feed


def _format_of(text: str, kind: str) -> Format | None:
    match kind:
        case "text":
            return "calendar" if text.startswith("BEGIN:VCALENDAR") else "text"
        case "xml":
            return "xml" if text.startswith("```") else None
        case "json" | "csv":
            return kind
    return None
