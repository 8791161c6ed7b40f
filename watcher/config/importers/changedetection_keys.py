"""Which of changedetection.io's many keys are settings that were changed and not translated.

It saves every key with its default, beside its own bookkeeping. A key that is unknown here is listed.
"""

import re
from collections.abc import Iterator
from typing import Any

from watcher.config.importers.changedetection_rules import RULE_KEYS
from watcher.config.importers.drafts import Omission

_TRANSLATED_IN_TAGS = {*RULE_KEYS, "title", "notification_urls", "notification_muted", "url_match_pattern"}
_TRANSLATED = _TRANSLATED_IN_TAGS | set(
    """url tag tags paused method body headers proxy fetch_backend browser_steps sort_text_alphabetically
    time_between_check time_between_check_use_default minutes_between_check trim_text_whitespace""".split()
)
_TRANSLATED_SETTINGS = set(
    """all_paused all_muted fetch_backend global_ignore_text global_subtractive_selectors notification_urls tags
    time_between_check minutes_between_check timeout proxy extra_proxies""".split()
)
_BOOKKEEPING = re.compile(
    r"""_.* | last_.* | previous_md5.* | .*_count | .*_cache | uuid | date_created | fetch_time | content-type
    | page_title | history | newest_history_key | viewed | has_ldjson_price_data | remote_server_reply | restock
    | consecutive_filter_failures | browser_steps_last_error_step | llm_prefilter | llm_.*tokens.*""",
    re.VERBOSE,
)
# Settings of its own server and pages, which say nothing about what is watched.
_SERVER = re.compile(r"(rss|api)_.*|.*base_url|ui|pager_size|password|schema_version|shared_diff_access|workers")
_DEFAULTS: dict[str, tuple[object, ...]] = {
    "conditions_match_logic": ("ALL",),
    "fetch_backend": ("system",),
    "filter_failure_notification_threshold_attempts": (6,),
    "llm_backend_profile": (True, False),
    "llm_change_summary_mode": ("replace",),
    "method": ("GET",),
    "notification_body": ("", "{{watch_url}} had a change.\n---\n{{diff}}\n---\n"),
    "notification_format": ("", "System default", "htmlcolor", "HTML Color", "Text"),
    "notification_title": ("", "ChangeDetection.io Notification - {{watch_url}}"),
    "processor": ("", "text_json_diff"),
    "ssim_threshold": ("0.96",),
} | dict.fromkeys(
    """filter_failure_notification_send filter_text_added filter_text_removed filter_text_replaced
    follow_price_changes ignore_whitespace in_stock_only time_between_check_use_default""".split(),
    (True,),
)


def untranslated(watch: dict[str, Any], tags: list[dict[str, Any]]) -> Iterator[Omission]:
    yield from (Omission(key) for key in _changed(watch, _TRANSLATED))
    for tag in tags:
        yield from (Omission(f"{key} of a tag") for key in _changed(tag, _TRANSLATED_IN_TAGS))


def untranslated_settings(application: dict[str, Any], requests: dict[str, Any]) -> Iterator[Omission]:
    for part, settings in (("application", application), ("requests", requests)):
        changed = _changed(settings, _TRANSLATED_SETTINGS)
        yield from (Omission(f"settings.{part}.{key}") for key in changed if not _SERVER.fullmatch(key))


def _changed(table: dict[str, Any], translated: set[str]) -> Iterator[str]:
    for key, value in table.items():
        if value is not None and key not in translated and _is_changed(key, value) and not _BOOKKEEPING.fullmatch(key):
            yield key


def _is_changed(key: str, value: object) -> bool:
    if key in _DEFAULTS:
        return value not in _DEFAULTS[key]
    if not isinstance(value, dict):
        return bool(value)
    if key == "default_ua":
        return any(agent and "Chrome/87." not in str(agent) for agent in value.values())
    return bool(value.get("enabled", any(value.values())))
