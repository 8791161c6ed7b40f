"""Files that a page offers without a plain link: in a frame or a player, or behind a script, a form or a menu."""

import re

from turbohtml import Element, Text

from watcher.extract.links import file_offered

FRAMES = "iframe, embed, object, :is(audio, video)[controls]"
OPENERS = """
    [onclick*='.'], a[href^='javascript:'][href*='.'], :is(button, a):is([data-href], [data-url]), form[action*='.'],
    option[value*='.'], area[href]
"""
_FILM = re.compile(r"[^?#]+/(?:embed|video)/[\w-]{6,}(?=$|[?#])")
# As office suites publish a text, a sheet or a questionnaire.
_SHARED_DOCUMENT = re.compile(r"[^?#]+/(?:document|spreadsheets|presentation|forms|file)/d/[\w/-]{6,}")
_ADDRESS_IN_A_SCRIPT = re.compile(
    r"""(?:(?:open|download|pdf|doc|file|assign)\w{0,20}\(|location(?:\.href)? ?=) ?['"]([^'"\s]+)""", re.I
)
_HOLDS_AN_ADDRESS = ("data-href", "data-url", "action", "value", "href")


def link_frame(holder: Element) -> bool:
    source = holder.select_one("source") or holder
    address = holder.attr("data-src") or source.attr("src") or source.attr("data") or ""
    name = address.partition("?")[0].rpartition("/")[2] if holder.tag == "audio" else file_offered(address)
    for pattern, kind in () if name else ((_FILM, "Video"), (_SHARED_DOCUMENT, "Document")):
        if found := pattern.match(address):
            name, address = holder.attr("title") or kind, found[0]
    if name:
        holder.replace_with(_line_with_link(name, address))
    return bool(name)


def link_opener(opener: Element) -> bool:
    """What opens a file becomes a link to it, or gets one that stays when the control is left out."""
    address = next(filter(file_offered, _addresses_in(opener)), None)
    if not address or any(link.attr("href") == address for link in opener.select("a[href]")):
        return False
    if opener.tag in ("a", "button", "span"):
        opener.tag, opener.attrs["href"] = "a", address
    elif opener.tag in ("option", "area", "form", "input", "img"):
        label = (opener.text.strip() if opener.tag == "option" else opener.attr("alt")) or file_offered(address)
        holder = opener.closest("select") or opener
        (holder.closest("form") or holder).insert_before(_line_with_link(label, address))
    else:
        (opener.select_one("td:last-child") or opener).extend([Text(" "), _link(file_offered(address), address)])
    return True


def _addresses_in(opener: Element) -> list[str]:
    """An ordinary link has none: its target is kept already."""
    href = opener.attr("href") or ""
    is_script = href.startswith("javascript:")
    if opener.tag == "a" and href[:1] not in "#" and not is_script:
        return []
    scripts = f"{opener.attr('onclick') or ''} {href}"
    plain = (opener.attr(name) or "" for name in _HOLDS_AN_ADDRESS if not (is_script and name == "href"))
    return [*_ADDRESS_IN_A_SCRIPT.findall(scripts), *plain]


def _link(label: str, address: str) -> Element:
    return Element("a", {"href": address}, children=[Text(label)])


def _line_with_link(label: str, address: str) -> Element:
    return Element("p", children=[_link(label, address)])
