"""What a page says or offers without words or a plain link. «old¦new» marks what differs."""

import pytest

from tests.support.reading import is_change, read, versions
from tests.support.web import page
from tests.test_everyday_pages import site


def cell(markup):
    return f"<table><tr><th>Boat<th>Lift<tr><td>Gull{markup}</table>"


FILES = [
    """<button onclick="window.open('/files/fares-«2026¦2027».pdf')">Fares</button>""",
    """<a href=# onclick="location.href='/files/fares-«2026¦2027».pdf'">Fares</a>""",
    """<a href="javascript:openDoc('/files/fares-«2026¦2027».pdf')">Fares</a>""",
    """<table><tr><th>Day<th>Paper<tr onclick="location='/«a¦b».pdf'"><td>Monday<td>Agenda</table>""",
    """<input type=button value=Fares onclick="window.open('/fares-«2026¦2027».pdf')">""",
    """<img src=/pdf.gif onclick="window.open('/fares-«2026¦2027».pdf')">""",
    """<span role=button onclick="window.open('/fares-«2026¦2027».pdf')">Fares</span>""",
    "<button data-href=/files/fares-«2026¦2027».pdf>Download</button>",
    "<form action=/files/tides-«1.2¦1.3».zip><button>Go</button></form>",
    "<form><select><option>Minutes<option value=/jan.pdf>January«¦<option value=/feb.pdf>February»</select></form>",
    "<map><area href=/decks/«2026¦2027».pdf alt=Decks></map>",
    "<a class=btn href=/tides-«1.2¦1.3».AppImage>Get it</a>",
    "<p><a href='/view?file=fares-«2026¦2027».pdf'>Read more</a></p>",
    "<p><a href=/docs/fares-«2026¦2027».pdf/view>Read more</a></p>",
    "<p><a href='magnet:?xt=urn:btih:«9f86d081884c7d659a2f¦60303ae22b998861bce3»'>Torrent</a></p>",
    "<iframe src='/viewer.html?file=%2Ffiles%2F«a¦b».pdf&zoom=1'></iframe>",
    "<iframe src=about:blank data-src=/files/«a¦b».pdf></iframe>",
    "«¦<iframe src=https://office.example/forms/d/e/1FAIpQL/viewform></iframe>»",
    "<video controls><source src=/briefing-«jan¦feb».mp4></video>",
    "<input readonly value='pip install tides==«1.2.0¦1.3.0»'>",
    "<input readonly value=https://get.example/tides-«1.2¦1.3».tar.gz>",
    "<textarea readonly>ssh-ed25519 AAAAC3Nza«C1lZDI1¦X9pQr77»NTE5</textarea>",
]
STATES = [
    cell("<td><img src=/i/«yes¦no».png>"),
    cell("<td><img src=/i/«green¦red».gif>"),
    cell("<td><svg><use href='/icons.svg#«check¦close»'/></svg>"),
    cell("<td><span class=«check¦cross»></span>"),
    cell("<td bgcolor=«green¦red»>&nbsp;"),
    cell("<td class=«slot-booked¦free»>10:00"),
    "<p>North pier <span class='status status-«green¦red»'></span></p>",
    "<ul><li><span class='dot dot-«ok¦down»'></span> Bookings<li>Tickets</ul>",
    "<p><abbr title=«Closed¦Open»>●</abbr> North pier</p>",
    "<p>Fire danger: <img src=/i/«1¦3».png alt=«Low¦High» width=40></p>",
    "<a class='btn «disabled¦»' href=/book>Book now</a>",
    "<fieldset «disabled¦»><input name=a><button>Book now</button></fieldset>",
    "<input type=radio id=a «¦disabled»><label for=a>Tuesday 10:00</label>",
    "<div class=«d-none¦box»><p>The slipway is closed for repairs.</p></div>",
    "«¦<a class=btn href=/results>View results</a>»",
    "«¦<a class=cta href=/apply>Start your application</a>»",
]
PICTURES = [
    "<p><img src=/up/timetable-«2026¦2027».jpg></p>",
    "<figure><img data-lazy-src=/up/fares-«old¦new».png src=data:,><figcaption>Fares</figcaption></figure>",
    "<p><a href=/up/map-«1¦2».jpg><img src=/up/thumb.jpg></a></p>",
    "<p><img alt=Menu src='/photo/«8f3a11bc77aa01ef¦77aa01ef8f3a11bc»?w=800'></p>",
    "<p><img alt=Version src=/badge/version-«1.2.0¦1.3.0»-blue></p>",
]
NOISE = [
    "<p><img alt=Basin src=/show/16435«¦/637232796902570000»></p>",
    "<p><img alt=Basin src='/w_«800¦900»/8f3a11bc77aa01ef=w«800¦900»'></p>",
    "<p><img alt=Basin src=/8f3a11bc77aa01ef/«1200x900¦1600x1200»></p>",
    f"<p><img alt=Basin src=/signed/«{'aB3d' * 20}¦{'Zk81' * 20}»></p>",
    "<p><img src='https://cdn«1¦2».example/up/basin.jpg?v=«111¦222»'></p>",
    "<p><img src=/up/basin«.jpg¦-scaled.jpg»></p>",
    "<p><img src=/up/basin«.png¦@2x.avif»></p>",
    "<p><img src=/up/basin_«480x¦1024x1024».jpg></p>",
    "<p><img «data-lazy¦src»=/up/basin.jpg></p>",
    "<p>See the map. <img src=/up/basin.jpg alt='«¦The basin»'></p>",
    "<p><img src=/captcha/«8f3a11bc¦77aa01ef».png></p>",
    "<p><img src=/p/«8f3a11bc¦77aa01ef».png height=1></p>",
    "<h3>Ash</h3><img class=avatar src=/u/«8f3a11bc¦77aa01ef».png>",
    "<p><a href='https://pins.example/new?media=/«a¦b».jpg'><img src=/pin.png alt=Pin></a></p>",
    "<video autoplay src=/waves-«1¦2».mp4></video>",
    "<iframe src=https://ads.example/slot/«1¦2»></iframe>",
    """<button onclick="track('«a¦b».zip')">Close</button>""",
    "<input readonly value='«01/15/2027 10:15¦01/16/2027 11:47» AM'>",
    "<input readonly value=https://example.org/s/«aB3dE9¦Zk81Qp»>",
    "<input readonly name=token value=«aB3dE9xx71Kq¦Zk81Qp00aa1B»>",
    "<div><span class='status-dot bg-«green¦red»-500'></span><img src=/ash.png> Ash</div>",
    "<div><span class='indicator arrow-«up¦down»'></span> Details</div>",
    "<p>Weather: <img src=/w/«sun¦rain».png alt=«Sunny¦Rain» width=24></p>",
    cell("<td class=accordion-«closed¦open»>Yes"),
    cell("<td><svg class=text-«red¦blue»-500></svg>"),
    cell("<td><span class=«no-print¦spacer»></span>"),
    "<div class=tab-pane «hidden¦»><p>The slipway is closed for repairs.</p></div>",
    "<form><label><input type=radio>North pier</label>«¦<a class=btn href=/poll>View results</a>»</form>",
]


@pytest.mark.parametrize("sentences", [2, 24])
@pytest.mark.parametrize("part", FILES + STATES + PICTURES)
def test_it_is_a_change(part, sentences):
    assert is_change(*versions(site(part, sentences)))


@pytest.mark.parametrize("sentences", [2, 24])
@pytest.mark.parametrize("part", NOISE)
def test_what_looks_like_it_is_none(part, sentences):
    assert not is_change(*versions(site(part, sentences)))


def test_a_tick_and_a_cross_are_told_by_their_files():
    assert read(cell("<td><img src=/yes.png><tr><td>Tern<td><img src=/no.png>")).endswith("| ✓ |\n| Tern | ✗ |\n")


def test_a_file_behind_a_control_is_linked_once_by_its_label():
    opens = """onclick="window.open('/a.pdf')" """
    for part in (f"<button {opens}>Fares</button>", f"<div {opens}><a href=/a.pdf>Fares</a></div>"):
        assert read(site(part, 0)) == "# Ferries\n\n[Fares](https://example.org/a.pdf)\n"


def test_a_card_that_opens_a_file_keeps_all_its_text():
    card = f"""<a href=# onclick="window.open('/a.pdf')"><h2>Fares</h2>{"<p>They rise each spring.</p>" * 20}</a>"""
    text = read(site(card, 0))
    assert "## [Fares](https://example.org/a.pdf)" in text and "They rise each spring." in text


def test_a_run_shows_both_files_that_a_button_opened(archive, web):
    old, new = (page("The fares change each spring.", each) for each in versions(FILES[0]))
    archive.configure(web.watch("fares", old))
    archive.run()
    web.watch("fares", new)
    assert archive.run() == {"fares": "changed"}
    diff = archive.git("show", "--", "snapshots/fares/content.md")
    assert f"-[Fares]({web.url('/files/fares-2026.pdf')})\n+[Fares]({web.url('/files/fares-2027.pdf')})" in diff
