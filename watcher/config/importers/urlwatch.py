"""The job files of urlwatch and of its fork, webchanges."""

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from watcher.config.importers import loose
from watcher.config.importers.drafts import NO_EQUIVALENT, Draft, Found
from watcher.config.importers.urlwatch_config import Settings, settings_beside
from watcher.config.importers.urlwatch_filters import translate_filters
from watcher.config.importers.yaml_stream import documents
from watcher.config.keys import Invalid

JOB_KEY = re.compile(r"""(?im)(?:^[ -]*|[{,] *)["']?(?:url|navigate|command)["']? *:(?!//)|^(?:--- )?!include """)
_WEBCHANGES_KEY = re.compile(r"^(filters|use_browser|additions_only|note):|jobs\.schema\.json|!include ", re.MULTILINE)
_REASONS = {
    "max_tries": "watcher reports a failure once it has happened three times in a row.",
    "ssl_no_verify": "TLS is always verified. SSL_CERT_FILE adds a private authority.",
    "ignore_https_errors": "TLS is always verified. SSL_CERT_FILE adds a private authority.",
    "encoding": "watcher works the encoding out by itself.",
    "diff_filter": "`alert_on` limits alerts by what changed.",
    "diff_filters": "`alert_on` limits alerts by what changed.",
}


def read_jobs(path: Path, text: str) -> Found:
    is_webchanges = path.name.startswith("jobs") or bool(_WEBCHANGES_KEY.search(text))
    settings = settings_beside(path, is_webchanges)
    drafts = [
        _draft(f"{path.name}:{line}", job, settings, is_webchanges)
        for line, document in documents(text, path.parent)
        for job in _jobs_in(document)
    ]
    return Found("webchanges" if is_webchanges else "urlwatch", drafts, settings.omissions)


def _jobs_in(document: object) -> Iterator[object]:
    if isinstance(document, list):
        for each in document:
            yield from _jobs_in(each)
    else:
        yield document


def _draft(place: str, raw: object, settings: Settings, is_webchanges: bool) -> Draft:
    if not isinstance(raw, dict):
        return Draft(place, problem=raw.message if isinstance(raw, Invalid) else "this is no job. It needs `url: ...`.")
    draft = Draft(place, channels=list(settings.channels))
    job = {key.lower(): value for key, value in raw.items() if value is not None}
    uses_browser = loose.is_on(job.pop("use_browser", None)) or "navigate" in job or job.get("kind") == "browser"
    kind = "browser" if uses_browser else "url" if "url" in job else "command"
    job = _with_defaults(job, settings.defaults_for(kind))
    if (named := job.pop("kind", "url")) not in ("url", "shell", "command", "browser"):
        draft.hold("kind", "jobs of a custom kind need their hooks.py." if isinstance(named, str) else NO_EQUIVALENT)
    try:
        _source(job, draft, kind)
    except Invalid as error:
        return Draft(place, problem=error.message)
    _description(job, draft)
    if "url" in draft.keys:
        _request(job, draft)
    if kind == "browser":
        _browser(job, draft)
    for key in ("filter", "filters"):
        with draft.translating(key):
            translate_filters(job.pop(key, None), draft, is_webchanges)
    draft.add("notify", *settings.recipients)
    for key, value in job.items():
        if value is not False and not key.startswith("_"):
            draft.omit(key, _REASONS.get(key, NO_EQUIVALENT))
    return draft


def _with_defaults(job: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    own_chain = {"filter", "filters"} if job.keys() & {"filter", "filters"} else set()
    merged = {key: value for key, value in defaults.items() if value is not None and key not in own_chain} | job
    for key in ("headers", "cookies"):
        if isinstance(defaults.get(key), dict) and isinstance(job.get(key), dict):
            merged[key] = defaults[key] | job[key]
    return merged


def _source(job: dict[str, Any], draft: Draft, kind: str) -> None:
    key = next((key for key in ("navigate", "url", "command") if key in job), "url")
    source = job.pop(key, None)
    if not isinstance(source, str) or not (source := source.strip()):
        raise Invalid("this job has no `url`, `navigate` or `command`. Add one.")
    if source.startswith("file://"):
        draft.keys["command"] = f"cat {shlex.quote(source.removeprefix('file://'))}"
    elif kind != "command":
        draft.keys["url"] = source
    elif job.get("stderr") == "stdout":
        draft.keys["command"] = f"exec 2>&1; {source}"
    else:
        draft.keys["command"] = source
    if job.get("stderr") in ("stdout", "ignore"):
        del job["stderr"]


def _description(job: dict[str, Any], draft: Draft) -> None:
    for old, new in (("name", "title"), ("note", "note")):
        with draft.translating(old):
            draft.keys[new] = loose.text(job.pop(old, None))
    with draft.translating("tags"):
        draft.add("tags", *(tag for each in loose.texts(job.pop("tags", None)) for tag in each.split(",")))
    draft.keys["paused"] = not loose.is_on(job.pop("enabled", True))


def _request(job: dict[str, Any], draft: Draft) -> None:
    keys = draft.keys
    headers = keys["headers"] = {}
    with draft.translating("params", vital=True):
        if query := _form(job.pop("params", None)):
            address, mark, fragment = keys["url"].partition("#")
            keys["url"] = f"{address}{'&' if '?' in address else '?'}{query}{mark}{fragment}"
    with draft.translating("method", vital=True):
        method = loose.text(job.pop("method", None)).upper()
        keys["method"] = "" if method == ("POST" if job.get("data") else "GET") else method
    with draft.translating("data", vital=True):
        data, as_json = job.pop("data", None), loose.is_on(job.pop("data_as_json", None))
        keys["body"] = _json(data) if as_json and isinstance(data, dict | list) else _form(data)
    with draft.translating("headers", vital=True):
        headers |= loose.text_table(job.pop("headers", None))
    with draft.translating("cookies", vital=True):
        if cookies := loose.text_table(job.pop("cookies", None)):
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
    for old, header in (("useragent", "User-Agent"), ("referer", "Referer")):
        with draft.translating(old):
            headers |= {header: loose.text(job.pop(old))} if old in job else {}
    with draft.translating("http_credentials", vital=True):
        if login := loose.text(job.pop("http_credentials", None)):
            keys["url"] = keys["url"].replace("://", f"://{login}@", 1)
    with draft.translating("proxy", vital=True):
        proxies = {key: loose.text(job.pop(key, None)) for key in ("proxy", "http_proxy", "https_proxy")}
        proxy = proxies["proxy"] or proxies["https_proxy" if keys["url"].startswith("https") else "http_proxy"]
        keys["proxy"] = f"http://{proxy}" if proxy and "://" not in proxy else proxy
    with draft.translating("timeout"):
        if "timeout" in job:
            if not (seconds := loose.number(job.pop("timeout"))):
                raise Invalid("every fetch has a deadline.")
            keys["timeout"] = loose.duration(seconds)


def _form(data: object) -> str:
    if isinstance(data, list):
        if not all(isinstance(pair, list) and len(pair) == 2 for pair in data):
            raise Invalid("it should be text, or a table of names and values.")
        return urlencode([(loose.text(name), loose.text(value)) for name, value in data])
    if isinstance(data, dict):
        lists = {name: value if isinstance(value, list) else [value] for name, value in data.items()}
        return urlencode([(name, loose.text(value)) for name, values in lists.items() for value in values])
    return loose.text(data)


def _json(data: object) -> str:
    try:
        return json.dumps(data, ensure_ascii=False)
    except TypeError:
        raise Invalid("a file that it includes is broken.") from None


def _browser(job: dict[str, Any], draft: Draft) -> None:
    if "url" not in draft.keys:
        return
    draft.keys["browser"] = True
    for key in ("wait_for", "wait_for_selector"):
        with draft.translating(key):
            for each in loose.items(job.pop(key, None)):
                if isinstance(each, dict) and each.get("state") in ("hidden", "detached"):
                    raise Invalid("watcher can only wait for an element to appear.")
                if not isinstance(selector := each.get("selector") if isinstance(each, dict) else each, str):
                    raise Invalid("watcher waits until the page has settled.")
                draft.add("steps", {"wait_for": selector})
