"""Where a picture comes from, and which pictures are content although nothing describes them."""

import re

from turbohtml import Element

UNDESCRIBED = "Picture"
# A GIF or an SVG with no description is a spacer or an ornament.
_PHOTO = re.compile(r"\.(?:jpe?g|png|webp|avif)(?=$|[?&#/])", re.IGNORECASE)
_SOURCES = ("data-src", "data-lazy-src", "data-lazy", "data-original", "src")
_SET_IN_THE_TEXT = ":is(p, figure) > *, :is(h1, h2, h3, h4) + *"
_EXHIBITS = f"img:is({_SET_IN_THE_TEXT}), a:is({_SET_IN_THE_TEXT}) > img"
_DESCRIBED_OR_DECORATIVE = """
    [alt]:not([alt='']), [role=presentation], [aria-hidden=true], [height='1'], [class*=avatar i], [src*=avatar i],
    [src*=captcha i]
"""
_ICON_PIXELS = 48


def source_of(picture: Element) -> str:
    """One that loads late has a placeholder as its `src`."""
    return next(filter(None, map(picture.attr, _SOURCES)), "")


def leads_to_photo(address: str) -> bool:
    """A link that shares one has it in its query."""
    return _PHOTO.search(address.partition("?")[0]) is not None


def is_small(picture: Element) -> bool:
    width = picture.attr("width") or ""
    return width.isdecimal() and len(width) < 3 and int(width) <= _ICON_PIXELS


def describe_exhibits(body: Element) -> None:
    """Pictures with no description that are set into the text, as a scanned menu or timetable is."""
    for picture in body.select(f":is({_EXHIBITS}):not({_DESCRIBED_OR_DECORATIVE})"):
        # One that links to a page is a banner or a teaser.
        link = picture.closest("a[href]")
        is_a_photo = leads_to_photo(link.attr("href") or "") if link else _PHOTO.search(source_of(picture))
        if is_a_photo and not is_small(picture):
            picture.attrs["alt"] = UNDESCRIBED
