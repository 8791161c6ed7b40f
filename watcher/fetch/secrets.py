"""Hides a watch's secrets in what its site sends, and gives them back to that site alone."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from msgspec.structs import replace

from watcher.config.model import Watch
from watcher.config.secrets import VARIABLE, MissingVariable, expand, expand_url, variables_in
from watcher.fetch.origins import authorization, same_origin
from watcher.fetch.redaction import Redactor, redactor_for_commands
from watcher.fetch.replies import Failure, Fetched, Reply, Validators

# A segment of a path, or a parameter of a query.
_URL_PIECE = re.compile(r"[^\s\"'<>?&;/#\\]+")


def variables_of(watch: Watch) -> list[str]:
    return [*watch.sent_variables, *variables_in([watch.proxy or ""])]


def redactor_for(watch: Watch) -> Redactor:
    if watch.command:
        return redactor_for_commands()
    encoded_login = {}
    with suppress(MissingVariable, ValueError):
        if (names := variables_in([watch.url])) and (login := authorization(expand_url(watch.url))):
            encoded_login[login.removeprefix("Basic ").rstrip("=")] = names[0]
    return Redactor(variables_of(watch), encoded_login)


class Secrets:
    """Of one watch, for one run."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._redactor = watch, redactor_for(watch)
        # A variable's name may stand for a part of its value, or an escaped one, so the name alone cannot undo it.
        self._as_written: dict[str, str] = {}

    def hidden_in(self, reply: Reply) -> Reply:
        hide = self._redactor.text
        if isinstance(reply, Failure):
            return replace(reply, cause=hide(reply.cause))
        reply = replace(reply, moved_to=reply.moved_to and hide(reply.moved_to))
        if not isinstance(reply, Fetched):
            return reply
        body, validators = self._redactor.data(reply.body), f"{reply.validators.etag} {reply.validators.last_modified}"
        # Such a page is fetched in full each time, to learn again how it writes its links.
        is_needed_whole = body != reply.body and bool(self._watch.download or self._watch.crawl)
        if is_needed_whole:
            pieces = set(_URL_PIECE.findall(reply.body.decode(errors="replace")))
            self._as_written |= {hidden: piece for piece in pieces if (hidden := hide(piece)) != piece}
        return replace(
            reply,
            body=body,
            final_url=hide(reply.final_url),
            content_type=hide(reply.content_type),
            file_name=hide(reply.file_name),
            validators=Validators() if is_needed_whole or hide(validators) != validators else reply.validators,
        )

    def revealed_in(self, link: str, home: str) -> str:
        """A link as the site wrote it, if it leads to the origin of `home`."""
        sent = self._watch.sent_variables
        url = _URL_PIECE.sub(lambda piece: self._as_written.get(piece[0], piece[0]), link)
        try:
            url = urljoin(home, VARIABLE.sub(lambda match: expand(match[0]) if match[1] in sent else match[0], url))
        except ValueError:
            return link
        return url if same_origin(home, url) else link
