"""Chrome that no markup names, in a language that watcher does not know. «old¦new» marks what differs."""

import codecs
import json
import random

import pytest

from tests.support.reading import is_change, read, reader, versions
from watcher.extract.chrome.measures import Measures
from watcher.extract.chrome.model import WEIGHTS

WORDS = codecs.encode("harbour ferry ticket tide winter deck pier route lamp sails north crew fare", "rot13").split()


def links(count, last="", seed=0):
    chance = random.Random(seed)
    labels = [" ".join(chance.choices(WORDS, k=chance.randint(1, 2))).title() for _ in range(count)] + [last]
    return (
        "<ul>" + "".join(f'<li><a href="/{seed}-{n}">{label}</a>' for n, label in enumerate(labels) if label) + "</ul>"
    )


def text(count, seed=0):
    chance = random.Random(seed)
    return "".join(f"<p>{' '.join(chance.choices(WORDS, k=chance.randint(25, 60)))}.</p>" for _ in range(count))


def site(*, top="", menu="", side="", end="", foot="", after="", box="", seed=0):
    columns = "".join(f"<div class=c><b>{WORDS[n]}</b>{links(5, foot * (n == 1), seed + n)}</div>" for n in range(3))
    return f"""
        <body><div class=a1>{top}<div class=a2>{links(7, menu, seed)}</div></div>
        <div class=b1><div class=b2><h1>Sreevrf</h1>{text(8, seed)}{end}</div>
        <div class=b3><div class=b4><h3>Dhvpx yvaxf</h3>{links(8, side, seed + 9)}</div>{box}</div></div>
        <div class=d1>{columns}<p>© 2026 Sreevrf</p></div>{after}</body>
    """


def cards(*names):
    return "".join(f"<div class=k><h3><a href=/{name}>{name}</a></h3><p>Sbe {name} hfref</p></div>" for name in names)


NOISE = {
    "menu": {"menu": "«Fubc¦Fgber»"},
    "sidebar": {"side": "«Fubc¦Fgber»"},
    "footer": {"foot": "«Fubc¦Fgber»"},
    "menu with explanations": {
        "top": "<ul>"
        + "".join(
            f"<li><a href=/{n}>{n}</a><p>Nyy nobhg gur {n}, va bar cynpr</p>" for n in [*WORDS[:8], "«fubc¦fgber»"]
        )
        + "</ul>"
    },
    "date above the menu": {"top": "<span>«Zbaqnl, 3 Znl¦Ghrfqnl, 14 Whar» 2027</span>"},
    "promotion": {"top": "<div><p>«Join our webinar on tides.¦Black Friday: 20% off all fares.»</p></div>"},
    "scrap below the footer": {"after": "<div>irefvba «4.18.0¦4.19.2»</div>"},
    "overlay": {
        "after": "«¦<div style='position:fixed;bottom:0'><p>Jr hfr gurz. Nyy bs gurz.</p><button>Lrf</button></div>»"
    },
    "route announcer": {"after": "<p aria-live=assertive role=alert style='clip:rect(0 0 0 0)'>«¦Sreevrf»</p>"},
    "weather": {"box": "<div class=b4>«18°C Enval¦23°C Fhaal»</div>"},
    "visitors": {"box": "<div class=b4><h3>Statistik Pengunjung</h3><p>Hari ini: «96¦311»</p></div>"},
}
NEWS = {
    "notice above the menu": {"top": "<div><p>Gur cvre vf «bcra¦fuhg» hagvy gur fgbez unf cnffrq.</p></div>"},
    "release above the menu": {"top": "<div><p>Announcing Ferry «2.1¦2.2», with a faster ramp.</p></div>"},
    "figure above the menu": {"top": "<div><b>«41¦42»</b></div><div>Pnfrf</div>"},
    "count in the sidebar": {"box": "<div class=b4><h3>Qrathr</h3><p>Pnfrf: «1,402¦1,577»</p></div>"},
    "words in the sidebar": {"box": "<div class=b4><h3>Snve</h3><p>«Ba Sevqnl¦Cbfgcbarq»</p></div>"},
    "file in the sidebar": {"box": "<div class=b4><a href=/view/«6¦7»>Ercbeg (PDF)</a></div>"},
    "last link of the text": {"end": links(3, "«Fubc¦Fgber»", 77)},
    "last link in a box": {"end": "<div><a href=/«1¦2»>Fhozvg n cncre</a></div>"},
    "cards in the sidebar": {"box": f"<div class=b4>{cards('Thyy', '«Ureba¦Chssva»')}</div>"},
    "earlier versions": {"box": "<div class=b4><ul><li><a href=/v«1¦2»>«3 Znl 2026¦9 Whar 2027»</a></ul></div>"},
    "weekly reports": {
        "box": "<div class=b4><ul>"
        + "".join(f"<li><a href=/{n}>Jrrx {n}</a>" for n in ("«9¦10»", 8, 7))
        + "</ul></div>"
    },
    "lone link in the sidebar": {"box": "<div class=b4><p>15 pnfrf</p><a href=/m/«1¦2»>Ohyyrgva</a></div>"},
    "linked cards": {
        "box": "".join(f"<a href=/{n}><div>{n}</div><div>«Verynaq¦Xraln»</div></a>" for n in WORDS[:4]),
    },
    "hours beside the weather": {"box": "<div><h3>Pyvavp</h3><p>9 gb «17¦19»</p><p>18°C</p></div>"},
    "words by a picture's credit": {
        "box": "<div><figure><figcaption>© Ann Lind</figcaption></figure><p>Gur «cvre¦enzc» vf fuhg.</p>"
        + f"{links(4, seed=5)}</div>"
    },
    "ticker": {"top": "<div><a href=/«1¦2»>Pubyren bhgoernx qrpynerq va «Abegu¦Qrygn» Cebivapr</a></div>"},
    "cards after the text": {"end": f"<div>{cards('Thyy', 'Grea', '«Ureba¦Chssva»')}</div>"},
    "table made of boxes": {
        "end": "<div>"
        + "".join(f"<div class=r><a href=/{n}>{n}</a><div>«{n}¦{n[::-1]}»</div></div>" for n in WORDS[:4])
        + "</div>"
    },
    "revision in the footer": {"after": "<p>Page last updated «1¦8» June 2027</p>"},
}


@pytest.mark.parametrize("name", NOISE)
def test_unnamed_chrome_is_no_change(name):
    assert not is_change(*versions(site(**NOISE[name])))


@pytest.mark.parametrize("name", NEWS)
def test_news_among_it_is_a_change(name):
    for seed in range(10):
        assert is_change(*versions(site(seed=seed, **NEWS[name]))), seed


def test_headlines_count_on_a_page_that_has_nothing_else():
    headlines = ["«Can YOU believe this?¦Get ready for this one!»", "We try the new boat so you need not"] * 3
    column = "".join(f"<p><a href=/{n}>{headline} Our {WORDS[n]} story</a></p>" for n, headline in enumerate(headlines))
    assert is_change(*versions(f"<nav>{links(4)}</nav><div><div>{column}</div></div><footer>© News</footer>"))


def test_every_paragraph_is_kept_whatever_surrounds_it():
    for seed in range(60):
        chance = random.Random(seed)
        parts = [text(chance.randint(1, 3), seed + n) for n in range(chance.randint(1, 6))]
        boxes = parts + [links(chance.randint(1, 30), seed=seed + n) for n in range(chance.randint(0, 4))]
        chance.shuffle(boxes)
        snapshot = read(
            "<body><h1>Sreevrf</h1>" + "".join(f"<div class=s{n}>{box}</div>" for n, box in enumerate(boxes))
        )
        for paragraph in "".join(parts).replace("</p>", "").split("<p>"):
            assert paragraph in snapshot, seed


def test_a_page_of_links_is_content():
    assert is_change(*versions(f"<body><div>{links(6)}</div><div><h1>Yvaxf</h1>{links(40, '«Fubc¦Fgber»', 5)}</div>"))


def test_a_list_of_members_above_a_late_title_is_content():
    members = "".join(f"<div><a href=/{n}>{n}</a><br>«Terra¦Oyhr» cnegl</div>" for n in WORDS)
    assert is_change(*versions(f"<body><div>{members}</div><h1>Zrzoref</h1>"))


def test_what_the_model_leaves_out_is_shown():
    left_out = reader(site(side="Fgber")).read(explain=True).left_out
    assert any(part.reason == "shaped and placed like chrome" and "Fgber" in part.text for part in left_out)


def test_the_trees_were_trained_on_these_measures():
    assert json.loads(WEIGHTS.read_text())["measures"] == list(Measures._fields)


def test_unnamed_chrome_through_the_command(archive, web):
    before, after = versions(site(menu="«Fubc¦Fgber»", side="«Byq¦Arj»", foot="«Wbof¦Pnerref»"))
    archive.configure(web.watch("ferries", before))
    archive.run()
    web["/ferries"] = after
    assert archive.run() == {"ferries": "unchanged"}
    web["/ferries"] = after.replace("<h1>Sreevrf</h1>", "<h1>Sreevrf</h1><p>No boats on Sunday.</p>")
    assert archive.run() == {"ferries": "changed"}
    assert "Fgber" not in archive.watcher("diff", "ferries").out
