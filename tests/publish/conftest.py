import pytest

from tests.publish.support import Recorder
from tests.support.archive import Archive
from tests.support.web import Reply, Web, page

HOSTILE = [
    "&lt;script&gt;window.ran = 1&lt;/script&gt; &lt;img src=x onerror='window.ran = 1'&gt; &amp;lt; *c* [e](f) --&gt;",
    '<p><a href="javascript:window.ran=1">click</a> <img src="http://127.0.0.1:9/a.png" alt="A chart of prices"></p>',
]


@pytest.fixture
def recorder(archive):
    return Recorder(archive)


def terms(round_):
    moved = "We tell you of any change to these terms a month ahead."
    clauses = [
        f"<h2>Clause {n}</h2><p>Clause {n} has a first sentence. It goes on with number {n}.</p>" for n in range(9)
    ]
    return page(
        "<h1>Terms</h1>",
        *([] if round_ else [moved]),
        f"You own your files. We keep them for {(30, 90, 180)[round_]} days.",
        *clauses,
        f"<table><tr><th>Plan<th>Price<tr><td>Team<td>${15 if round_ else 12}<tr><td>Firm<td>$40</table>",
        f'<ol><li>Read the <a href="https://example.org/v{min(round_, 1)}">policy</a> first.<li>Then sign.</ol>',
        f"<pre>retries = {min(round_, 1)}\nwait = 2</pre>",
        f"<p dir=rtl>نحتفظ بالملفات لمدة {'شهرين' if round_ else 'شهر'} بعد حذفها.</p>",
        f"会議は{'火' if round_ else '月'}曜日に東京で開かれます。",
        *([moved] if round_ else ["We refund the unused part of a month."]),
        title="Terms",
    )


@pytest.fixture(scope="session")
def showcase(tmp_path_factory):
    """Three real runs over every kind of watch. Tests only read it."""
    archive, web = Archive(tmp_path_factory.mktemp("showcase") / "archive"), Web()
    hostile = '"><script>window.ran = 1</script>'
    sections = [{"name": "Fees and dues", "match": "*/fees", "owners": ["ana", "cy@example.org"]}]
    crawl = {"sections": sections, "list_links_to": ["*/tools"], "require": ["h1"]}
    archive.configure(
        web.watch("terms", "", tags=["legal", "Big vendors"], notify=["ana", "bo@example.org"], note="Our files."),
        web.watch("hostile", "", note=hostile, tags=["legal"]),
        web.watch("tools", "", download=["*.zip", "*.svg", "*.html"], every="12h"),
        {"id": "parish", "url": web.url("/parish/"), "crawl": crawl},
        {"id": "disk", "command": "cat usage"},
        web.watch("down", Reply("No", 403), title="Down"),
        web.watch("resting", "", title="Resting café", paused=True),
        top='site_url = "https://example.org/watch/"\n[people.ana]\nemail = "ana@example.org"',
    )
    for round_, day in enumerate(("2026-11-30", "2026-12-01", "2026-12-02")):
        later = min(round_, 1)
        web["/terms"] = terms(round_)
        web["/hostile"] = page("This stays.", *HOSTILE[: 2 * later], title=hostile.replace("<", "&lt;"))
        files = (f"tool-{later}.zip", "logo.svg", "notes.html")
        web["/tools"] = page("Our tools.", *(f'<p><a href="/{name}">{name}</a></p>' for name in files), title="Tools")
        web[f"/tool-{later}.zip"] = Reply(b"PK\x03\x04\x00%d" % later, content_type="application/zip")
        script = "<script>window.ran = 1</script>"
        web["/logo.svg"] = Reply(
            f'<svg xmlns="http://www.w3.org/2000/svg">{script}</svg>', content_type="image/svg+xml"
        )
        web["/notes.html"] = page(f"These notes are for version {later}.", script)
        names = ("fees", "bells", "fair" if later else "choir")
        web["/parish/"] = page(
            "Welcome.", *(f'<p><a href="{name}">The {name}</a></p>' for name in names), title="Parish"
        )
        web.routes.pop("/parish/choir", None)
        faults = f'<p><a href="/lost-{later}">{hostile.replace("<", "&lt;")}</a> or <a href="/tools">tools</a><b></p>'
        for name in names:
            text = f"A wedding costs {300 + 50 * later} pounds." if name == "fees" else f"All about the {name}."
            web[f"/parish/{name}"] = page(text, faults if name == "fees" else "", title=name.capitalize())
        (archive.root / "usage").write_text(f"root {40 + later}%\nhome 12%\n")
        archive.run("--no-notify", at=f"{day}T09:00Z")
    web.close()
    return archive
