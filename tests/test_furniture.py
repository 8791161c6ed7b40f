"""Changes to furniture that extraction keeps, because nothing names it. «old¦new» marks what differs."""

import json
import random
import re

import pytest

from tests.support.reading import is_change, versions
from watcher.compare.furniture import MEASURES, WEIGHTS
from watcher.extract import phrasing

TEXT = "".join(
    f"<p>The {boat} crosses the harbour all year, and takes bicycles and prams whenever there is room on deck.</p>"
    for boat in "Gull Tern Heron Puffin Petrel Gannet Curlew Plover".split()
)
LINKS = "".join(f"<li><a href=/{n}>{name}</a>" for n, name in enumerate("Routes Piers Fares Crew Jobs Press".split()))


def site(strip="", box="", text=TEXT):
    return f"""
        <body><div class=a1><ul>{LINKS}</ul></div><div class=a2>{strip}</div>
        <div class=b1><div class=b2><h1>Harbour ferries</h1>{text}</div><div class=b3>{box}</div></div>
        <div class=c1><ul>{LINKS}</ul><p>© 2026 Ferries</p></div></body>
    """


FURNITURE = [
    "«¦<p>Tell us what you think of our website.</p><a href=/survey>Take the short survey</a>»",
    "<p>«Get our free app for your phone!¦Listen to our new podcast!»</p>",
    "<p>«Welcome to our website¦Thanks for visiting our website»</p>",
    "<p>Tenemos «37¦112» invitados conectados</p>",
    "<p>«Wie gefällt Ihnen unsere Website?¦Machen Sie bei unserer Umfrage mit!»</p>",
    "<p>This page refreshes in «52¦17» seconds</p>",
    "<p>«アプリをダウンロード¦メールマガジンに登録しませんか»</p>",
]
STATEMENTS = [
    "«¦<p>No sailings on Sunday because of high winds.</p>»",
    "<p>Hotline: 555-«0158¦0199»</p>",
    "<p>Casos confirmados: «1.402¦1.577»</p>",
    "<p>Inscriptions jusqu’au «15¦30» septembre</p>",
    "<p>«Die Fähre fährt wieder.¦Der Anleger ist bis Freitag gesperrt.»</p>",
    "<div>Heute «geöffnet¦geschlossen»</div>",
    "<div>«No hay citas¦Pide tu cita aquí»</div>",
    "<div>Server: «Online¦Offline»</div>",
    "<div>今日«开放¦闭馆»</div>",
    "<div>Wassertemperatur: «14¦19» °C</div>",
    "<div>Join us online: <a href=//meet.example/j/«8812345¦9954321»>Meeting link</a></div>",
    "<p>Get version 5.2.«1¦2» now!</p>",
    "<p>Download our app: <a href=/app-«1¦2».apk>Get the app</a></p>",
    "<p>Page last updated «3¦9» May 2026</p>",
    "<table><tr><th>Day<th>Visitors online<tr><td>Today<td>«37¦112»</table>",
]


@pytest.mark.parametrize("place", ["strip", "box"])
@pytest.mark.parametrize("part", FURNITURE)
def test_furniture_is_no_change_and_hides_none(part, place):
    old, new = versions(site(**{place: part}))
    assert not is_change(old, new) and not is_change(new, old)
    assert is_change(old, new.replace("bicycles", "horses", 1))
    assert is_change(old, new, content="page")


@pytest.mark.parametrize("place", ["strip", "box"])
@pytest.mark.parametrize("part", STATEMENTS)
def test_a_statement_in_the_same_place_is_a_change(part, place):
    old, new = versions(site(**{place: part}))
    assert is_change(old, new) and is_change(new, old)


LONG_TEXT = TEXT + TEXT.replace("harbour", "sound")


@pytest.mark.parametrize("place", ["strip", "box"])
@pytest.mark.parametrize(
    "part",
    [
        *STATEMENTS,
        "<div>Call our helpline: 0800 «111 222¦333 444»</div>",
        "<div><h3>Become a member</h3><p>Join today for just £«35¦48» a year</p></div>",
        "<div><h3>Opening hours</h3><p>Mon–Fri 8:00–«18:30¦16:00»</p></div>",
        "<div>Nächster Lauf: «12¦26».06.2027</div>",
        "<div>Heute geöffnet: 9:00 – «18¦14»:00 Uhr</div>",
        "<div>«12–14¦19–21» June 2027</div>",
    ],
)
def test_a_statement_beside_a_long_text_is_a_change(part, place):
    assert is_change(*versions(site(**{place: part}, text=LONG_TEXT)))


@pytest.mark.parametrize("text", [TEXT, LONG_TEXT], ids=["short", "long"])
@pytest.mark.parametrize(
    "part",
    [
        "<section><p>«You can unsubscribe at any time.¦To unsubscribe, write to us by post.»</p></section>",
        "<div>«¦Thanks for reading. This blog ends here.»</div>",
        "<div><div class=callout><p>Press <kbd>Ctrl</kbd>+<kbd>«K¦E»</kbd> to search.</p></div></div>",
        "<div>«¦<div class=message><a href=/u/ash>ash</a> Just now<div>Fixed, thanks!</div></div>»</div>",
        "<div><button>«Zgłoś się¦Rekrutacja zakończona»</button></div>",
        "<div><button>«Sign this petition¦Signing has ended»</button></div>",
        "<div><button>Descargar «2.6.4¦3.0»</button></div>",
        "<div><a class=btn href=/book>«Book online¦Join the waiting list»</a></div>",
        "<div><a href=/«2026¦2027».html>Signing key</a></div>",
    ],
)
def test_the_end_of_a_text_counts_however_it_reads(part, text):
    assert is_change(*versions(site(text=text + part)))


@pytest.mark.parametrize(
    "bar",
    [
        "<div class=announcement-bar>The free plan ends on «30 June¦31 March». <a href=/go>Upgrade now</a></div>",
        "<div>Het water is afgesloten tot «15 maart¦12 april»</div>",
    ],
)
def test_a_statement_above_the_menu_is_a_change(bar):
    assert is_change(*versions(f"{bar}<nav><ul>{LINKS}</ul></nav><main><h1>Harbour ferries</h1>{TEXT}</main>"))


def test_noise_elsewhere_lends_a_change_no_cover():
    for part in STATEMENTS:
        assert is_change(*versions(site(strip=FURNITURE[1] + FURNITURE[2], box=part)))


@pytest.mark.parametrize(("pets", "expected"), [("Dogs", False), ("«Dogs¦Cats»", True)])
def test_furniture_may_change_while_text_shifts_out_of_the_chrome(pets, expected):
    shifted = f"«<form><input>¦<div>»<p>{pets} travel free, and need no ticket of their own.</p>«</form>¦</div>»"
    old, new = versions(site("«¦<p>Get our free app for your phone!</p>»", text=TEXT + shifted))
    assert is_change(old, new) == is_change(new, old) == expected


def test_furniture_may_change_its_picture_and_its_link():
    assert not is_change(*versions(site(box=f"<img src=/«phone¦radio».png alt=«Phone¦Radio»>{FURNITURE[1]}")))
    assert not is_change(*versions(site(box="<p>Please <a href=/«a¦b»>take our survey</a> about this website!</p>")))


def test_lines_that_a_rule_picks_out_count():
    old, new = versions(site(box=FURNITURE[1]))
    assert is_change(old, new, keep_lines=["our", "Gull"])


def test_a_date_is_a_clock_only_above_the_content():
    part = "<div>«Martes, 13¦Jueves, 15» de mayo de 2025</div>"
    assert not is_change(*versions(site(strip=part)))
    assert is_change(*versions(site(box=part))) and is_change(*versions(site(text=TEXT + part)))


def test_a_paragraph_of_the_text_counts_however_it_reads():
    chance = random.Random(4)
    for part in [part for part in FURNITURE if not re.search(r"«\d", part)] * 2:
        paragraphs = TEXT.split("<p>")
        paragraphs[chance.randint(1, 8)] += part
        assert is_change(*versions(site(text="<p>".join(paragraphs))))


@pytest.mark.parametrize(
    "sentence",
    [
        "Do not reply to us, and do «¦not »share this page with your friends.",
        "Click «Save and then click Cancel¦Cancel and then click Save» to continue.",
        "«Ann follows Bob¦Bob follows Ann» on all of our social channels.",
    ],
)
def test_a_sentence_that_only_repeats_or_moves_its_own_words_is_edited(sentence):
    box = f"<div><div><div><span>{sentence}</span></div></div></div>"
    assert is_change(*versions(f"<nav><ul>{LINKS}</ul></nav><main><h1>Ferries</h1>{LONG_TEXT}{box}</main>"))


def test_through_the_command(archive, web):
    old, new = versions(site(box=FURNITURE[1]))
    archive.configure(web.watch("a", old))
    archive.run()
    preview = archive.watcher("preview", "a").out
    assert "Get our free app" in preview.partition("taken for the site's furniture")[2]
    web["/a"] = new
    assert archive.run() == {"a": "unchanged"}
    web["/a"] = new.replace("bicycles", "horses", 1)
    assert archive.run() == {"a": "changed"}
    assert "horses" in archive.subjects()[0] and "podcast" in archive.content("a")


def test_any_text_has_odds():
    chance = random.Random(2)
    for _ in range(300):
        text = "".join(chance.choices("ab 1٣.,:-\0\ud800漢ไ|", k=chance.randint(0, 12)))
        assert -100 < phrasing.furniture_odds(text) < 100 and -100 < phrasing.notice_odds(text) < 100


def test_the_weights_are_for_these_measures():
    assert json.loads(WEIGHTS.read_text())["measures"] == MEASURES
