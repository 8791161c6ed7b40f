"""Checks the target of a link that is no page of the crawl."""

from collections.abc import Collection

from msgspec.structs import replace

from watcher.check.reading import reading_turn
from watcher.crawl.client import Answer, Client
from watcher.crawl.memo import Target
from watcher.crawl.survey import anchors_in, has_anchor
from watcher.fetch.replies import Failure, Fetched


def is_html(content_type: str) -> bool:
    return "html" in content_type.lower()


def probe(client: Client, url: str, fragments: Collection[str] = ()) -> Target:
    """The body is read only to look for fragments."""
    if not fragments:
        answer = client.ask(url, method="HEAD")
        # Servers refuse HEAD with any status, or by hanging up.
        if isinstance(answer.reply, Failure) and answer.reply.kind in ("gone", "status", "down"):
            answer = client.ask(url, wants_body=lambda _: False)
        return target_of(client, answer)
    target = target_of(client, client.ask(url, wants_body=is_html))
    if target.anchors is None:
        return target
    lacks = tuple(fragment for fragment in sorted(fragments) if not has_anchor(target.anchors, fragment))
    return replace(target, anchors=None, lacks=lacks)


def target_of(client: Client, answer: Answer) -> Target:
    reply = answer.reply
    if isinstance(reply, Failure):
        return replace(client.verdict(answer.url, reply), moved_to=answer.moved_to)
    if not isinstance(reply, Fetched):
        return Target(moved_to=answer.moved_to, leads_to=answer.url if reply is None else "")
    target = Target(moved_to=answer.moved_to, is_html=is_html(reply.content_type))
    if not (target.is_html and reply.body):
        return target
    with reading_turn:
        anchors, has_scripts = anchors_in(reply)
    return replace(target, anchors=anchors, has_scripts=has_scripts)
