"""What has become of a page's requests: which are still under way, and which failures spoil the reading."""

from playwright.async_api import Page, Request, Response

from watcher.fetch import failures
from watcher.fetch.browser.gate import Gate
from watcher.fetch.origins import origin, without_login
from watcher.fetch.replies import Failure

_DATA = ("xhr", "fetch", "script")
_ABORTED = "net::ERR_ABORTED"


class Traffic:
    def __init__(self, page: Page, gate: Gate) -> None:
        self._page, self._gate = page, gate
        self.pending: set[Request] = set()
        self.document_failure: Failure | None = None
        # The page's own scripts and data that its server failed to give, by URL.
        self.missing: dict[str, Failure] = {}
        self.moved_to: str | None = None
        self._is_first_chain = True
        self._all_permanent = True
        page.on("request", self._started)
        page.on("response", self._answered)
        page.on("requestfinished", lambda request: self.pending.discard(request))
        page.on("requestfailed", self._failed)

    @property
    def is_loading(self) -> bool:
        """Whether the page itself has yet to arrive in full."""
        return any(map(self._is_document, self.pending))

    @property
    def awaited(self) -> list[Request]:
        return [request for request in self.pending if self._is_own_data(request)]

    def _started(self, request: Request) -> None:
        if request.resource_type in (*_DATA, "document", "stylesheet"):
            self.pending.add(request)

    def _answered(self, response: Response) -> None:
        request, status = response.request, response.status
        failure = failures.of_status(status, "retry-after" in response.headers) if status >= 400 else None
        if self._is_document(request):
            self.document_failure = failure
            # What the previous document asked for is never reported as ended.
            self.pending &= {request}
            self.missing.clear()
            self._note_move(response)
        elif failure and failure.kind in ("down", "busy") and self._is_own_data(request):
            self.missing[request.url] = failure
        else:
            self.missing.pop(request.url, None)
        if response.headers.get("content-type", "").startswith("text/event-stream"):
            self.pending.discard(request)

    def _failed(self, request: Request) -> None:
        self.pending.discard(request)
        if request.failure == _ABORTED:
            return
        if self._is_document(request):
            self.document_failure = self.document_failure or self._cause(request)
        elif self._is_own_data(request) and request.url not in self.missing:
            # The browser's own refusals, as for a wrong type or CORS, are the same for every visitor.
            failure = self._cause(request)
            self.missing |= {request.url: failure} if failure.kind == "down" else {}

    def _cause(self, request: Request) -> Failure:
        _, host, port = origin(request.url)
        code = (request.failure or "").removeprefix("net::")
        if known := self._gate.failures.get((host, port)):
            return known
        if code.startswith(("ERR_CERT", "ERR_SSL")):
            return failures.insecure(host, code, "The browser trusts only the authorities in its own store.")
        if code == "ERR_UNSAFE_REDIRECT":
            return failures.NOT_WEB
        if code.startswith(("ERR_EMPTY", "ERR_CONNECTION", "ERR_CONTENT_LENGTH", "ERR_INCOMPLETE", "ERR_HTTP2")):
            return failures.broken_off(host)
        return Failure("other", f"the browser could not load it ({code})")

    def _note_move(self, response: Response) -> None:
        if self._is_first_chain and 300 <= response.status < 400:
            self._all_permanent &= response.status in (301, 308)
        elif self._is_first_chain:
            self._is_first_chain = False
            if self._all_permanent and response.request.redirected_from:
                self.moved_to = without_login(response.url)

    def _is_document(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame

    def _is_own_data(self, request: Request) -> bool:
        if request.resource_type not in _DATA or request.method != "GET":
            return False
        return request.url.split("/")[:3] == self._page.url.split("/")[:3]
