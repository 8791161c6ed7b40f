"""Cards and sections of the content that have something of the chrome about them. «old¦new» marks what differs."""

import pytest

from tests.support.reading import is_change, read, versions
from tests.test_furniture import LONG_TEXT


def page(part):
    return f"<nav><a href=/>Home</a></nav><main><article><h1>Ferries</h1>{LONG_TEXT}{part}</article></main>"


def cards(link):
    return page(
        f"<div><h2>North pier</h2><p>Boats leave every hour.</p>{link}</div>"
        "<div><h2>South pier</h2><p>Boats leave twice a day.</p><a href=/south>Read more</a></div>"
    )


@pytest.mark.parametrize(
    "link", ["<a href=/«north¦moved»>Read more</a>", "<a class=btn href=/«north¦moved»>See maps</a>"]
)
def test_a_cards_only_link_moves_to_its_heading(link):
    old, new = versions(cards(link))
    assert "## [North pier](https://example.org/north)\n" in read(old) and "Read more" not in read(old)
    assert is_change(old, new)


def test_the_words_of_that_link_are_no_change():
    assert not is_change(*versions(cards("<a href=/north>«Read¦Learn» more</a>")))


def test_a_heading_gets_neither_of_two_links():
    assert "## North pier\n" in read(cards("<p><a href=/a>Read more</a></p><p><a href=/b>Learn more</a></p>"))


@pytest.mark.parametrize(
    "part",
    [
        "<div><h3>Related posts</h3><ul><li><a href=/a>Gulls of the sound</a>"
        "<li><a href=/b>Terns of the harbour</a></ul><p>Those are all «six¦seven» of our boats.</p></div>",
        "<div class=drawer><h3>Other carriers</h3><p>These firms also cross the sound, though less often than we:</p>"
        + "".join(f"<li><a href=/{name}>{name} Shipping and Towing</a>" for name in "Ash Birch Cedar «Elm¦Fir»".split())
        + "</div>",
        "".join(
            f"<section><div><div><div><div><div class=promo><a href=/{at}>The {name} pier will get a new roof and a "
            "heated waiting room</a></div></div></div></div></div></section>"
            for at, name in enumerate(["north", "south", "«west¦east»"])
        ),
    ],
    ids=["text after related links", "drawer", "cards called promos"],
)
def test_it_is_content(part):
    old, new = map(read, versions(page(part)))
    assert old != new


def test_a_title_may_be_declared_on_a_span():
    assert read(f"<span role=heading aria-level=1>Ferries</span>{LONG_TEXT}").startswith("# Ferries\n")
