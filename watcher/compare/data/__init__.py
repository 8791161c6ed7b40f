"""What passes by itself in JSON, XML, CSV and plain text. Any other value in them is a fact."""

import re

from watcher.compare.ages import without_ages
from watcher.compare.data.comments import without_stamp_lines
from watcher.compare.data.members import Format
from watcher.compare.data.stamps import without_stamps
from watcher.extract.links import clean

# A calendar's events and a sitemap's pages have no order.
_UNORDERED = re.compile(
    r"^(?:BEGIN:VEVENT|  <url>|  <sitemap>)\n(?:(?!BEGIN:VEVENT).*\n)*?(?:END:VEVENT|  </\w+>)\n", re.M
)
_LINK_WITH_QUERY = re.compile(r"""http(?<![^\s">]http)s?://[^\s"<>|?]++\?[^\s"<|]+""")
_AGE = re.compile(r""": "[^"\n]{1,36} [Aa]go(?=")""")
_REACTIONS = re.compile(r'^( +)"reactions": \{\n(?:\1  .*(?:\d|"),?\n)+\1\}', re.MULTILINE)


def steady_data(text: str, kind: str) -> str:
    """The text as it is compared. That of other kinds of document, feeds among them, stays as it is."""
    form = _format_of(text, kind)
    if form is None:
        return text
    if form in ("csv", "text"):
        text = without_stamp_lines(text)
    if form == "json":
        text = _AGE.sub(lambda age: without_ages(age[0], is_sentence=False), _REACTIONS.sub("", text))
    text = _LINK_WITH_QUERY.sub(lambda link: clean(link[0].replace("&amp;", "&")), without_stamps(text, form))
    if form in ("xml", "calendar"):
        text = _UNORDERED.sub("", text) + "".join(sorted(_UNORDERED.findall(text)))
    return text


def _format_of(text: str, kind: str) -> Format | None:
    match kind:
        case "text":
            return "calendar" if text.startswith("BEGIN:VCALENDAR") else "text"
        case "xml":
            return "xml" if text.startswith("```") else None
        case "json" | "csv":
            return kind
    return None
