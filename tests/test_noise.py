"""What counts as a change. In each case, «old¦new» marks what differs between two versions of a page."""

import pytest

from tests.support.reading import is_change, read, reader, refusal, versions
from tests.support.web import page

ARTICLE = "<h1>Harbour ferries</h1>" + "".join(
    f"<p>The {boat} crosses the harbour all year, and takes bicycles and prams whenever there is room on deck.</p>"
    for boat in "Gull Tern Heron Puffin Petrel Gannet Curlew Plover".split()
)
MENU = '<a href="/">Home</a> | <a href="/news">News</a> | <a href="/«shop¦store»">«Shop¦Store»</a>'


def linked(target):
    return "".join(f'<p>See <a href="/{boat}{target}">the {boat}</a> now.</p>' for boat in ("gull", "tern", "heron"))


def shuffled(item):
    return "<div>{}</div>".format("".join(map(item.format, ["«gull¦tern»", "«tern¦skua»", "«skua¦gull»"])))


def crew(*pairs, card="<div class=card><b>{}</b><br>{}</div>"):
    return "".join(card.format(*pair.split()) for pair in pairs)


ROW = "<tr><td>{}<td>{}"


def framed(part):
    """The part as content, on a page with <main> and on one that names nothing."""
    yield f"<nav><a href=/>Home</a></nav><main>{ARTICLE}{part}</main><footer>© 2026 Ferries</footer>"
    yield f"<body><div>{ARTICLE}{part}</div></body>"


CHANGES = [
    '<p>See <a href="/tree?ref=«' + "1a2b" * 10 + "¦" + "3c4d" * 10 + '»">the code</a>.</p>',
    "<p>At night, <a href=tel:«5550123¦5550177»>ring the harbour master</a>.</p>",
    "<p>Hygiene rating: <img src=/«5¦2».png width=40 alt=«5¦2»></p>",
    "<img src=/«3f2a9c1e¦77b0d4aa»/menu.jpg alt='Menu for «4¦11» May'>",
    "<div><span class=counter data-to-value=«120¦135»>0</span><div>Confirmed cases</div></div>",
    "<form><select><option>5 July«¦<option>12 July»</select><input name=n><button>Book</button></form>",
    "<h2>Don't miss out!</h2><p>Get your early ticket before «31¦15» January</p>",
    "<button><code>npx ferry«¦ --fast»</code></button>",
    "<button>«50¦100» mL</button>",
    "<ul class=dropdown-menu><li><a href=/«a¦b».mp4>Film</a></ul>",
    "<p>A ticket costs «$4.50¦$4.90».</p>",
    "<span class=price>«€12¦€1.2»</span>",
    "<p>«3¦2» seats left</p>",
    "<p>Only «12¦11» in stock</p>",
    "<p>Opens at «9:00¦10:00»</p>",
    "<div>«09:00¦09:30»</div>",
    "<p>The record is «2:03:15¦2:01:09».</p>",
    "<p>Sales close on 3 May at «23:59:59¦17:00:00» UTC.</p>",
    "<p>Return it within «30¦14» days.</p>",
    "<p>Effective «1 March¦1 April» 2027</p>",
    "<p>Last updated: «3¦9» January 2027</p>",
    "<footer>Last revised «2026-03-01¦2026-09-01»</footer>",
    "<p>Monday, «3¦10» May 2027</p>",
    "<p>Version «2.4.1¦2.4.2»</p>",
    "<p>The company was founded «5¦6» years ago in Leith.</p>",
    "<p>The deck holds «300¦250» visitors.</p>",
    "<p>Up to «10,000¦5,000» views per month</p>",
    "<p>See the Copyright Act «1988¦2027».</p>",
    "<p>SHA-256: «9f86d081884c7d659a2feaa0c55ad015¦60303ae22b998861bce3b28f33eec1be»</p>",
    "<ol><li>«Gull¦Tern»<li>«Tern¦Gull»</ol>",
    "<ul><li>Gull: «open¦shut»<li>Tern: «shut¦open»</ul>",
    "<h2><a href=/a>Gull</a></h2><p>«open¦shut»<h2><a href=/b>Tern</a></h2><p>«shut¦open»",
    "<ul><li>North<ul><li>Gull«<li>Tern¦»</ul><li>South<ul><li>Heron«¦<li>Tern»</ul></ul>",
    "<ul>«¦<li>Fix the ramp, 1 hour ago»<li>New engine, «2¦3» days ago</ul>",
    "<table><tr><th>Plan<th>Free<th>Paid<tr><td>Backups<td>«✓¦»<td>«¦✓»</table>",
    "<table><tr><th>Page<th>Traffic<tr><td>Home<td>«120¦125» views</table>",
    "<table><tr><th>Call<th>Deadline<tr><td>Spring<td>2027-03-«01¦15» 12:00:00</table>",
    "<table><tr><th>Boat<th>State<tr><td>Gull<td><img src=«up¦down».png alt=state width=16></table>",
    "<p>«1</p><p>23¦12</p><p>3»</p>",
    "<p>«The Gull sails.¦<s>The Gull sails.</s>»</p>",
    '<p><a href="/«v1¦v2».zip">Download</a></p>',
    '<a class=btn href="/get?file=«v1¦v2»&utm_source=site">Download</a>',
    '<a href="/timetable-«2026¦2027».pdf"><img src=/pdf.png></a>',
    '<p><img src="/menu-week-«11¦12».jpg" alt="This week"></p>',
    "<button>«Add to cart¦Sold out»</button>",
    "<form><input name=count><input type=submit value='«Buy now¦Out of stock»'></form>",
    "<p «hidden¦»>In stock</p><p «¦hidden»>Sold out</p>",
    "«¦<a class=button href=/apply>Apply now</a>»",
    "<details><summary>Dogs</summary>They travel «free¦at half fare».</details>",
    "<div class=accordion-panel hidden>They travel «free¦at half fare».</div>",
    "<button aria-expanded=false>May I bring a «dog¦horse» on board?</button>",
    "<section id=cookies><h2>Cookies</h2><p>We keep cookies for «one month¦ten years».</p></section>",
    "<section class=share-data><h2>Sharing</h2><p>We «never¦may» sell your data to other companies.</p></section>",
    "<section id=advertising><h2>Advertising</h2><p>We «never¦may» show you adverts from our partners.</p></section>",
    "<p>You must <a class=login href=/in>«log in¦register»</a> before you book.</p>",
    "<div class=menu><p>Fish soup <b>«7¦8»</b></p><p>Crab cakes <b>9</b></p></div>",
    "<div class=tile><b>«41¦42»</b> crossings</div>",
    "<aside><h2>Warning</h2><p>The ramp is «dry¦slippery» at low tide.</p></aside>",
    "<div role=alert>«All boats run.¦No boats run today.»</div>",
    "<div class=status>«Operational¦Major outage»</div>",
    "<article class=comment><p>Is it far?</p></article>«¦<article class=comment><p>Ten minutes.</p></article>»",
    "<h2>Reports</h2><ul><li><a href=/a>Annual report</a>«¦<li><a href=/b>Safety report</a>»</ul>",
    "<div>" + "".join(f"<div class=promo><a href=/{n}>Boat {n}</a></div>" for n in ("a", "b", "«c¦d»")) + "</div>",
    "<p>渡し船は«毎日¦平日»運航します。</p>",
    f"«{crew('Ash Master', 'Elm Mate', 'Oak Cook')}¦{crew('Elm Master', 'Ash Mate', 'Oak Cook')}»",
    f"<table>«{crew('1 Ash', '2 Elm', '3 Oak', card=ROW)}¦{crew('1 Elm', '2 Ash', '3 Oak', card=ROW)}»</table>",
    f"«{crew('Mon open', 'Tue shut', 'Wed open')}¦{crew('Mon shut', 'Tue open', 'Wed open')}»",
    linked("?version=«2a¦3a»1b9"),
    linked("?year=«2026¦2027»"),
    '<p>See <a href="/watch?v=«dQw4w9WgXcQ¦a8Kd02LmQx1»">the film</a>.</p>',
    '<p>See <a href="/tree?ref=«v2.1¦v2.2»">the code</a>.</p>',
    *(
        f'<p>See <a href="{target}">the list</a>.</p>'
        for target in """
            /get?back=https://a.example/&docid=«ab12cd34ef¦zz98yy76xx» /list?token=x&st=«CA¦NY»
            /bills?sessionId=«117¦118» /price?token=«eth¦sol» /firmware?device_id=«pixel8pro¦pixel9pro»
            /get?pkg=«gull¦tern» /item?pk=«12¦13» /mod?mcversion=«1.20¦1.21» /foi?request_id=«20260017¦20260018»
            /out?redirect_url=https://a.example/«v1¦v2».zip /read?slug=annual-report-«2026¦2027»-final-version
            /download.php?f=«9f86d081884c7d659a2feaa0¦60303ae22b998861bce3b28f» /app#/release/«7¦8»
            /out?to=https://a.example/«9f86d081884c¦60303ae22b99»/setup.exe /track?trkname=«north¦south»
            /?p=tides.git;a=commit;h=«143396aebf749f8182c77a077cca3b216a7cbebc¦536163c3f51c679c7ac64333480501a0a89a3d76»
            /playlist?list=«PLaB3dE9xx71KqZk81aB3d¦PLZk81Qp00aa1BaB3dZk81» /report?date=«20270114120000¦20270121120000»
            https://«conf2026¦conf2027».example.org/programme.pdf
        """.split()
    ),
    '<p>See <a href="/«en¦de»/fares.pdf">the fares</a>.</p>',
    "<p><img src=/«open¦shut».png alt=Pier></p><p><img src=/open.png alt=Open><img src=/shut.png alt=Shut></p>",
    "<div class=related-documents><a href=/view/«6¦7»>Week «6¦7»</a></div>",
    "<p><a href=/meeting>Next meeting: «Monday¦Friday»</a></p>",
    "<div role=button>«11¦12» December 2026</div>",
    "<p>Ash («318¦325» votes)</p>",
    "<div><b>«41¦42»</b><button aria-label='About this figure'></button></div>",
    "<p>Bolaget grundades för «5¦6» år sedan i Visby.</p>",
    "<div class=tile><svg><text>«41¦42»</text></svg><p>Crossings</p></div>",
    "<div class=attachments><a href=/get/«1¦2»>Rules-«2026¦2027».pdf</a></div>",
    "<ul><li>«No comments¦1 comment» allowed<li>No support</ul>",
    shuffled("<span class=day>{}</span> "),
    shuffled("<span class=tag>{}</span> ").replace("¦gull", "¦lugl"),
    "<p>Payouts require «1,250¦1,750» followers.</p>",
    "<ul><li>«5,000¦2,500» downloads<li>No support</ul>",
    "<ul><li>Up to «75¦60» comments<li>No support</ul>",
    "<div class='w-8b039ad8 sc-bdAdRs'><a href=/x>Fares</a> fall «60¦70»%</div>",
    "<h3>Hours</h3><div class=inhalt style=display:none>Tuesday «14¦15»:00</div>",
    "<p>We never sell your «voice¦name».</p>",
    "<p>Sign up for the regatta by «Friday¦Monday».</p>",
    "<p>Sign up for free «flu¦covid» jabs at reception.</p>",
    "<p>Subscribe to our season of concerts for £«90¦110».</p>",
    "<p>Thank you for your feedback, we have «kept¦withdrawn» the proposal.</p>",
    "<p>We may receive a commission from «insurers¦lenders» when you take a policy.</p>",
    "<p>You must be logged in to «download¦upload» case files.</p>",
    "<p>Your email address will not be published «at all¦unless you agree».</p>",
    "<p>The regatta is open to all members.</p><p>«¦<a href=/regatta>Sign up</a>»</p>",
    "<p>«¦<a class=button href=/live>Watch the meeting live</a>»</p>",
    "<p>We share your data with:</p><ul><li><a href=//a.example/policy>«Facebook¦TikTok»</a></ul><p>That is all.</p>",
    "<p>Visitors: «2¦4» per patient</p>",
    "<p>Visits: «30¦45» minutes</p>",
    "<p>Besucher: «8¦12» Euro</p>",
    "<p>«3¦2» visits each year</p>",
    "<p>The copyright in these works runs until «2031¦2051».</p>",
    "<p>Session: «Spring-2027¦Autumn-2027»</p>",
    "<p>The meeting starts at local time «19:30¦20:30».</p>",
    "<h2>Sign up for summer camp</h2><p>Bring a «tent¦hammock».</p>",
    "<h2>Don't miss the deadline</h2><p>Forms are due by «noon¦midnight».</p>",
    "<h2>Ready to apply?</h2><p>Applications are «closed¦open».</p>",
    "<h2>Get started today</h2><p>Plans cost $«9¦12» a month.</p>",
    "<h2>Newsletter</h2><p><a href=/n/«1¦2»>Issue «41¦42»</a></p>",
    "<h2>Recent items</h2><table><tr><th>Found<th>Where<tr><td>«Keys¦Wallet»<td>Deck</table>",
    "<h2>Archives</h2><p>The reading room is «open¦closed».</p>",
    "<h2>This week's lunches</h2><img src=/week-«31¦32».jpg>",
    "<p><img alt='' src=/uploads/«winter¦summer».png></p>",
    "<figure><a href=/times-«1¦2».jpg><img src=/small/«1¦2»></a></figure>",
    "<div class=call-to-action>The risk to the public is «low¦high».</div>",
    "<div class=noprint>The pier is «open¦shut» today.</div>",
    "<p>Next session: 2026-05-«04¦18»</p>",
    "<p>Deadline for comments: «12¦26» May 2026</p>",
    "<p>Horario de visitas: «16¦18»:00 a 20:00</p>",
    "<p>Kick-off (local time): «15:00¦17:30»</p>",
    "<div><div>Ash</div><div>2:«31:07¦29:44»</div></div>",
    "<p>The crossing took «12.4¦48.9» seconds less.</p>",
    "<ul><li>«100¦50»k pageviews<li>No support</ul>",
    "<ul><li>A director sold «12,400¦48,250» shares</ul>",
    "<p>出発の«20¦30»分前までにお越しください。</p>",
    "<p>受付は«20¦30»分前</p>",
    "<ul><li>«3¦7»日前：無料</ul>",
    "<p>출발 «24¦48»시간 전까지 취소</p>",
    "<p>请在起飞«24¦48»小时前办理退票。</p>",
    "<p>We may receive a commission from sellers. You can cancel within «30¦7» days.</p>",
    "<h2>Rights</h2><p>All rights reserved.</p><h2>Law</h2><p>The law of «England¦Malta» applies.</p>",
    "<p>Sign up for free swimming lessons from «4¦18» May.</p>",
    "<button>09:00</button>«¦<button>10:30</button>»",
    "<button>«Apply now¦Position filled»</button>",
    "<button «disabled¦»>Add to cart</button>",
    "<select><option>41<option>42« - Sold out¦»</select>",
    "<select><option>4 May 2026«¦<option>18 May 2026»</select>",
    "<ul><li><input type=checkbox disabled «¦checked»> Night boats</ul>",
    "<table><tr><th>Boat<th>Ramp<tr><td>Gull<td><i class='fa fa-«check¦times»'></i></table>",
    "<table><tr><th>Boat<th>Ramp<tr><td>Gull<td><svg><title>«Yes¦No»</title></svg></table>",
    "<ul><li>North pier <img width=16 src=/«a¦b».png alt=«Closed¦Open»></ul>",
    "<ul><li>Booking <span class=sr-only>«Operational¦Major outage»</span></ul>",
    "<table><tr><th>Time<th>Boat<tr «¦style='text-decoration: line-through'»><td>10:00<td>Gull</table>",
    "<img src=/uploads/2026/«04¦05»/timetable.jpg alt=Timetable>",
    "<img src=/menu-01.«04¦05».2026.jpg alt=Menu>",
    "<img src='/_next/image?url=%2Fmenu-«may¦june».png&w=1080' alt=Menu>",
    "<a href=/«may¦june».jpg><img src=/small.jpg alt=Timetable></a>",
    "<iframe src=/timetable-«spring¦summer».pdf></iframe>",
    "<p>«Results 2026¦<a href=/results>Results 2026</a>»</p>",
    "<div class=share-price><a href=/stock>Share price</a> «412¦365»p</div>",
    "<div id=yearly hidden>Yearly: $«100¦120»</div>",
    "<form><p>Applications close on «1¦15» May 2026.</p><input name=n><button>Send</button></form>",
    "<form><p>«There are no appointments.¦Next appointment: 12 May at 10:30.»</p><button>Continue</button></form>",
    "<div class='plan popular'><h2>Season</h2><p>$«12¦15» a month</p><button>Choose</button></div>",
    "<div class='driver recommended'><a href=/d/«1¦2»>Version 551.«2¦4»</a></div>",
    "<ul><li>EUR/USD 1.«0842¦1911»</ul>",
    "<p>«412¦538» votes</p>",
    "<h2><a href=/fair>La feria cierra con «12¦15».000 visitantes</a></h2>",
    "«¦<div><a href=/camp>Register here</a></div>»",
    "<dl><dt>Deadline<dd>May «4¦18», 2026 23:59:59 UTC</dl>",
    "<ul><li>4 May: «Minutes¦<a href=/minutes?id=12>Minutes</a>»</ul>",
    "<table><tr><th>Mo<th>Tu<tr><td title=«Booked¦Available»>4<td>5</table>",
    "<button>41</button><button «disabled¦»>42</button>",
    "<button aria-disabled=«true¦false»>Add to cart</button>",
    "<div class=alert style=display:«none¦block»><p>The pier is closed today.</p></div>",
    "<img src=/media/11062b_«3f2a9c1e77d04aa1¦77b0d4aa12ef0c93».jpg alt=Menu>",
    "<img src=/getimage.php?id=«411¦502» alt=Menu>",
    "<img src='data:,' data-lazy-src=/menu-«may¦june».jpg alt=Menu>",
    "<div>Booking <span title='«Operational¦Major outage»'></span></div>",
    "<ul><li><i class='fa fa-«check¦times»'></i> Bicycles</ul>",
    "<a href=/f/1>«¦<img src=/sold.png alt=Sold>»<h2>Park Road</h2><p>£900</p></a>",
    "<p>Il y a «2¦5» heures d’attente au port.</p>",
    "<button aria-expanded=false>Exam on «4¦18» May</button><div hidden><p>Bring your ID.</p></div>",
    "<p>Sat: <a href=/«l>Leeds</a> - <a href=/y>York¦y>York</a> - <a href=/l>Leeds»</a></p>",
    "<audio controls src=/2026-05-«04¦11».mp3></audio>",
    "<label>Base rate <input readonly value=4.«2¦7»5></label>",
    "<div class=countdown><p>Entries close «1¦15» May 2026</p></div>",
]


def policy(clause):
    sections = "".join(f"<section><h2>{n}</h2>{ARTICLE[24:].replace('harbour', n)}</section>" for n in ("bay", "sound"))
    return f"<nav><a href=/>Home</a></nav><main><h1>Privacy</h1>{sections}{clause}</main>"


def listing(content):
    return f"""
        <div class=a><a href=/>Home</a> <a href=/news>News</a></div><div class=b><h1>Partners</h1></div>
        <div class=c><p>These firms carry goods for us, and see the addresses of those who send them.</p></div>
        <div class=c>{content}</div><div class=d><a href=/news>News</a><p>© 2026 Ferries</p></div>
    """


WHOLE_PAGE_CHANGES = [
    policy("<section id=ads><h2>Ads</h2><p>Paid plans «never¦may» show ads.</p></section>"),
    policy(
        "<section class=social><h2>Plugins</h2><p>We embed <a href=//f.example>F</a>«¦ on each page».</p></section>"
    ),
    policy("<section class=cookie-notice><h2>Cookies</h2><p>We use cookies from «us¦others».</p></section>"),
    policy("<section><h2>Newsletter</h2><p>We «do not ¦»track whether you open it.</p></section>"),
    policy("<div><button aria-expanded=false>Data we «keep¦sell»</button><p>Your name and address.</p></div>"),
    listing(f"<ul>{''.join(f'<li><a href=/{n}>{n}</a>' for n in ('Ash', 'Elm', 'Fir', 'Box', '«Oak¦Yew»'))}</ul>"),
    f"<main>{ARTICLE}<nav><ul><li><h2>Content current as of:</h2> <p>0«2¦3»/04/2026</p></ul></nav></main>",
    f"<div id=header><h1><a href=/questions/12>When does the «Gull¦Tern» sail?</a></h1></div>{ARTICLE[24:]}",
    f"<main>{ARTICLE}</main><aside><h2>Open positions</h2><ul><li><a href=/1>Cook</a>«¦<li><a href=/2>Mate</a>»</ul>",
    f"<div>Ferry «4.9¦5.0» is out! <a href=/n>Read the announcement</a></div><main>{ARTICLE}</main>",
    "<main><h1>Boats</h1><div class=sidebar>"
    + "".join(f"<a href=/{n}>A boat for {n}, £«{n}0¦{n}5»</a>" for n in range(1, 5))
    + "</div><p>All of them come with oars, and we deliver.</p></main>",
    f"<header><a href=/>Home</a><div class=alert>The pier is «open¦closed» today</div></header><main>{ARTICLE}</main>",
    f"<main>{ARTICLE}</main><aside><a href=/x>All our boats</a><div><b>«7¦8»</b> delays</div></aside>",
    f"<p>«Boats run.¦Pier closed.»</p><main>{ARTICLE}</main>",
    f"<main>{ARTICLE}</main><p>Fares «rise¦fall» soon.</p>",
    f"<main>{ARTICLE}</main><footer><p>Page last updated: «1¦8» June 2027</p><a href=/p>Privacy</a></footer>",
    f"<form action=/x><input name=q>{ARTICLE}<p>«Open¦Shut»</p></form>",
    f"<div class='has-sidebar header-fixed'>{ARTICLE}<p>«Open¦Shut»</p></div>",
    f"<main>{ARTICLE}</main><aside><h2>Important dates</h2><ul><li>Paper deadline: «1¦15» May 2026</ul></aside>",
    f"<main>{ARTICLE}</main><aside><h2>Details</h2><p>Rent: £«1,200¦1,050» per month</p></aside>",
    f"<main>{ARTICLE}</main><aside><h2>Latest release</h2><a href=/r>v2.«1¦2».0</a></aside>",
    f"<main>{ARTICLE}</main><aside><h2>Tides</h2><p>High at noon</p><a href=/«2026¦2027».pdf>Table</a></aside>",
    f"<header><nav>{'<a href=/>Home</a>' * 4}</nav>«¦<p>The pier is closed today.</p>»</header><main>{ARTICLE}</main>",
    f"<div class=weather-alert>All schools are «open¦closed today».</div><main>{ARTICLE}</main>",
    f"«¦<div class=banner><a href=/n>Office closed on Friday</a></div>»<main>{ARTICLE}</main>",
    f"<main>{ARTICLE}</main>«¦<div role=dialog><p>School is closed because of snow.</p><button>Close</button></div>»",
    f"<main>{ARTICLE}<section><h2>Cookies</h2><p>We keep advertising cookies for «30 days¦2 years», and share them with"
    " our partners as described here.</p><button>Reject all</button></section></main>",
    "<main><h1>Licence</h1><p>Copyright © 2026 Ferries. Under the «MIT¦Business Source» License.</p></main>",
    "<main><h1>For sale</h1><div class=ad><a href=/1>Dinghy, £«400¦350»</a></div><p>Ring us.</p></main>",
    "<a href=/job/1><div>«Cook¦Mate»</div><div>Gull</div><div>Days</div><div>Leith</div></a>" + ARTICLE,
    "<nav><a href=/a>«Alpha¦Beta»</a></nav>",
    "<h1>Weather</h1><div class=weather>«Rain¦Sun»</div>",
    "<img src=/strip-«1¦2».png>",
    "«41¦42»",
    "<div class=author-bio>«Lecturer¦Professor»</div><h1>About me</h1><p>I study the tides of small harbours.</p>",
    f"<main><div>{ARTICLE}</div><div><p>Fares are «5¦6» pounds.</p><p>© Ferries. These terms bind us.</p></div></main>",
    f"«¦<div class=announcement-bar><p>The ferry shuts down in March.</p></div>»<main>{ARTICLE}</main>",
    "<h1>Cabinet</h1><p>Since May</p><nav>"
    + "".join(f"<a href=/{n}>Minister for Harbours, {name}</a>" for n, name in enumerate(["Ash", "Elm", "«Oak¦Yew»"]))
    + "</nav>",
    "".join(f"<div><a href=/{n}>Ramp «{n}¦{n or 'X'}» done</a><p>May</p></div>" for n in ("A", "", "B", "C", "D", "E")),
]
NOISE = [
    "<p>Sign up for our «weekly¦monthly» newsletter.</p>",
    "<h2>Sign up for our latest news</h2><p>«Weekly¦Monthly» tides, straight to your inbox.</p>",
    "<p><a href=/shop><img src=/banner-«1¦2».jpg></a></p>",
    "<p><img src=/rule-«1¦2».gif><img role=presentation src=/wave-«1¦2».png></p>",
    "<p><img src=//cdn«1¦2».example/lunch-«300x200¦600x400».jpg></p>",
    "<div>«1 comment¦2 comments»</div>",
    "<div>3 May 2026 · «No comments yet¦1 Comment»</div>",
    "<div>«1 Kommentar¦2 Kommentare»</div>",
    "<div>«1 review¦2 reviews»</div>",
    shuffled("<span class=tag>{}</span> "),
    shuffled("<div class='post-tag big'>{}</div>"),
    "<div>4.7 out of 5 stars («1,204¦1,311»)</div>",
    "<div>👍 «12¦31»</div>",
    "<p>It is now «8:14 PM on 5/3¦7:02 AM on 5/9»/99</p>",
    "<div>Posted <time datetime=2027-01-01>«5d¦2w»</time></div>",
    "<div><a href=#comments>«12¦31»</a></div>",
    "<div><span class=rating-count>(«271¦278»)</span></div>",
    "<p><a href=/1>«1 day¦2 days» ago</a></p><p>Tern</p><p><a href=/2>«2 days¦3 days» ago</a></p>",
    "<p>Order within «2 hrs 14¦1 hr 3» mins</p>",
    "<p>Filed: «<a href=/a>#gull</a><a href=/b>#tern</a>¦<a href=/b>#tern</a><a href=/a>#gull</a>»</p>",
    "<p>Posted «5 minutes¦2 hours» ago</p>",
    "<p>Updated «just now¦3 days ago»</p>",
    "<p>Updated «yesterday¦2 days ago»</p>",
    "<p>«vor 5 Minuten¦vor einer Stunde»</p>",
    "<p>«il y a 2 jours¦il y a 3 semaines»</p>",
    "<p>«3分前¦2時間前»</p>",
    "<table><tr><th>File<th>Age<tr><td>a.txt<td>«2 days¦3 weeks» ago</table>",
    "<p>«1,204¦1.3K» views · «17¦18» likes</p>",
    "<p>Visitors: «004512¦004519»</p>",
    "<p>You are visitor number «4512¦4519».</p>",
    "<p>«12¦7» people are viewing this</p>",
    "<p>Current time: «10:15¦11:45»</p>",
    "<p>Today is «Monday, 3 May¦Tuesday, 4 May» 2027.</p>",
    "<p>«2027-01-02 10:15:07¦2027-01-03 08:00:59» UTC</p>",
    "<span id=clock>«10:15¦11:45»</span>",
    "<p>Page generated in «0.031¦0.27» seconds.</p>",
    "<p>© «2026¦2019–2027» Ferries</p><p>More to come.</p>",
    "<p>Request ID: «8f3a9c01d2e4¦77b1e0aa93cf»</p>",
    '<p>See the <a href="/fares?utm_campaign=«a¦b»&fbclid=«1¦2»">fares</a>.</p>',
    '<p>See the <a href="/fares;jsessionid=«A1¦B2»?PHPSESSID=«a¦b»">fares</a>.</p>',
    '<p>See the <a href="/fares?x=«9f86d081884c7d659a2feaa0¦60303ae22b998861bce3b28f»">fares</a>.</p>',
    '<p>See the <a href="«http://www.example.org/fares/¦/fares»">fares</a>.</p>',
    '<p>Write to <a href="/cdn-cgi/l/email-protection#«016041632f6e¦026342602c6d»">us</a>.</p>',
    "<ul><li>«Gull¦Tern»<li>Heron<li>«Tern¦Gull»</ul>",
    "<ul>«<li>Gull<ul><li>a<li>b</ul><li>Tern¦<li>Tern<li>Gull<ul><li>b<li>a</ul>»</ul>",
    "<div><a href=/«a>Gull¦b>Tern»</a></div><div><a href=/«b>Tern¦a>Gull»</a></div>",
    "<h2><a href=/«a>Gull</a></h2><p>Slow¦b>Tern</a></h2><p>Fast»"
    "<h2><a href=/«b>Tern</a></h2><p>Fast¦a>Gull</a></h2><p>Slow»",
    "«<p>One. Two.</p>¦<div><b>One.</b></div><h3>Two.</h3>»",
    "<p>It«'¦’»s a boat.</p>",
    "<h2>Fares«¦ <a href=#fares>¶</a>»</h2><p>None.</p>",
    "<button>«Copy¦Copy page»</button>",
    "<div class=share><a href=//x.example/«1¦2»>Share on «X¦Y»</a></div>",
    "<h2>Related posts</h2><ul><li><a href=/«a¦b»>A day on the «Gull¦Tern»</a></ul>",
    "«¦<div><p>Diese Seite verwendet Cookies, damit wir unser Angebot für Sie verbessern können und wissen, wer liest."
    "</p><button>Akzeptieren</button></div>»",
    "«¦<div role=dialog><p>Hear from us</p><input type=email></div>»",
    "<p>för «12 minuter¦3 timmar» sedan</p>",
    "<p>«5 menit¦2 hari» yang lalu</p>",
    "<p>před «5 minutami¦2 dny»</p>",
    "<p><b>Ash</b><i>«11 hours¦2 days» ago</i></p>",
    "<p>Ash released this «2 days ago¦last week»</p>",
    "<p>Liczba odsłon: «2871¦2904»</p>",
    "<p>30 Januari 2025 Dibaca «1.873¦1.951» kali</p>",
    "<p>3 May 2025 Views: «12¦19»</p>",
    "<p>عدد الزيارات: «٥٠٤١٢¦٥١٩٨٠»</p>",
    "<p>Downloaded «1,482¦1,490» times</p>",
    "<p>«212 out of 540¦219 out of 561» found this helpful</p>",
    "<p>Average («18¦21» Votes)</p>",
    "<div><button aria-label=Like></button><div>«41¦42»</div></div>",
    "<p>Dziś jest «środa, 5 marca¦piątek, 4 lipca» 2025, imieniny: «Adriana¦Józefa»</p>",
    "<p>Local time in Port Ash: «4:12 PM¦9:47 AM»</p>",
    "<table><tr><td>Gull<td>Tern<tr><td colspan=2>Site last updated «03/04¦22/05»/2025 - Hits: «71¦93»</table>",
    '<p>See <a href="/fares?token=«Zk29aB7q¦p0ZZe4Xw1»&exp=«1798761600¦1798765200»">it</a>.</p>',
    '<p>See <a href="/fares?rnd=«482¦917»&sessionid=«731904¦220158»">it</a>.</p>',
    linked("?k=«Hk29aB¦p0ZZe4»"),
    '<p>See <a href="//l.example/?u=https%3A%2F%2Fa.example&h=«AT0x9fKq2LmZ¦AT3pQ7rrN1cY»">the fares</a>.</p>',
    '<p>See <a href="/dl/sdl-eyJh.eyJ«a1.b2¦c3.d4»/fares.pdf">the fares</a>.</p>',
    "<p>Open daily. Site last updated 04/«05¦08»/21</p>",
    linked("«¦?icp=home»"),
    '<p>See <a href="/«en-gb¦de-de»/fares?ref=«top¦side»">the fares</a>.</p>',
    '<p>See <a href="https://cdn«3¦7».example.org/fares.pdf?se=«2026-01-01¦2026-01-02»&sig=«a¦b»">the fares</a>.</p>',
    '<p>See <a href="/fares.pdf?t=«202406101122330¦202406181507120»">the fares</a>.</p>',
    f"«{crew('Ash Master', 'Elm Mate', 'Oak Cook')}¦{crew('Oak Cook', 'Ash Master', 'Elm Mate')}»",
    f"<table><tr><th>Name<th>Post«{crew('A x', 'B y', 'C z', card=ROW)}¦{crew('C z', 'A x', 'B y', card=ROW)}»</table>",
    "<p><img «src='data:,' data-lazy-src¦src»=/harbour.jpg alt='The harbour'></p>",
    "<p><img src=/harbour.jpg alt='«Harbour¦The harbour at dawn»'></p>",
    "«¦<p>&zwj;</p>»",
    "«¦<div id=onetrust-consent-sdk><h2>Your choices</h2><p>Always active</p></div>»",
    "«¦<div class=dataTables_length><label>Mostra <select><option>10</select> righe</label></div>»",
    "<p>«3,182¦2,740» sailors online now</p>",
    "<div><a href=/a>Previous: «Fares¦Piers»</a> <a href=/b>Next: Routes</a></div>",
    "<p>Dela <a href='//f.example/sharer?u=x'>F</a>«¦ <a href='//l.example/shareArticle?url=x'>L</a>»</p>",
    "<div class=adslot><a href=//ads.example/«1¦2»>«Servers in 55 seconds¦Find bugs»</a></div>",
    "<p>Mirrors: «<a href=/a>Oslo</a>, <a href=/b>Lyon</a>¦<a href=/b>Lyon</a>, <a href=/a>Oslo</a>»</p>",
    "<p>«Was this useful¦Did this page answer your question»?</p>",
    "<input type=hidden name=csrf value=«a1¦b2»><script>nonce = «1¦2»</script><!-- «1¦2» -->",
]
WHOLE_PAGE_NOISE = [
    f"<nav>{MENU}</nav>{ARTICLE}",
    f"<div id=hauptmenue>{MENU}</div>{ARTICLE}",
    f"<center><font size=2>{MENU}</font></center><hr>{ARTICLE}",
    f"<table><tr><td>{MENU}<td>{ARTICLE}</table>",
    f"{ARTICLE}<hr><center>{MENU}<br>Copyright «1997¦1998» Ferries</center>",
    f"<div>«Monday, 3 May¦Tuesday, 4 May» 2027</div>{ARTICLE}",
    f"<header><p class=weather>«12° rain¦14° sun»</p></header><main>{ARTICLE}</main>",
    f"<div class=promo-bar>«Half price!¦Free tea!»</div><main>{ARTICLE}</main>",
    f"<main>{ARTICLE}</main><footer>Site updated «1¦2» May. Build «a1¦b2».</footer>",
    f"{ARTICLE}<app-footer><div>«Ferries Ltd¦Ferries and Piers Ltd»</div></app-footer>",
    f"<div id=naglowek>{MENU}</div>{ARTICLE}<div id=stopka>«Urząd Gminy¦Urząd Miasta»</div>",
    f"{ARTICLE}<«div¦nav»><a href=/a>Routes</a> <a href=/b>Piers</a></«div¦nav»>",
]


@pytest.mark.parametrize("part", CHANGES)
def test_a_real_edit_is_a_change(part):
    for markup in framed(part):
        assert is_change(*versions(markup))


@pytest.mark.parametrize("markup", WHOLE_PAGE_CHANGES, ids=range(len(WHOLE_PAGE_CHANGES)))
def test_content_is_seen_wherever_it_stands(markup):
    assert is_change(*versions(markup))


@pytest.mark.parametrize("part", NOISE)
def test_noise_is_no_change_and_hides_none(part):
    for markup in framed(part):
        old, new = versions(markup)
        assert not is_change(old, new)
        assert is_change(old, new.replace("bicycles", "horses", 1))


@pytest.mark.parametrize("markup", WHOLE_PAGE_NOISE, ids=range(len(WHOLE_PAGE_NOISE)))
def test_chrome_is_no_change(markup):
    assert not is_change(*versions(markup))


def test_what_is_left_out_comes_with_its_reason():
    markup = f"<nav><a href=/>Home</a></nav><main>{ARTICLE}<button>Print</button></main><footer>Ferries Ltd</footer>"
    left_out = reader(markup).read(explain=True).left_out
    assert [(part.reason, part.text) for part in left_out] == [
        ("menu", "Home"),
        ("control", "Print"),
        ("footer", "Ferries Ltd"),
    ]


def test_a_counter_that_a_rule_picks_out_counts():
    assert is_change(*versions(page("<p id=n>«12¦13» views</p>", "More")), select="#n")


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("", "empty"),
        ("<html><body> <div></div> </body></html>", "empty"),
        ("<title>Just a moment...</title><h1>example.org</h1><script>go()</script>", "bot challenge"),
        ("<p>Please verify you are a human to go on.</p>", "bot challenge"),
        ("<form id=challenge-form></form><p>Odota hetki</p>", "bot challenge"),
        ("<h1>Error establishing a database connection</h1>", "error page"),
        ("<title>502 Bad Gateway</title><hr>nginx", "error page"),
        ("<meta http-equiv=refresh content='0; url=/new'><p>Moved</p>", "forwards to /new"),
    ],
)
def test_a_page_that_stands_in_for_the_real_one_is_no_reading(markup, cause):
    unreadable = refusal(markup)
    assert cause in unreadable.cause and not unreadable.needs_browser


@pytest.mark.parametrize(
    "body",
    [
        "<div id=root></div>",
        "<noscript>You need to enable JavaScript to run this app.</noscript><div id=x></div>",
        "<div id=app>Loading…</div>",
        "<nav><a href=/>Home</a> <a href=/a>About us</a></nav><main></main><footer>© Ferries</footer>",
    ],
)
def test_a_script_shell_needs_a_browser(body):
    for rules in ({}, {"select": ".price"}):
        unreadable = refusal(f"<body>{body}<script src=/app.js></script>", **rules)
        assert unreadable.needs_browser and "browser = true" in unreadable.advice


@pytest.mark.parametrize("text", ["OK", "0", "Closed", "✓", "Learn JavaScript with us", "Loading bay 3 is free"])
def test_a_tiny_page_is_content(text):
    assert read(f"<div id=app>{text}</div><script>count()</script>") == f"{text}\n"


def test_an_article_about_challenges_is_content():
    assert "verify you are human" in read(f"<title>Captcha</title><p>Sites ask: verify you are human.</p>{ARTICLE * 2}")


def test_signal_and_noise_through_the_command(archive, web):
    def serve(stock, version, items):
        web["/stock"] = page(stock)
        web["/file"] = page(f'<p><a href="/{version}.zip?utm_source={stock[0]}">Download</a></p>')
        for tag in ("ul", "ol"):
            web[f"/{tag}"] = page(f"<{tag}>{''.join(f'<li>{item}' for item in items)}</{tag}>")

    archive.configure(*({"url": web.url(f"/{name}"), "id": name} for name in ("stock", "file", "ul", "ol")))
    serve("in stock", "v1", "abc")
    archive.run()
    serve("sold out", "v2", "cab")
    assert archive.run() == {"stock": "changed", "file": "changed", "ul": "unchanged", "ol": "changed"}
    diff = archive.watcher("diff", "file").out
    assert "v1.zip" in diff and "v2.zip" in diff and "utm_source" not in diff
    serve("in stock", "v2", "cab")
    assert archive.run() == {"stock": "changed", "file": "unchanged", "ul": "unchanged", "ol": "unchanged"}
