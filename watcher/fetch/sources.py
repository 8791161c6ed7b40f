"""Fetches what a watch names, with its variables filled in and then hidden again."""

from dataclasses import replace as with_changes
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from watcher.config.model import Watch
from watcher.config.secrets import MissingVariable, Redactor, expand, variables_in
from watcher.fetch.addresses import AddressRules
from watcher.fetch.http import Http, Request
from watcher.fetch.replies import Failure, Fetched, Reply, Validators


class Fetcher:
    """One per process, shared by its threads. An untrusted one expands no variable and reaches nothing private."""

    def __init__(self, root: Path, *, untrusted: bool = False) -> None:
        self.root = root
        self.http = Http()
        self.untrusted = untrusted

    def close(self) -> None:
        self.http.close()

    def page(self, watch: Watch, validators: Validators | None = None) -> Reply:
        """The watch's own document."""
        return self._fetch(watch, None, {"validators": validators})

    def linked(self, watch: Watch, url: str, **options: Any) -> Reply:
        """Another URL, fetched on the watch's behalf. The options are fields of `Request`."""
        return self._fetch(watch, url, options)

    def _fetch(self, watch: Watch, url: str | None, options: dict[str, Any]) -> Reply:
        variables = [*watch.sent_variables, *variables_in([watch.proxy or ""])]
        if self.untrusted and variables:
            return Failure("refused", f"it needs {variables[0]}, and variables are not read for untrusted files")
        try:
            request = self._request(watch)
        except MissingVariable as error:
            return Failure("other", str(error))
        except ValueError:
            return Failure("other", "the URL is not valid once its variables are filled in")
        if url is not None:
            request = with_changes(request, url=url, method="GET", body=None, headers_for=request.url)
        reply = self.http.fetch(with_changes(request, **options))
        return _redacted(reply, Redactor(variables)) if variables else reply

    def _request(self, watch: Watch) -> Request:
        url, proxy = expand(watch.url), watch.proxy and expand(watch.proxy)
        return Request(
            url=url,
            rules=AddressRules() if self.untrusted else AddressRules.for_urls(url, proxy, intranet=watch.intranet),
            timeout=watch.timeout,
            delay=watch.delay,
            method=watch.method or ("GET" if watch.body is None else "POST"),
            body=None if watch.body is None else expand(watch.body).encode(),
            headers={name: expand(value) for name, value in watch.headers.items()},
            proxy=proxy,
        )


def _redacted(reply: Reply, redactor: Redactor) -> Reply:
    if isinstance(reply, Failure):
        return replace(reply, cause=redactor.text(reply.cause))
    reply = replace(reply, moved_to=reply.moved_to and redactor.text(reply.moved_to))
    if isinstance(reply, Fetched):
        return replace(reply, body=redactor.data(reply.body), final_url=redactor.text(reply.final_url))
    return reply
