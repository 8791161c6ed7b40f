"""The second file of urlwatch and webchanges: defaults for jobs, and who is told."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from watcher.config.importers import loose
from watcher.config.importers.drafts import Channel, Omission
from watcher.config.importers.yaml_stream import documents
from watcher.config.keys import Invalid
from watcher.errors import UsageError

_APPRISE_FORMS = {
    "discord": "its webhook_url",
    "gotify": "gotifys://HOST/TOKEN",
    "ifttt": "ifttt://KEY@EVENT",
    "matrix": "matrixs://ACCESS_TOKEN@HOMESERVER/ROOM_ID",
    "mattermost": "mmosts://HOST/TOKEN",
    "ntfy": "ntfys://HOST/TOPIC",
    "prowl": "prowl://API_KEY",
    "pushbullet": "pbul://API_KEY",
    "pushover": "pover://USER@APP",
    "slack": "its webhook_url",
    "telegram": "tgram://BOT_TOKEN/CHAT_ID",
    "webhook": "its webhook_url if that is Slack's, or else jsons://HOST/PATH",
}


@dataclass
class Settings:
    defaults: dict[str, dict[str, Any]] = field(default_factory=dict)
    recipients: list[str] = field(default_factory=list)
    channels: list[Channel] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)

    def defaults_for(self, kind: str) -> dict[str, Any]:
        sections = ("all", "shell", "command") if kind == "command" else ("all", kind)
        return {key: value for section in sections for key, value in self.defaults.get(section, {}).items()}


def settings_beside(jobs: Path, is_webchanges: bool) -> Settings:
    names = ("config.yaml", "urlwatch.yaml") if is_webchanges else ("urlwatch.yaml", "config.yaml")
    for path in (jobs.with_name(name) for name in names):
        if path.is_file() and path != jobs:
            line, raw = next(documents(loose.read_text(path), path.parent), (1, {}))
            try:
                if isinstance(raw, Invalid):
                    raise raw
                return _settings(loose.table(raw), path.name)
            except Invalid as error:
                # A second import could not add the defaults and recipients afterwards.
                raise UsageError(f"{path.name}:{line}: {error.message} Nothing was added.") from None
    return Settings()


def _settings(raw: dict[str, Any], file_name: str) -> Settings:
    defaults = loose.table(raw.get("job_defaults"))
    settings = Settings({kind: keys for kind, keys in defaults.items() if isinstance(keys, dict)})
    report = loose.table(raw.get("report"))
    if report.get("tz"):
        settings.omissions.append(Omission("report.tz", "set `timezone` in watches.toml."))
    for name, options in report.items():
        if name == "stdout" or not isinstance(options, dict) or not loose.is_on(options.get("enabled")):
            continue
        if name in ("email", "mailgun"):
            settings.recipients += loose.addresses(options.get("to"))
            advice = "only its recipients are carried over. Set WATCHER_SMTP_URL, and `sender` in watches.toml."
            settings.omissions.append(Omission(f"report.{name}", advice))
        elif name in _APPRISE_FORMS:
            origin = f"an Apprise URL for report.{name} of {file_name}: {_APPRISE_FORMS[name]}"
            settings.channels.append(Channel(name, name, origin))
        else:
            settings.omissions.append(Omission(f"report.{name}", "give a person `channels` or a `command` instead."))
    display = loose.table(raw.get("display"))
    for name, usual in (("new", True), ("error", True), ("unchanged", False)):
        if loose.is_on(display.get(name, usual)) != usual:
            settings.omissions.append(Omission(f"display.{name}"))
    return settings
