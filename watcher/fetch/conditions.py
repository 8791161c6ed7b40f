"""Conditional requests that cannot hide a change."""

from collections.abc import Mapping
from email.utils import parsedate_tz

from watcher.fetch.replies import Validators
from watcher.text import short_hash

_DIGITS = 6


def validators_of(url: str, headers: Mapping[str, str]) -> Validators:
    etag, modified = headers.get("ETag"), headers.get("Last-Modified")
    stamped, sent = parsedate_tz(modified), parsedate_tz(headers.get("Date"))
    if stamped and sent and stamped[:6] >= sent[:6]:
        modified = None  # Until that time has passed, it could change again without getting a later date.
    return Validators(etag, modified, _place(url) if etag or modified else "")


def conditions_for(url: str, validators: Validators) -> dict[str, str]:
    """Validators speak of one resource, and a link such as /latest may since lead to another, older one.

    Under another query, which is most often just a fresh signature, the ETag alone is trusted.
    """
    here = _place(url)
    there = validators.place or here
    conditions = {
        "If-None-Match": validators.etag if here[:_DIGITS] == there[:_DIGITS] else None,
        "If-Modified-Since": validators.last_modified if here == there else None,
    }
    return {name: value for name, value in conditions.items() if value}


def _place(url: str) -> str:
    path, _, query = url.partition("#")[0].partition("?")
    return short_hash(path, length=_DIGITS) + (short_hash(query, length=_DIGITS) if query else "")
