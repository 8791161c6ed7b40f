"""changedetection.io: each watch, with what its tags and the global settings add to it."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any

from watcher.config.importers import loose
from watcher.config.importers.backup import SETTINGS_FILES, Files, headers_in, json_table
from watcher.config.importers.changedetection_keys import untranslated, untranslated_settings
from watcher.config.importers.changedetection_rules import RULE_KEYS, translate_rules, translate_steps
from watcher.config.importers.drafts import Channel, Draft, Found
from watcher.config.keys import Invalid
from watcher.errors import UsageError

Table = dict[str, Any]
_SECONDS = {"weeks": 604800, "days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
_USUAL_TIMEOUT = 45
_TEMPLATE = re.compile(r"\{%.*%\}|\{\{.*\}\}")
_OWN_SCHEMES = re.compile(r"(get|post|put|delete|patch|head)s?")


@dataclass
class _Backup:
    files: Files
    application: Table
    requests: Table
    headers: dict[str, str]
    tags: dict[str, Table]


def read_backup(files: Files) -> Found:
    name = next((name for name in SETTINGS_FILES if PurePosixPath(name) in files), "")
    try:
        top = json_table(files[PurePosixPath(name)]) if name else {}
        settings = loose.table(top.get("settings"))
        application, requests = (loose.table(settings.get(part)) for part in ("application", "requests"))
        tags = {uuid: loose.table(tag) for uuid, tag in loose.table(application.get("tags")).items()}
        backup = _Backup(files, application, requests, loose.text_table(settings.get("headers")), tags)
        watches = {path.parent.name: data for path, data in files.items() if path.name == "watch.json"}
        legacy = {} if watches else loose.table(top.get("watching"))
        for path in (path for path in files if path.name == "tag.json"):
            name = str(path)
            tags[path.parent.name] = json_table(files[path])
    except Invalid as error:
        raise UsageError(f"{name}: {error.message} Nothing was added.") from None
    drafts = [_draft(uuid, raw, backup) for uuid, raw in (watches or legacy).items()]
    return Found("changedetection.io", drafts, list(untranslated_settings(application, requests)))


def _draft(uuid: str, raw: object, backup: _Backup) -> Draft:
    draft = Draft(f"watch {uuid}".strip())
    try:
        watch = json_table(raw) if isinstance(raw, bytes) else loose.table(raw)
        url = loose.text(watch.get("url")).strip()
        if _TEMPLATE.search(url):
            raise Invalid("its URL is a Jinja template. Add the page with `watcher add`.")
        tags = _tags_of(watch, url, backup.tags)
        draft.keys = {"url": url.removeprefix("source:"), "title": loose.text(watch.get("title"))}
        draft.add("tags", *(loose.text(tag.get("title")) for tag in tags))
    except Invalid as error:
        return Draft(draft.place, problem=error.message)
    draft.keys["paused"] = bool(watch.get("paused") or backup.application.get("all_paused"))
    if url.startswith("source:"):
        draft.keys["content"] = "source"
    with draft.translating("time_between_check"):
        draft.keys["every"] = _interval(watch, backup.requests)
    _request(uuid, watch, backup, draft)
    shared = {key: backup.application.get(f"global_{key}") for key in RULE_KEYS}
    translate_rules([watch, *tags, shared], draft)
    with draft.translating("notification_urls"):
        _recipients(watch, tags, backup.application, draft)
    draft.omissions += untranslated(watch, tags)
    return draft


def _tags_of(watch: Table, url: str, known: dict[str, Table]) -> list[Table]:
    own = loose.texts(watch.get("tags"))
    tags = [known[uuid] for uuid in own if uuid in known]
    for uuid, tag in known.items():
        pattern = loose.text(tag.get("url_match_pattern")).strip().lower()
        glob = pattern if re.search(r"[*?\[]", pattern) else f"*{pattern}*"
        if pattern and uuid not in own and fnmatchcase(url.lower(), glob):
            tags.append(tag)
    return tags or [{"title": name} for name in loose.text(watch.get("tag")).split(",") if name.strip()]


def _interval(watch: Table, requests: Table) -> str:
    for source in (requests,) if watch.get("time_between_check_use_default") else (watch, requests):
        parts = loose.table(source.get("time_between_check"))
        seconds = sum(loose.number(parts.get(unit)) * length for unit, length in _SECONDS.items())
        if seconds := seconds or loose.number(source.get("minutes_between_check")) * 60:
            return loose.duration(seconds)
    return ""


def _request(uuid: str, watch: Table, backup: _Backup, draft: Draft) -> None:
    keys = draft.keys
    with draft.translating("body", vital=True):
        method = loose.text(watch.get("method")).upper() or "GET"
        keys["body"] = _without_template(loose.text(watch.get("body"))) if method != "GET" else ""
        keys["method"] = "" if method == ("POST" if keys["body"] else "GET") else method
    with draft.translating("headers", vital=True):
        headers = loose.text_table(watch.get("headers")) | backup.headers
        by_tag = ("headers-{}.txt".format(re.sub(r"[\W_]", "", tag).lower()) for tag in keys["tags"])
        for name in ("headers.txt", f"{uuid}/headers.txt", *by_tag):
            headers |= headers_in(backup.files, name)
        keys["headers"] = {name: _without_template(value) for name, value in headers.items()}
    with draft.translating("proxy", vital=True):
        keys["proxy"] = _proxy(loose.text(watch.get("proxy") or backup.requests.get("proxy")), backup.requests)
    with draft.translating("timeout"):
        if (seconds := loose.number(backup.requests.get("timeout"))) not in (0, _USUAL_TIMEOUT):
            keys["timeout"] = loose.duration(seconds)
    backend = watch.get("fetch_backend")
    backend = backup.application.get("fetch_backend") if backend in (None, "", "system") else backend
    keys["browser"] = backend not in (None, "", "html_requests")
    if keys["browser"] and backend != "html_webdriver":
        draft.omit("fetch_backend", "watcher's own browser is used.")
    with draft.translating("browser_steps", vital=True):
        translate_steps(watch.get("browser_steps"), draft)


def _without_template(text: str) -> str:
    if _TEMPLATE.search(text):
        raise Invalid("it holds a Jinja template.")
    return text


def _proxy(choice: str, requests: Table) -> str:
    if choice in ("", "no-proxy"):
        return ""
    for index, proxy in enumerate(map(loose.table, loose.items(requests.get("extra_proxies")))):
        if choice == f"ui-{index}{loose.text(proxy.get('proxy_name'))}":
            return loose.text(proxy.get("proxy_url"))
    raise Invalid("its address is not in the backup. Set `proxy`.")


def _recipients(watch: Table, tags: list[Table], application: Table, draft: Draft) -> None:
    """The nearest of watch, tags and settings that has any."""
    if watch.get("notification_muted") or application.get("all_muted"):
        return
    holders = [(watch, draft.place), *((tag, f"tag {tag.get('title')}") for tag in tags), (application, "the settings")]
    for holder, place in holders:
        urls = [url.strip() for url in loose.texts(holder.get("notification_urls")) if not url.strip().startswith("#")]
        if not urls or holder.get("notification_muted"):
            continue
        for number, url in enumerate(urls, 1):
            scheme = match[1].lower() if (match := re.match(r"([A-Za-z][A-Za-z0-9]{0,30})://", url)) else "channel"
            origin = f"notification URL {number} of {place}"
            if _OWN_SCHEMES.fullmatch(scheme):
                origin += f", with Apprise's json:// or jsons:// in place of {scheme}://"
            draft.channels.append(Channel(scheme, url, origin))
        return
