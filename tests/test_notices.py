"""Bars and pop-ups, which hold notices and promotions alike. «old¦new» marks what differs."""

import pytest

from tests.support.reading import is_change, read, versions
from tests.test_furniture import LINKS, LONG_TEXT

BARS = [
    "<div><p>{}</p></div>",
    "<div><p>{} <a href=/news>What this means for you</a></p></div>",
    "<div><a href=/news>{}</a></div>",
    "<div class=announcement-bar><span>{}</span><button>Close</button></div>",
    "<div class=top-bar><div>{} <a href=/news>Details</a></div></div>",
    "<div class=cta-strip><p>{}</p><a class=button href=/contact>Contact us</a></div>",
    "<aside><p>{} <a href=/news>Read our statement</a></p></aside>",
    "<marquee><a href=/news>{}</a></marquee>",
]
NOTICES = [
    "Boil your tap water before drinking until further notice.",
    "Lifts at Central are out of order",
    "La mairie sera fermée lundi.",
    "明日は臨時休業いたします",
]
PAGES = [
    "{bar}<header><nav><ul>{links}</ul></nav></header><main><h1>Ferries</h1>{text}</main>",
    "<header><nav><ul>{links}</ul></nav>{bar}</header><main><h1>Ferries</h1>{text}</main>",
    "<header><nav><ul>{links}</ul></nav></header><main>{bar}<h1>Ferries</h1>{text}</main>",
    "{bar}<div class=a1><ul>{links}</ul></div><div class=b1><h1>Ferries</h1>{text}</div>",
]
POP_UPS = [
    "<div class='fixed bottom-0 z-50'><p>{}</p><button>Close</button></div>",
    "<div class='modal fade' role=dialog style=display:none><div><p>{}</p></div><button>Close</button></div>",
    "<div style='position:fixed;bottom:0'><b>{}</b> <a href=#>Dismiss</a></div>",
    "<div class=toast role=status>{}</div>",
]
PAGES_WITH_AN_END = [
    "<main><h1>Ferries</h1>{text}</main><footer><ul>{links}</ul><p>© 2026 Ferries</p></footer>{bar}",
    "<div class=b1><h1>Ferries</h1>{text}</div><div class=c1><ul>{links}</ul><p>© 2026 Ferries</p></div>{bar}",
]
LONG_NOTICE = """
    Because of storm damage to the slipway at North Pier, all sailings will leave from the old fish quay until repairs
    are finished. The quay is a ten minute walk from the terminal and there is no parking beside it, so please allow
    extra time. Tickets that you have already bought remain valid, and staff will show you the way. We are sorry.
"""


def page(layout, bar):
    return versions(layout.format(bar=bar, links=LINKS, text=LONG_TEXT))


@pytest.mark.parametrize("layout", PAGES, ids=["top", "header", "main", "unnamed"])
@pytest.mark.parametrize("bar", BARS)
def test_a_notice_is_a_change_in_any_bar_and_a_promotion_is_none(bar, layout):
    for notice in NOTICES:
        old, new = page(layout, f"«¦{bar.format(notice)}»")
        assert notice in read(new)
        assert is_change(old, new) and is_change(new, old), notice
    assert not is_change(*page(layout, bar.format("«Get 20% off your first order¦Download our free app today»")))


@pytest.mark.parametrize("layout", PAGES_WITH_AN_END, ids=["named", "unnamed"])
@pytest.mark.parametrize("pop_up", POP_UPS)
def test_so_it_is_after_the_footer(pop_up, layout):
    for notice in NOTICES:
        old, new = page(layout, f"«¦{pop_up.format(notice)}»")
        assert notice in read(new)
        assert is_change(old, new) and is_change(new, old), notice
    for other in ("Download our free app today", "Your session has expired. Please log in again."):
        assert not is_change(*page(layout, f"«¦{pop_up.format(other)}»")), other


@pytest.mark.parametrize(
    "bar",
    [
        "<footer>«¦<p>Our office is closed from 24 December to 2 January.</p>»<p>© 2026 Ferries</p></footer>",
        "<nav><a href=/a>Piers</a>«¦<div>Our phone lines are down this morning, please email instead.</div>»</nav>",
        "<header>«¦<span>North Pier is closed until further notice.</span>»<ul><li><a href=/a>Piers</a></ul></header>",
        "<div class=top-bar>«¦<a href=/news>Sailings cancelled today</a>»</div>",
        "<header><ul class=ticker><li><a href=/1>Fares</a>«¦<li><a href=/2>Pier closed until May</a>»</ul></header>",
        "<div «hidden¦»>North Pier is closed for repairs until further notice.</div>",
        "<dialog><p>North Pier is closed for repairs until further notice.</p><p>Ask for «Ann¦Tom».</p></dialog>",
        f"<dialog>«¦<p>{LONG_NOTICE}</p>»</dialog>",
    ],
    ids=["footer", "menu", "bare", "brief", "ticker", "shown", "rest of a pop-up", "long"],
)
def test_a_notice_may_be_anywhere(bar):
    assert is_change(*page(PAGES[0], bar))


def test_a_rate_above_an_unnamed_menu_is_a_change():
    assert is_change(*page(PAGES[3], "<ul><li>Policy rate «4.25¦4.50»%<li>Inflation target 3%</ul>"))


def test_small_print_and_teasers_are_no_notices():
    small_print = "<p>Ferries Ltd is registered in Scotland. All prices include VAT.</p>"
    teaser = "<div><a href=/{0}>From our blog</a><p>The {0} pier is closed until further notice.</p></div>"
    footer = f"<footer>{teaser.format('North')}{teaser.format('South')}{small_print}</footer>"
    assert read(f"<main><h1>Ferries</h1>{LONG_TEXT}</main>{footer}") == read(f"<h1>Ferries</h1>{LONG_TEXT}")


def test_a_promotion_that_is_marked_up_as_an_alert_is_no_change():
    bar = "«¦<div class='alert alert-info' role=alert>Treat yourself to a day at sea with lunch for two.</div>»"
    assert not is_change(*page(PAGES[2], bar))


def test_a_promotion_that_comes_with_a_notice_does_not_hide_it():
    bar = f"«¦<div><p>{NOTICES[2]}</p><p>Save 15% on all our courses with the promo code FERRY.</p></div>»"
    assert is_change(*page(PAGES[0], bar))


def test_an_alert_that_comes_after_the_footer_is_a_change():
    alert = f"«¦<div role=alert>{NOTICES[2]}</div>»"
    assert is_change(*versions(f"<h1>Ferries</h1>{LONG_TEXT}<p>© 2026 Ferries</p>{alert}"))


def test_the_descriptions_in_a_large_menu_are_no_notices():
    item = "<div><a href=/{0}>{0} lines and timetables</a><p>The {0} pier is closed on Mondays</p></div>"
    menu = "".join(map(item.format, ["North", "South", "West"]))
    assert "pier" not in read(f"<header>{menu}</header><main><h1>Ferries</h1>{LONG_TEXT}</main>")


@pytest.mark.parametrize(
    "prompt",
    [
        "<div><p>Diese Website verwendet Cookies.</p><a href=#>OK</a></div>",
        "<div><span>Ce site utilise des cookies pour mesurer son audience.</span><button>Continuer</button></div>",
    ],
)
def test_a_brief_cookie_prompt_is_left_out_and_the_same_words_in_a_policy_are_not(prompt):
    assert "ookies" not in read(f"<main><h1>Ferries</h1>{prompt}{LONG_TEXT}</main>")
    statement = prompt.partition("<a")[0].partition("<button")[0]
    assert "ookies" in read(f"<main><h1>Ferries</h1>{statement}</div>{LONG_TEXT}</main>")


def test_a_bar_that_links_a_file_is_kept():
    assert is_change(*page(PAGES[0], "<div class=cta><a href=/files/«a¦b».pdf>Get the form</a></div>"))


def test_through_the_command(archive, web):
    old, new = page(PAGES[0], f"«¦{BARS[3].format(NOTICES[0])}»")
    archive.configure(web.watch("a", old))
    archive.run()
    web["/a"] = new
    assert archive.run() == {"a": "changed"}
    assert "Boil your tap water" in archive.subjects()[0]
