"""The site as a reader meets it, opened from disk."""

import os
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from watcher.publish import urls

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}


@pytest.fixture
def site(showcase):
    return showcase.root / "site"


@pytest.fixture
def visit(browser, site):
    """Opens a page. A script's error, a breach of the policy or a request to elsewhere fails the test."""
    faults, contexts = [], []

    def open_page(path, at="2026-12-02T10:00Z", **options):
        contexts.append(browser.new_context(**{"viewport": DESKTOP} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(site.as_uri()) or faults.append(request.url))
        page.add_init_script(f"Date.now = () => Date.parse('{at}')")
        page.goto(f"{site.as_uri()}/{path}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="module")
def axe():
    path = Path(os.environ.get("AXE_CORE", f"{sys.prefix}/node_modules/axe-core/axe.min.js"))
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is not installed")
    return path.read_text()


def change(site, watch_id, number=1):
    return sorted((site / "watches" / watch_id / "changes").iterdir())[number].relative_to(site)


def test_from_the_home_page_to_a_change_its_neighbours_and_its_blame(visit):
    page = visit("index.html")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to content")).to_be_focused()
    page.get_by_role("link", name="Terms").first.click()
    expect(page.locator(".diff ins")).to_have_text(["180"])
    page.wait_for_load_state()
    page.keyboard.press("p")
    expect(page.locator(".diff ins").first).to_have_text("90")
    page.get_by_role("link", name="History of this page").click()
    page.get_by_role("link", name="Blame").click()
    page.locator(".stretch", has_text="180 days").get_by_role("link").click()
    expect(page.locator(".diff ins")).to_have_text(["180"])


def test_filtering_by_text_tag_state_and_person(visit):
    page = visit("watches.html?state=failing")
    titles = page.locator(".watches .title")
    expect(titles).to_have_text(["Down"])
    page.get_by_label("State").select_option("")
    expect(page.locator("output")).to_have_text("7 watches")
    page.get_by_label("Tag").select_option("legal")
    expect(titles).to_have_count(2)
    page.get_by_label("Person").select_option("ana")
    expect(titles).to_have_text(["Terms"])
    page.reload()
    expect(titles).to_have_text(["Terms"])

    page = visit("watches.html")
    page.keyboard.press("/")
    page.keyboard.type("CAFE rest")
    expect(page.locator(".watches .title")).to_have_text(["Resting café"])
    page.keyboard.type("x")
    expect(page.get_by_text("No watches to show")).to_be_visible()


def test_inline_and_side_by_side(visit, site):
    page = visit(change(site, "terms"))
    expect(page.get_by_text("number 4")).to_be_hidden()
    page.locator(".fold", has_text="number 4").locator("summary").click()
    expect(page.get_by_text("number 4")).to_be_visible()
    assert page.locator(".line", has_text="شهرين").evaluate("line => getComputedStyle(line).direction") == "rtl"
    page.get_by_role("button", name="Side by side").click()
    page.reload()
    old, new = page.locator(".pair", has_text="We keep them").locator("> div").all()
    assert "for 30 days" in old.inner_text() and "for 90 days" in new.inner_text()
    assert old.bounding_box()["y"] == new.bounding_box()["y"]
    expect(page.locator(".new").get_by_text("We refund")).to_be_hidden()
    page.get_by_role("link", name="Moved down").click()
    expect(page.locator(":target")).to_be_visible()
    page.get_by_role("button", name="Inline").click()
    expect(page.locator(".pair")).to_have_count(0)


def test_the_warning_appears_once_a_run_is_overdue(visit):
    for path in ("index.html", "watches.html"):
        expect(visit(path, at="2026-12-03T12:00Z").get_by_text("overdue")).to_be_hidden()
        expect(visit(path, at="2026-12-04T12:00Z").get_by_text("overdue")).to_be_visible()


def test_it_reads_without_scripts(visit, site):
    page = visit("watches.html", java_script_enabled=False)
    assert page.locator(".watches .title:visible").count() == 7 and not page.get_by_label("Search").is_visible()
    assert visit(change(site, "terms"), java_script_enabled=False).locator(".diff ins").first.is_visible()


def test_hostile_text_and_downloads_do_not_run(visit, site):
    page = visit("index.html")
    for path in ("index.html", change(site, "hostile"), "watches/hostile/index.html", "watches/hostile/blame.html"):
        page.goto((site / path).as_uri())
        assert "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> &lt; *c*" in page.inner_text(
            "main"
        )
        assert page.locator("main :is(script, img, [href^=javascript])").count() == 0
    for path in (site / "watches.html", *site.glob("watches/tools/**/source-*.txt")):
        page.goto(path.as_uri())
        assert page.evaluate("window.ran") is None


def test_the_policy_stops_a_script_that_got_in(browser, site, tmp_path):
    (tmp_path / "page.html").write_text((site / "index.html").read_text() + "<script>window.ran = 1</script>")
    with browser.new_page() as page:
        page.goto((tmp_path / "page.html").as_uri())
        assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_every_kind_of_page_fits_and_is_accessible(visit, site, axe, viewport, scheme):
    paths = ["index.html", "watches.html", "feeds.html", "changes/2026-12.html", "watches/terms/blame.html"]
    paths += [f"watches/{name}/index.html" for name in ("terms", "tools", "down", "tools/files/notes.html")]
    paths += [f"watches/parish/{name}.html" for name in ("pages", "audit", "audit/_rest", "audit/_listed")]
    paths += [urls.section_page("parish", "Fees and dues"), change(site, "parish"), change(site, "terms")]
    page = visit("index.html", at="2027-01-01T00:00Z", viewport=viewport, color_scheme=scheme)
    found = []
    for path in [*paths, f"{paths[-1]}?view=split"]:
        page.goto(f"{site.as_uri()}/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], path
        page.evaluate(axe)
        for violation in page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found.append((path, violation["id"], [node["html"] for node in violation["nodes"][:3]]))
    assert found == []
