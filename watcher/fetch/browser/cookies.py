"""Carries a login from a watch's `steps` to the files and pages that the watch goes on to fetch."""

from contextlib import suppress
from http.cookiejar import CookieJar

from playwright.async_api import BrowserContext, Error
from requests.cookies import create_cookie

# Python files the cookies of a host without a dot, such as localhost, under its name and this.
_LOCAL = ".local"


async def take_cookies(context: BrowserContext, jar: CookieJar | None) -> None:
    if jar is None:
        return
    for cookie in await context.cookies():
        domain = cookie["domain"] + ("" if "." in cookie["domain"] else _LOCAL)
        kept = create_cookie(
            cookie["name"], cookie["value"], domain=domain, path=cookie["path"], secure=cookie["secure"]
        )
        kept.domain_specified = domain.startswith(".")
        kept.set_nonstandard_attr("host", cookie["domain"])
        jar.set_cookie(kept)


async def give_cookies(context: BrowserContext, jar: CookieJar | None) -> None:
    for cookie in jar or ():
        domain = cookie.get_nonstandard_attr("host", cookie.domain)
        with suppress(Error):
            await context.add_cookies(
                [
                    {
                        "name": cookie.name,
                        "value": cookie.value or "",
                        "domain": domain,
                        "path": cookie.path,
                        "secure": cookie.secure,
                    }
                ]
            )
