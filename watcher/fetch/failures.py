"""Names what went wrong with a fetch, in the same words for HTTP, the browser and commands."""

from http.client import responses as status_names

from watcher.fetch.replies import Failure
from watcher.text import one_line

_ADVICE = {
    401: "The page needs a login: send one with `headers`.",
    403: "The site may turn robots away, or need a login.",
    404: "If the page has moved, change its `url` and keep its `id`.",
    407: "Put the proxy's login in `proxy`: http://name:password@host:port.",
    429: "Check less often with `every`, or raise `delay`.",
}
_SERVER_FAULT = "The fault is the site's. If the page opens in a browser, try `browser = true`."
_OTHER_STATUS = "Open the URL in a browser. If it works there, try `browser = true` or send `headers`."
NOT_WEB = Failure("refused", "it leads to an address that is neither HTTP nor HTTPS")
PROXY_DOWN = Failure("down", "the proxy did not pass the request on")


def of_status(status: int, has_retry_after: bool) -> Failure:
    cause = f"HTTP {status} {status_names.get(status, '')}".strip()
    advice = _ADVICE.get(404 if status == 410 else status, _SERVER_FAULT if status >= 500 else _OTHER_STATUS)
    if status == 429 or (status == 503 and has_retry_after):
        return Failure("busy", cause, advice, status)
    if status in (404, 410):
        return Failure("gone", cause, advice, status)
    return Failure("down" if status >= 500 or status == 408 else "status", cause, advice, status)


def broken_off(host: str) -> Failure:
    return Failure("down", f"{host} broke off its reply")


def insecure(host: str, reason: str, advice: str) -> Failure:
    return Failure("other", one_line(f"no secure connection to {host}: {reason}"), advice)


def long_pause(host: str) -> Failure:
    return Failure("busy", f"{host} asked for a long pause (Retry-After)", _ADVICE[429], 429)


def too_slow(seconds: float) -> Failure:
    return Failure("timeout", f"no complete reply within {seconds:g} s", "Raise `timeout` if the site is just slow.")


def too_large(limit: int, what: str = "the reply") -> Failure:
    return Failure("limit", f"{what} is larger than {limit / 1e6:,g} MB")
