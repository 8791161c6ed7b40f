"""Carries out one of a watch's `steps`."""

from urllib.parse import urljoin

from playwright.async_api import Page

from watcher.config.steps import BrowserStep
from watcher.fetch import failures
from watcher.fetch.browser import scripts
from watcher.fetch.origins import SCHEMES, origin
from watcher.fetch.replies import FetchError


async def perform(page: Page, step: BrowserStep) -> None:
    """It waits for its element for as long as the caller lets it."""
    if step.goto:
        url = urljoin(page.url, step.goto)
        if origin(url).scheme not in SCHEMES:
            raise FetchError(failures.NOT_WEB)
        await page.goto(url, wait_until="commit")
    elif step.press:
        await page.keyboard.press(step.press)
    elif step.scroll == "bottom":
        await page.evaluate(scripts.SCROLL_TO_BOTTOM)
    elif step.wait_for:
        await page.locator(step.wait_for).first.wait_for(state="attached")
    elif step.select:
        await page.locator(step.select).first.select_option(step.value, force=True)
    else:
        # Pages often hold a hidden twin of a control, for screens of another size.
        element = page.locator(step.target).locator("visible=true").first
        if step.click:
            await element.evaluate(scripts.STAY_IN_THIS_TAB)
            await element.click()
        elif step.fill:
            await element.fill(step.value or "")
        else:
            await element.scroll_into_view_if_needed()


def describe(number: int, step: BrowserStep) -> str:
    return f"step {number} ({step.action} {step.target!r})"
