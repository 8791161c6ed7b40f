"""What forums, shops, status pages and front pages do every day. «old¦new» marks what differs."""

import random
from datetime import timedelta

import pytest

from tests.support.reading import NOON, is_change, read, versions

SENTENCES = [
    f"<p>The {boat} crosses the {water} all year, and takes bicycles and prams whenever there is room on deck.</p>"
    for water in ("harbour", "sound", "bay")
    for boat in "Gull Tern Heron Puffin Petrel Gannet Curlew Plover".split()
]
A_DAY = (NOON - timedelta(days=1), NOON)


def site(part, sentences=16, side=""):
    text = "".join(SENTENCES[:sentences])
    return f"<nav><a href=/>Home</a></nav><main><h1>Ferries</h1>{text}{part}</main>{side}<footer>© Ferries</footer>"


def thread(part):
    post = "<div class=message><a href=/u/{0}>{0}</a><p>I took the early boat with {0}’s bicycle.</p>{1}</div>"
    return post.format("Ash", part) + post.format("Bea", "")


NOISE = [
    "«¦<div class=gdpr><p>We need your consent to analyse your visits.</p><button>Accept</button></div>»",
    thread("<div class=signature>Sailing since «1998¦2004». The yard opens in May.</div>"),
    thread("<div class=reactionsBar>Reactions: <a href=/r>«Cy¦Cy and Di»</a></div>"),
    thread("<div class=post-count>«4931¦4988» posts</div>"),
    thread("<div class=votes><a href=# class=up></a><span>«14¦16»</span></div>"),
    "<table><tr><th>Topic<th>Replies<th>Views<tr><td>Early boat<td class=replies>3<td class=views>«982¦1.1k»</table>",
    "<p>Users browsing this forum: «Ash and 4 guests¦Bea, Cy and 1 guest»</p>",
    "<div id=filters><label><input type=checkbox>Red</label>«¦<label><input type=checkbox>Oak frame</label>»</div>",
    "<div><a href=/compare>«17¦21» commits</a> to main since this release</div>",
    "<div><a href=/watchers>«61¦62» watching</a></div>",
    "<div><h3>Weekly Downloads</h3><p>«1,204,551¦1,187,093»</p></div>",
    "<div>Last pushed «6¦7» days by Ash</div>",
    "«¦<div><div>Jan 15, 2027</div><p>No incidents reported today.</p></div>»<p>The pier was mended.</p>",
    "<dl><dt>load(parser=&lt;function parse at 0x«7f3a1c2b9d30¦7f90e44a1b80»&gt;)</dl>",
    "<p>Only «46¦45» days until the spring regatta!</p>",
    "<p>Noch «9¦8» Tage bis zur Regatta.</p>",
    "<p>The yard has gone «211¦212» days without an accident.</p>",
    "<div>Order within «4 hrs 12 mins¦3 hrs 48 mins» to get it by «Fri, Jan 15¦Sat, Jan 16»</div>",
    "<p>Order today and get it between «Jan 18 and Jan 20¦Jan 19 and Jan 21»</p>",
    "<p>Bei Bestellung heute: Lieferung voraussichtlich am «18¦19».01.2027</p>",
    "<button>Add to cart</button><p>Estimated delivery: «Mon, Jan 18¦Tue, Jan 19»</p>",
    "<p>555-0110 · «Open now, closes at 5 pm¦Closed, opens 8:30 am»</p>",
    "<p>«Fermé, ouvre demain à 11h00¦Ouvert aujourd'hui jusqu'à 19h30»</p>",
    "<p>It is «4:52 pm on Thursday¦9:07 am on Friday» at our head office.</p>",
    "<h3>Besucher</h3><table><tr><td>Heute<td>«31¦12»<tr><td>Gesamt<td>«9817¦9902»</table>",
    "<p>These terms apply from «September 2nd, 2026¦2 Sept 2026».</p>",
    "<p>Please <a href=/hc/articles/360077«-Contacting-us¦-Write-to-us»>ask the office</a> first.</p>",
    "<address>Apache/2.4.«62¦66» (Debian) Server at ftp.example.org Port 443</address>",
    "<div><img src=/icons/«a¦b».gif alt='«[   ]¦[ARC]»'> <a href=/ferry-2.tar.xz>ferry-2.tar.xz</a></div>",
    "<table><tr><th>Tag<th>Age<tr><td>v1.14<td><span class=age-days>«3¦4» days</span></table>",
    "<table><tr><th>Series<th>Support<tr><td>8<td>Ends in «1 year and 1 month¦1 year» (31 Jan 2028)</table>",
    "<table><tr><th>Series<th>Support<tr><td>8<td>2027-10-31 (in «290¦289» days)</table>",
    "<ul><li><a href=/fix.patch>fix.patch</a> (2.1 KB) - added by ash «27¦28» days ago.</ul>",
    "<div><h2>Fares</h2>«¦<span class=mw-editsection>[<a href=/edit>edit source</a>]</span>»</div><p>All is free.</p>",
    "«¦<ul><li><a href=#a>Fees</a><li><a href=#b>Dogs</a><li><a href=#c>Bags</a></ul>»"
    "<h2>Fees</h2><p>None.</p><h2>Dogs</h2><p>On deck.</p><h2>Bags</h2><p>Two.</p>",
    "<button>Add to «cart¦bag»</button>",
    "<ul><li>«¦<span class=material-icons>check</span>»Three berths<li>A galley</ul>",
    "<table><tr>«¦<td class=linenos><pre>1\n2</pre>»<td><pre>sail --early\nmoor</pre></table>",
    "<table><thead><tr><th>Boat<th>Fare<tbody><tr><td>Gull<td>«¦<b class=table-cell-label>Fare</b>» $4</table>",
    "<p>«渡船¦<ruby>渡船<rt>とせん</rt></ruby>»は毎日運航します。</p>",
    "<div><p>The night boat leaves from the old pier.</p></div>"
    "«¦<div class=md:hidden><p>The night boat leaves from the old pier.</p></div>»",
    "«<p>• Dogs ride free.</p>¦<ul><li>Dogs ride free.</ul>»",
    "«¦<div>You are here: <a href=/>Home</a> > Timetables for the winter, the spring and all public holidays</div>»",
    "<p>ash released this «4 weeks ago¦last month» · <a href=/compare>notes</a></p>",
    "<p>Read the <a href=//«www¦cdn».example.org/fares.pdf«¦?hsLang=en»>fares</a> first.</p>",
    "<p>Printed from example.org on «14¦15»/01/2027</p>",
    "<div><h2>Notice</h2><p>«You are about to leave our site.¦You are now leaving the Ferries website.» "
    "We do not endorse what other sites may say.</p><a href=#>Continue</a> <a href=#>Cancel</a></div>",
    "<div>Rate this page: ★★★★☆ «4.1 (318¦4.0 (326» votes)</div>",
    "<p>See our <a href=/privacy/ref=hp_rel/«139-4471820-9918233¦145-0092716-3345190»>notice</a> too.</p>",
    "<div class=slider-counter>1 / «4¦5»</div>",
    "<p>Related: <a href=/«a¦b»>«Ten ways to keep dry on deck¦What the pilots eat for breakfast»</a></p>",
    "<p>Quote of the day: «A calm sea makes no sailor.¦Any port will do in a storm.»</p>",
    "<p>See the <a href='//tides.example/table«¦?ref=ferries.example»'>tide table</a> first.</p>",
]
CHANGES = [
    thread("<div class=post-signature>answered May «2¦9», 2026 by Cy</div>"),
    "<article class=post><p>Yours,</p><div class=signature>«Ash Lind¦Bea Holm», harbour master</div></article>",
    "<article class=post><div>Ash Lind <div class=votes>«1,402¦1,577»</div></div></article>",
    "<table><tr><th>Topic<th>Replies<th>Views<tr><td>Early boat<td class=replies>«3¦4»<td class=views>982</table>",
    "<div class=sizes><label><input type=radio>Oak frame«¦ (sold out)»</label></div>",
    "<h2>Downloads</h2><p>«2026¦2027»</p>",
    "<div><div>Jan 15, 2027</div>«<p>No incidents reported today.</p>¦<p>Bookings are failing.</p>»</div>",
    "<p>Only «46¦60» days until the spring regatta!</p>",
    "<p>Return it within «30¦29» days.</p>",
    "<div>Your parcel arrives on «Mon, Jan 18¦Tue, Jan 19»</div>",
    "<div>Order now for delivery by «June 3¦September 1», 2027</div>",
    "<button>Add to cart</button><p>Get it by «Mon, Jan 18¦Tue, Mar 16»</p>",
    "<button>Add to cart</button><p>Get it by «Mon, Jan 18¦Tue, Jan 19» for $«5¦9»</p>",
    "<form><select name=attribute_colour><option>Olive«¦<option>Navy»</select><button>Add to cart</button></form>",
    "<input type=radio><label class=swatch title=«Olive¦Rust»></label>",
    "<h2>Recording</h2>«¦<iframe title='Annual lecture' src=//video.example/embed/k3Jd9xQ1></iframe>»",
    "<table><tr><th>Day<th>Papers<tr><td>Monday<td>«¦<a href=/get?id=5 title=Minutes><img src=/i.gif></a>»</table>",
    "<nav class=w-dropdown-list><p>Dogs travel «free¦at half price» on every boat, if they stay on the deck.</p></nav>",
    "<h3>Related posts</h3><ul><li><a href=/a>Ten ways to keep dry</a><li><a href=/b>What pilots eat</a></ul>"
    "<p>That makes «seven¦eight» boats in all.</p>",
    thread("«¦<div>Edit: tried again today and it worked.</div>»"),
    "<p>Open now, closes at «5¦2» pm</p>",
    "<p>«Open now, closes at 5 pm¦Closed, opens 3 March»</p>",
    "<h3>Visitors</h3><p>Adults: «8¦9»</p><p>Children: 4</p>",
    "<h3>Cases</h3><table><tr><td>Today<td>«31¦12»<tr><td>Total<td>«9817¦9829»</table>",
    "<p>These terms apply from «September 2, 2026¦9 February 2026».</p>",
    "<p>Please <a href=/hc/articles/«360077¦360078»-Contacting-us>ask the office</a> first.</p>",
    "<p>Read the <a href=/articles/20270114-«fares¦piers»>notice</a> first.</p>",
    "<table><tr><th>Series<th>Support<tr><td>8<td>Ends in 1 year («31 Jan¦29 Feb» 2028)</table>",
    "<div><p>$9 a month</p><a class=btn href=/signup>Start «30¦14»-day trial</a></div>",
    "<div><select>«¦<option>v15.2.0»<option>v15.1.0<option>v14.8.2 (LTS)</select></div>",
    "<button>«Add to cart¦Pre-order»</button>",
    "<div><p>If you are leaving the site by boat, check out by «ten¦noon» and hand in your keys at the gate.</p></div>",
    "<ul><li><i class=material-icons>«check_circle¦error»</i>Bookings<li>Payments</ul>",
    "<table><tr><th>Boat<th>Galley<tr><td>Gull<td><i class=material-icons>«check¦help»</i></table>",
    "<table><tr><th>Boat<th>Lane<tr><td>Gull<td class=gutter>«north¦south»</table>",
    "<div><p>The night boat leaves from the old pier.</p></div>"
    "<div class=md:hidden><p>The night boat leaves from the «old¦new» pier.</p></div>",
    "<div><a href=/desk.zip>Download the timetable for this device</a></div>"
    "<div class=md:hidden><a href=/phone-«1¦2».zip>Download the timetable for this device</a></div>",
    "<table><tr><td>Mar 10, 2026<p>Board meeting</p><td>«¦<a href=/m/61><img src=/i.png alt=Minutes></a>»</table>",
]


@pytest.mark.parametrize("part", NOISE)
def test_noise_is_no_change_and_hides_none(part):
    old, new = versions(site(part))
    assert not is_change(old, new, fetches=A_DAY)
    assert is_change(old, new.replace("prams", "horses", 1), fetches=A_DAY)


@pytest.mark.parametrize("part", CHANGES)
def test_what_looks_like_it_is_a_change(part):
    assert is_change(*versions(site(part)), fetches=A_DAY)


def test_a_countdown_counts_only_if_its_day_moves():
    chance = random.Random(3)
    for _ in range(30):
        left, passed, moved = chance.randint(60, 300), chance.randint(1, 40), chance.choice([0, 0, -7, 1, 14])
        pages = versions(site(f"<p>There are «{left}¦{left - passed + moved}» days left to apply.</p>"))
        assert is_change(*pages, fetches=(NOON - timedelta(days=passed), NOON)) == (moved not in (0, passed))


def test_suggestions_under_a_short_description_are_no_change():
    part = "<h2>You may also like</h2><ul><li><a href=/«cap¦scarf»>«Wool cap¦Long scarf»</a> $«32¦58».00</ul>"
    assert not is_change(*versions(site(part, sentences=1)))


@pytest.mark.parametrize(
    "part",
    [
        "<div class=card><h3>Season ticket</h3><div class=card-footer>Minimum term «12¦24» months</div></div>",
        "<div class=view-footer><p>Night sailings «resume in May¦are suspended».</p></div>",
        f"<div id=copyright><h2>7. Pictures</h2><p>You may print «500¦10» copies of each.</p></div>{SENTENCES[0]}",
        "<nav class=level><div><p>Fuel surcharge</p><p>«3.85¦3.40»%</p></div></nav>",
        "<nav class=panel>«¦<a href=/3>tides 1.7.0</a>»<a href=/2>tides 1.6.2</a><a href=/1>tides 1.6.1</a></nav>",
        "<div class=tab-menu role=tablist><a href=#a>Day $«9¦12»</a><a href=#b>Week $40</a></div>",
        "<ul><li>Bookings <div role=button>«Operational¦Partial outage»</div></ul>",
        "<ul><li class=ad-item><a href=/ad/7>Dinghy</a> <span class=ad-price>£«450¦390»</span></ul>",
        "<div class=job-ad><p>Contract: «permanent¦fixed term for two years».</p></div>",
        "<div class=feedback><h2>Complaints</h2><p>We answer within «ten¦thirty» days. <a href=/c>Ask</a></p></div>",
        "<div class=recommendations><ol><li>The council «should¦must» dredge the <a href=/c>channel</a></ol></div>",
        "<div class=plan><h3>Day</h3><p>One boat</p><a href=/d>Choose</a></div>"
        "<div class=popular><h3>Week</h3><p>Up to «two¦three» boats with power</p><a href=/w>Choose</a></div>",
        "<h2>Archives</h2><p>The archives are open «on Mondays¦by appointment».</p>",
        "<div class=consent><p>I allow my child to take part in «sailing¦diving».</p><button>Agree</button></div>",
        "<div><p>Planning consent was «granted¦refused» for the new slipway on the north side of the basin.</p>"
        "<button>Close</button></div>",
    ],
)
def test_content_that_is_named_like_chrome_is_a_change(part):
    assert is_change(*versions(f"<h1>Ferries</h1>{''.join(SENTENCES)}{part}"))


def test_sentences_that_a_style_sheet_parts_get_a_line_each():
    assert "winter.\nPhoto" in read(site("<div><span>The pier in winter.</span><span>Photo by Ash</span></div>"))


def test_an_alert_bar_that_is_named_like_a_menu_is_a_change():
    bar = "«¦<div class=alertToolbar><a href=/alert>Boil water notice for homes east of the river</a></div>»"
    assert is_change(*versions(bar + site("")))


@pytest.mark.parametrize("heading", ["Recent posts", "Latest articles", "Neueste Beiträge"])
@pytest.mark.parametrize("in_sidebar", [False, True])
def test_the_newest_posts_count_on_a_front_page(heading, in_sidebar):
    items = "".join(f"<li><a href=/p{n}>How we rebuilt the {n}</a>" for n in ("pier", "slipway", "shed"))
    part = f"<div><h2>{heading}</h2><ul>«¦<li><a href=/new>A new boat for the winter</a>»{items}</ul></div>"
    old, new = versions(site("", side=f"<aside>{part}</aside>") if in_sidebar else site(part))
    for path in ("", "/", "/de/", "/blog/", "/~ash/index.html"):
        assert is_change(old, new, url=f"https://example.org{path}")
    if heading.isascii():
        assert not is_change(old, new, url="https://example.org/terms")
        assert not is_change(old, new, url="https://example.org/?p=12")
