"""Fetches what a watch names, with its variables filled in and then hidden again."""

from collections.abc import Callable
from dataclasses import replace as with_changes
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from watcher.config.model import Watch
from watcher.config.secrets import MissingVariable, expand, expand_body, expand_url
from watcher.fetch.addresses import AddressRules
from watcher.fetch.browser import Browser
from watcher.fetch.command import run_command
from watcher.fetch.http import Http
from watcher.fetch.origins import SCHEMES, authorization, origin, without_login
from watcher.fetch.replies import Failure, Fetched, Reply, Validators
from watcher.fetch.request import Request
from watcher.fetch.secrets import Secrets, variables_of


class Fetcher:
    """One per process, shared by its threads.

    An untrusted one runs no command, expands no variable and reaches nothing private.
    """

    def __init__(self, root: Path, *, untrusted: bool = False) -> None:
        self.root = root
        self.http = Http()
        self.untrusted = untrusted
        self._browser = Browser(self.http)
        # By watch: what its page, or the login in its steps, has set.
        self._cookies: dict[str, CookieJar] = {}
        self._secrets: dict[str, Secrets] = {}

    def close(self) -> None:
        self._browser.close()
        self.http.close()

    def page(self, watch: Watch, validators: Validators | None = None, *, again: bool = False) -> Reply:
        """The watch's own document. Asking `again` is for a second opinion."""
        if watch.command:
            if self.untrusted:
                return Failure("refused", "commands are not run for untrusted files")
            return run_command(watch.command, self.root, watch.timeout)
        request = self._request(watch)
        if isinstance(request, Failure):
            return request
        request = with_changes(
            request, validators=validators, cookies=(cookies := CookieJar()), on_new_connection=again
        )
        if watch.uses_browser:
            reply = self._browser.fetch(request, [step.expanded() for step in watch.steps])
        else:
            reply = self.http.fetch(request)
        if (watch.download or watch.crawl) and not isinstance(reply, Failure):
            self._cookies[watch.id] = cookies
        return self._hidden(reply, watch)

    def linked(self, watch: Watch, url: str, **options: Any) -> Reply:
        """Another URL, fetched on the watch's behalf. The options are fields of `Request`."""
        return self._on_behalf(watch, url, lambda request: self.http.fetch(with_changes(request, **options)))

    def rendered(self, watch: Watch, url: str) -> Reply:
        """Another URL in the browser, with the cookies that the watch's `steps` have earned."""
        return self._on_behalf(watch, url, lambda request: self._browser.fetch(request, ()))

    def _on_behalf(self, watch: Watch, url: str, fetch: Callable[[Request], Reply]) -> Reply:
        home = self._request(watch)
        if isinstance(home, Failure):
            return home
        cookies = CookieJar()
        for cookie in self._cookies.get(watch.id, ()):
            cookies.set_cookie(cookie)
        target = self._secrets_of(watch).revealed_in(url, home.url) if watch.sent_variables else url
        reply = fetch(with_changes(home, url=target, method="GET", body=None, headers_for=home.url, cookies=cookies))
        if isinstance(reply, Fetched) and reply.final_url == target:
            reply = replace(reply, final_url=without_login(url))
        return self._hidden(reply, watch)

    def _hidden(self, reply: Reply, watch: Watch) -> Reply:
        return self._secrets_of(watch).hidden_in(reply) if variables_of(watch) else reply

    def _secrets_of(self, watch: Watch) -> Secrets:
        return self._secrets.get(watch.id) or self._secrets.setdefault(watch.id, Secrets(watch))

    def _request(self, watch: Watch) -> Request | Failure:
        variables = variables_of(watch)
        if self.untrusted and variables:
            return Failure("refused", f"it needs {variables[0]}, and variables are not read for untrusted files")
        try:
            for name in variables:
                expand(f"${{{name}}}")
            url, proxy = expand_url(watch.url), watch.proxy and expand_url(watch.proxy)
            if proxy and origin(proxy).scheme not in SCHEMES:
                return Failure("other", "the proxy is not an HTTP proxy", "Write it like http://host:port.")
            headers = {name: expand(value) for name, value in watch.headers.items()}
            if (login := authorization(url)) and "authorization" not in map(str.lower, headers):
                headers["Authorization"] = login
            rules = (
                AddressRules(untrusted=True) if self.untrusted else AddressRules.for_urls(url, intranet=watch.intranet)
            )
            return Request(
                url=without_login(url),
                rules=rules,
                timeout=watch.timeout,
                delay=watch.delay,
                method=watch.method or ("GET" if watch.body is None else "POST"),
                body=None if watch.body is None else expand_body(watch.body).encode(),
                headers=headers,
                proxy=proxy,
            )
        except MissingVariable as error:
            return Failure("other", str(error))
        except ValueError:
            return Failure("other", "the URL or the proxy is not a valid address", "Check it, and any variable in it.")
