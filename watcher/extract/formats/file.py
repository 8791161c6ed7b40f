"""A file without text, known by its size and hash."""

import hashlib

from watcher.config.model import Watch
from watcher.extract.kinds import Content
from watcher.extract.markdown import escape
from watcher.extract.values import Draft
from watcher.text import plural


def read(content: Content, watch: Watch) -> Draft:
    return Draft(described(f"A file of type {escape(content.media_type)}.", content.body))


def described(what: str, body: bytes) -> list[str]:
    return [what, f"- Size: {plural(len(body), 'byte')}\n- SHA-256: {hashlib.sha256(body).hexdigest()}"]
