"""RSS and Atom, entry by entry. What changes with every build of a feed is left out."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from html import unescape
from urllib.parse import unquote

import turbohtml
from turbohtml import Element

from watcher.extract import markdown
from watcher.extract.html import to_blocks
from watcher.extract.links import Links
from watcher.extract.signs import spell_out_signs
from watcher.extract.wordlists import any_of

ENTRIES = ("item", "entry")
_DATES = ("published", "pubDate", "date", "updated")
_TAG, _ENTITY = re.compile(r"</\w+>|<(?:br|img|p)\b[^>]*>"), re.compile(r"&#?\w+;")
_MARKUP = re.compile(f"{_TAG.pattern}|{_ENTITY.pattern}")
_CUT_SHORT = re.compile(r"(?:…|\.\.\.).*")
_NOT_LETTERS = re.compile(r"\]\([^)]*\)|[\W_]+")
_LONGEST_DETAIL = 200
_OF_A_FILE = ("version", "shortVersionString")
# What is shown already, names the entry, dates the build or counts the audience.
_NO_DETAIL = any_of(
    r"""
    title | link | summary | description | encoded | content | (?:pub|last\w*|up)?dated? | published | edited
    | modified | guid
    | (?:post-|video|channel)?id | creator | author | comments | total | \w*count | views | likes | points | score
    | seeders | leechers | rank | source | group | thumbnail | \w*traffic
    """
)


def title_of(root: Element) -> str:
    return _plain(_field(_field(root, "channel") or root, "title"))


def feed_blocks(root: Element, links: Links) -> list[str]:
    entries = [(_date(entry), entry_blocks(entry, links)) for entry in root.select(", ".join(ENTRIES))]
    if all(date for date, _ in entries):
        entries.sort(reverse=True)
    title = markdown.heading(1, markdown.escape(title_of(root)) or "Feed")
    address = root.select_one("channel > new-feed-url")
    moved = links.resolve(address.text) if address else None
    return [
        title,
        f"[The feed's new address]({moved})" if moved else "",
        *(block for _, blocks in entries for block in blocks),
    ]


def entry_blocks(entry: Element, links: Links) -> list[str]:
    title = markdown.escape(_plain(_field(entry, "title"))) or "Untitled"
    addresses: dict[str, list[str]] = {"alternate": [], "enclosure": []}
    for element in entry.select(":scope > link, :scope > enclosure"):
        relation = element.attr("rel") or ("alternate" if element.tag == "link" else element.tag)
        target = links.resolve(element.attr("href") or element.attr("url") or element.text)
        if target and relation in addresses:
            addresses[relation].append(target)
    blocks = [markdown.heading(2, f"[{title}]({addresses['alternate'][0]})" if addresses["alternate"] else title)]
    date = _date(entry)
    blocks.append(
        f"Published {date:%Y-%m-%d %H:%M} UTC" if date else markdown.paragraph(_plain(_field(entry, *_DATES)))
    )
    summary, body = (
        body_blocks(field, links) if (field := _field(entry, *names)) else []
        for names in (("summary", "description"), ("encoded", "content"))
    )
    if not (summary or body) and (nested := entry.select_one("description")):
        summary = body_blocks(nested, links)
    blocks += [*_not_repeated(summary, body), *body, "\n".join(_details(entry))]
    for target in addresses["enclosure"]:
        name = unquote(target.partition("?")[0].rpartition("/")[2])
        blocks.append(f"[{markdown.escape(markdown.tidy(name)) or 'Attachment'}]({target})")
    return blocks


def _not_repeated(summary: list[str], body: list[str]) -> list[str]:
    """The sentences that only the summary has, since either may be the one that is edited."""
    if not (summary and body):
        return summary
    said = _letters(" ".join(body))
    lines = (line for block in summary for line in block.split("\n"))
    return ["\n".join(line for line in lines if _letters(_CUT_SHORT.sub("", line)) not in said)]


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


def _details(entry: Element) -> list[str]:
    """Its other short fields, such as a category, a price or a version, in an order of our own."""
    fields = (each for each in entry if isinstance(each, Element) and not _NO_DETAIL.fullmatch(each.tag))
    values = [(each.tag, _value(each)) for each in fields]
    # An application's feed of updates may keep one address for all its versions.
    files = entry.select(":scope > enclosure")
    values += ((name, markdown.tidy(file.attr(name) or "")) for file in files for name in _OF_A_FILE)
    values += ((flag.tag, "yes") for flag in entry.select("criticalUpdate") if not _plain(flag))
    return sorted(f"- {markdown.escape(f'{name}: {value}')}" for name, value in values if value)


def _value(field: Element) -> str:
    """That of a field with fields of its own, such as a product's variant, names each of them."""
    if not (parts := field.select(":not(:has(*))")):
        value = _plain(field) or markdown.tidy(field.attr("term") or "")
        return value if len(value) <= _LONGEST_DETAIL and "://" not in value else ""
    named = ((each.tag, _value(each)) for each in parts if each.tag == "title" or not _NO_DETAIL.fullmatch(each.tag))
    return ", ".join(f"{name} {value}" for name, value in named if value)


def body_blocks(field: Element, links: Links) -> list[str]:
    markup = field.inner_html if field.select_one("*") else field.text
    if field.attr("type") == "text" or not _MARKUP.search(markup):
        return [markdown.paragraph(field.text)]
    tree = turbohtml.parse(markup, positions=False).remove("script, style")
    # An entry's own headings rank below its title.
    for heading in tree.select("h1, h2"):
        heading.tag = "h3"
    spell_out_signs(tree)
    return to_blocks([tree], links)


def _field(parent: Element, *names: str) -> Element | None:
    children = [child for child in parent if isinstance(child, Element) and child.tag in names and child.text.strip()]
    return min(children, key=lambda child: names.index(child.tag), default=None)


def _plain(field: Element | None) -> str:
    text = field.text if field else ""
    # A title may speak of a <div> without being markup.
    return markdown.tidy(turbohtml.parse(text).text if _TAG.search(text) else _ENTITY.sub(_character, text))


def _character(entity: re.Match[str]) -> str:
    return unescape(entity[0])


def _date(entry: Element) -> datetime | None:
    text = _plain(_field(entry, *_DATES))
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            date = parse(text)
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None
