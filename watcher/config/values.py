"""The kinds of text that `watches.toml` holds, each with its check."""

import re
from email.utils import parseaddr
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from watcher.branches import OWN_BRANCHES
from watcher.config.ids import id_problem
from watcher.config.keys import Invalid, Parse, expect
from watcher.config.secrets import VARIABLE
from watcher.errors import nearest
from watcher.text import printable

ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)*")
_NAME = re.compile(r"\w[\w. -]{0,63}")


def with_variables(raw: object) -> str:
    text = expect(str, raw)
    for name in re.findall(r"\$\{([^}]*)\}", text):
        if not VARIABLE.fullmatch(f"${{{name}}}"):
            raise Invalid(f"${{{name}}} cannot be used here. Name the variable WATCH_ plus capitals, digits or _.")
    if stray := re.search(r"[${](WATCH_[A-Z0-9_]+)", VARIABLE.sub("", text)):
        raise Invalid(f"a variable needs a dollar sign and both braces. Write ${{{stray[1]}}}.")
    return text


def web_url(raw: object) -> str:
    url = with_variables(raw).strip().strip("\u200b\ufeff<>")
    if VARIABLE.match(url):
        return url
    # Errors may reach a public log.
    shown = repr(re.sub(r"[^/\s]*@", "…@", url))
    if "://" not in url:
        raise Invalid(f"{shown} is not a full address. Start it with https://.")
    if re.search(r"\shttps?://", url):
        raise Invalid(f"{shown} holds several addresses. Give each a watch of its own.")
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port
    except ValueError:
        raise Invalid(f"{shown} has no valid host and port. Copy the address from the browser.") from None
    if parts.scheme not in ("http", "https"):
        raise Invalid(f"{shown} is not supported. Start the address with http:// or https://.")
    if not host or re.search(r"[ ,;]|\.\.|^https?$", host) or printable(url) != url or re.search(r"[\t\n]", url):
        raise Invalid(f"{shown} is not a valid address. Copy it from the browser.")
    return url


def _channel(raw: object) -> str:
    text = with_variables(raw).strip()
    if "://" not in text and not VARIABLE.match(text):
        raise Invalid('a channel is an Apprise URL. Put it in a variable, and write it like "${WATCH_CHAT}".')
    return text


def _site_url(raw: object) -> str:
    if "${" in str(raw):
        raise Invalid("the site's address is public, so it takes no variable. Write it out.")
    return web_url(raw)


def _id(raw: object) -> str:
    text = expect(str, raw).strip()
    if problem := id_problem(text):
        raise Invalid(f"{text!r} cannot name a folder. {problem}.")
    return text


def _branch(raw: object) -> str:
    text = expect(str, raw).strip()
    if id_problem(text) or re.search(r"\.\.|\.lock(/|$)|^HEAD$", text):
        raise Invalid(f'{text!r} cannot name a branch. Use a name such as "archive".')
    if text.lower().partition("/")[0] in OWN_BRANCHES:
        raise Invalid(f'watcher keeps other things on {text!r}. Use a name such as "archive".')
    return text


def _name(raw: object) -> str:
    text = expect(str, raw).strip()
    if "," in text:
        raise Invalid(f'{text!r} holds several names. Give each its own quotes: ["one", "two"].')
    if not _NAME.fullmatch(text):
        raise Invalid(f"{text!r} cannot be a name. Use up to 64 letters, digits, spaces, dots, - and _.")
    return text


def _label(raw: object) -> str:
    text = " ".join(expect(str, raw).split())
    if not (0 < len(text) <= 64 and text.isprintable()):
        raise Invalid(f"{text!r} cannot be a name. Use 1 to 64 ordinary characters.")
    return text


def _address(raw: object) -> str:
    text = with_variables(raw).strip()
    if VARIABLE.search(text):
        return text
    if text.count("@") > 1:
        raise Invalid(
            f'{text!r} holds several addresses. Give each its own quotes: ["a@example.org", "b@example.org"].'
        )
    address = parseaddr(text)[1].removeprefix("mailto:")
    if not ADDRESS.fullmatch(address):
        raise Invalid(f"{text!r} is not an e-mail address. Write it like ana@example.org.")
    return address


def _sender(raw: object) -> str:
    _address(raw)
    return " ".join(str(raw).split())


def _recipient(raw: object) -> str:
    text = expect(str, raw).strip()
    return _address(text) if "@" in text or "$" in text else text


def _github_name(raw: object) -> str:
    name = expect(str, raw).strip().removeprefix("@")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}", name):
        raise Invalid(f"{name!r} is not a GitHub name. Write the one in their profile's address.")
    return name


def _timezone(raw: object) -> str:
    name = expect(str, raw).strip()
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        zones = {zone.lower(): zone for zone in available_timezones()}
        example = zones.get(nearest(name, zones) or "", "Europe/Paris") if "/" in name else "Europe/Paris"
        raise Invalid(f"unknown time zone {name!r}. Use a name such as {example!r}.") from None
    return name


def _header_name(raw: object) -> str:
    name = expect(str, raw).strip()
    if not re.fullmatch(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+", name):
        raise Invalid(f"{name!r} is not a header name. Write it like X-Api-Key.")
    return name


def _header_value(raw: object) -> str:
    value = with_variables(raw).strip()
    if not value.isprintable():
        raise Invalid("a header's value cannot hold line breaks. Write it on one line.")
    return value


Text = Annotated[str, Parse(with_variables)]
Url = Annotated[str, Parse(web_url)]
SiteUrl = Annotated[str, Parse(_site_url)]
Channel = Annotated[str, Parse(_channel)]
Id = Annotated[str, Parse(_id)]
Branch = Annotated[str, Parse(_branch)]
Name = Annotated[str, Parse(_name)]
Label = Annotated[str, Parse(_label)]
Address = Annotated[str, Parse(_address)]
GitHubName = Annotated[str, Parse(_github_name)]
Sender = Annotated[str, Parse(_sender)]
Recipients = tuple[Annotated[str, Parse(_recipient)], ...]
Timezone = Annotated[str, Parse(_timezone)]
Headers = dict[Annotated[str, Parse(_header_name)], Annotated[str, Parse(_header_value)]]
