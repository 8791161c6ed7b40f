"""Gives each open issue form a pull request, and keeps it up to date."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from watcher.archive.history import History
from watcher.archive.proposals import commit_config, push_proposal
from watcher.archive.repository import Repository
from watcher.config.load import load, parse
from watcher.config.model import FILE_NAME, Config
from watcher.errors import UsageError, WatcherError
from watcher.github import runner
from watcher.github.api import Api, ApiError, is_ours
from watcher.github.callouts import callouts
from watcher.github.comment import keep_one_comment
from watcher.github.environment import repository_name
from watcher.github.forms import Edit, edit_for, is_form
from watcher.github.links import repository_url
from watcher.github.markdown import block, link, mark_of, marked
from watcher.github.privacy import PrivateWatches
from watcher.github.review import Reviews, load_reviews, review, save_reviews, without_private_text
from watcher.github.review_text import review_text
from watcher.text import one_line, short_hash

# Each form costs a few API calls, and anyone can open forms. The most recently touched come first.
MOST_FORMS = 30


class Request(NamedTuple):
    number: int
    # Or what is wrong with the form.
    edit: Edit | UsageError
    pull: dict[str, Any] | None

    @property
    def branch(self) -> str:
        return f"watcher-request-{self.number}"

    @property
    def digest(self) -> str:
        return short_hash(str(self.number), self.edit.text if isinstance(self.edit, Edit) else "")


def preview_requests(root: Path, out: Path) -> int:
    """Needs no right to write. Returns how many requests are waiting."""
    base, waiting = load(root), list(_waiting(Api(), root))
    runner.set_output("waiting", bool(waiting))
    history = History(Repository(root))
    reviews: Reviews = {}
    for request in waiting:
        if isinstance(request.edit, Edit):
            proposed = parse(request.edit.text)
            reviewed = review(root, base, proposed, proposed.watches, history, untrusted=True)
            reviews[request.digest] = without_private_text(reviewed, PrivateWatches(base, proposed).ids)
    save_reviews(out, reviews)
    return len(waiting)


def propose(root: Path, previews: Path) -> list[str]:
    """Returns what was done, one line for each request."""
    api, base, reviews = Api(), load(root), load_reviews(previews)
    done, problems = [], []
    for request in _waiting(api, root):
        if isinstance(request.edit, UsageError):
            _refuse(api, request)
            done.append(f"Issue {request.number}: {request.edit}")
        # A form that came in after the previews were made has started a run of its own.
        elif reviews is None or request.digest in reviews:
            try:
                done.append(f"Issue {request.number}: {_serve(api, root, base, request, request.edit, reviews or {})}")
            except WatcherError as error:
                problems.append(f"Issue {request.number}: {error}")
    if problems:
        raise WatcherError("\n".join(problems))
    return done


def _waiting(api: Api, root: Path) -> Iterator[Request]:
    issues = api.each("issues", state="open", sort="updated")
    forms = (
        each for each in issues if "pull_request" not in each and not is_ours(each) and is_form(each["body"] or "")
    )
    for issue in list(islice(forms, MOST_FORMS)):
        try:
            request = Request(issue["number"], edit_for(root, issue["body"], issue["user"]["login"]), None)
        except UsageError as error:
            request = Request(issue["number"], error, None)
        head = f"{repository_name().partition('/')[0]}:{request.branch}"
        if pull := next(api.each("pulls", state="all", head=head), None):
            digest, _, commit = mark_of(pull["body"]).removeprefix("request ").partition(" ")
            # One that was declined, or that a maintainer has added to, is no longer ours to rewrite.
            if pull["state"] != "open" or commit != pull["head"]["sha"] or digest == request.digest:
                continue
        yield request._replace(pull=pull)


def _refuse(api: Api, request: Request) -> None:
    left = " The pull request still shows your earlier answers." if request.pull else ""
    cause = block(str(request.edit), limit=2000)
    text = f"This request cannot be applied:\n\n{cause}\n\nEdit the issue to try again.{left}"
    keep_one_comment(api, request.number, "answer", text)


def _serve(api: Api, root: Path, base: Config, request: Request, edit: Edit, reviews: Reviews) -> str:
    repository, title = Repository(root), one_line(edit.title, 200)
    encoding = json.detect_encoding((root / FILE_NAME).read_bytes())
    commit = commit_config(repository, edit.text.encode(encoding), title)
    push_proposal(repository, commit, request.branch)
    preview = review_text(callouts(base, parse(edit.text)), reviews.get(request.digest))
    body = marked(f"request {request.digest} {commit}", f"Closes #{request.number}\n\n{preview}")
    if request.pull:
        api.patch(f"pulls/{request.pull['number']}", title=title, body=body)
        return f"updated pull request {request.pull['number']}."
    try:
        pull = api.post("pulls", title=title, body=body, head=request.branch, base=repository.branch)
    except ApiError as error:
        if error.status != 403:
            raise
        by_hand = link("open its pull request", f"{repository_url(root)}/compare/{request.branch}?expand=1")
        keep_one_comment(api, request.number, "answer", f"The edit is ready. A maintainer can {by_hand}.\n\n{preview}")
        setting = "Allow GitHub Actions to create and approve pull requests"
        raise WatcherError(f'{error} Under Settings > Actions > General, tick "{setting}".') from None
    return f"opened pull request {pull['number']}."
