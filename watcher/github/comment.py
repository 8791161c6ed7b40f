"""The one comment on a pull request. Of the run that a fork controls, it believes nothing."""

from pathlib import Path
from typing import Any

from watcher.config.load import ConfigError, decode, parse
from watcher.config.model import FILE_NAME
from watcher.errors import UsageError
from watcher.github.api import Api, ApiError, is_ours
from watcher.github.callouts import callouts
from watcher.github.environment import event
from watcher.github.markdown import block, mark_of, marked
from watcher.github.review import PULL_REQUEST, Reviewed, base_config, load_reviews
from watcher.github.review_text import review_text


def comment_on_pull_requests(artifact: Path) -> list[int]:
    """Returns their numbers. The event does not name a fork's pull request, so they are found by their commit."""
    if not (head := event().get("workflow_run", {}).get("head_sha")):
        raise UsageError("This works in a workflow that `workflow_run` started.")
    api = Api()
    numbers = [pull["number"] for pull in api.each("pulls", state="open") if pull["head"]["sha"] == head]
    reviewed = (load_reviews(artifact) or {}).get(PULL_REQUEST)
    for number in numbers:
        text = _review(api, api.get(f"pulls/{number}"), head, reviewed)
        keep_one_comment(api, number, "preview", f"## Preview of {head[:10]}\n\n{text}")
    return numbers


def keep_one_comment(api: Api, number: int, mark: str, text: str) -> None:
    body, comments = marked(mark, text), api.each(f"issues/{number}/comments")
    ours = next((each for each in comments if is_ours(each) and mark_of(each["body"]) == mark), None)
    if not ours:
        api.post(f"issues/{number}/comments", body=body)
    elif ours["body"] != body:
        api.patch(f"issues/comments/{ours['id']}", body=body)


def _review(api: Api, pull: dict[str, Any], head: str, reviewed: list[Reviewed] | None) -> str:
    before, after = _commits_to_compare(api, pull, head)
    files = list(api.each(f"pulls/{pull['number']}/files"))
    paths = [path for file in files for path in (file["filename"], file.get("previous_filename")) if path]
    base = base_config(_config_at(api, before))
    try:
        proposed = parse(decode(_config_at(api, after)))
    except ConfigError as error:
        others = callouts(base, base, paths)
        invalid = f"**{FILE_NAME} is not valid**, so nothing in it was weighed.\n\n{block(str(error), limit=4000)}"
        return f"{invalid}\n\n{review_text(others, None)}" if others else invalid
    source = "The call-outs come from the proposed file. The rest comes from the proposal's own run, which it controls."
    return f"{review_text(callouts(base, proposed, paths), reviewed)}\n\n<sub>{source}</sub>"


def _commits_to_compare(api: Api, pull: dict[str, Any], head: str) -> tuple[str, str]:
    """The trial merge if there is one, since a harmless edit of an old file can combine with a newer secret."""
    merge = pull.get("merge_commit_sha") and api.find(f"git/commits/{pull['merge_commit_sha']}")
    parents = [parent["sha"] for parent in merge["parents"]] if merge else []
    return (parents[0], pull["merge_commit_sha"]) if parents[1:] == [head] else (pull["base"]["sha"], head)


def _config_at(api: Api, commit: str) -> bytes:
    try:
        return api.file(FILE_NAME, commit)
    except ApiError as error:
        if error.status != 404:
            raise
        return b""
