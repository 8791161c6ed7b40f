"""What a fetch can give."""

from typing import Literal

from msgspec import Struct


class Validators(Struct, frozen=True, omit_defaults=True):
    etag: str | None = None
    last_modified: str | None = None
    # A hash of the URL that they came from.
    place: str = ""


class Fetched(Struct, frozen=True, kw_only=True):
    body: bytes
    final_url: str
    content_type: str = ""
    validators: Validators = Validators()
    # Set when every redirect on the way was permanent.
    moved_to: str | None = None
    # What the server would have it saved as.
    file_name: str = ""


class NotModified(Struct, frozen=True):
    moved_to: str | None = None


FailureKind = Literal[
    "down",  # Nothing answered, or it answered that it is out of order. Worth a second pass.
    "busy",  # It asked us to come back later.
    "timeout",
    "gone",  # 404 or 410.
    "status",  # Any other error status.
    "refused",  # By our own address rules.
    "limit",
    "unreadable",
    "script_shell",
    "other",
]


class Failure(Struct, frozen=True, omit_defaults=True):
    kind: FailureKind
    cause: str
    advice: str = ""
    status: int | None = None


Reply = Fetched | NotModified | Failure


class FetchError(Exception):
    """Carries a failure out of the HTTP library's call stack. It never leaves this package."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.cause)
        self.failure = failure
