"""A loopback stand-in for one repository on GitHub: its REST API, which pages and rate-limits, and git over HTTP."""

import base64
import gzip
import json
import re
import subprocess
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from markdown_it import MarkdownIt

from tests.support.archive import git
from tests.support.command import clean_environment
from tests.support.web import Reply, Web

NAME, TOKEN, BOT = "team/archive", "stand-in-token", "github-actions[bot]"
PAGE_SIZE = 3


def unpaced():
    """A `patch` for tests that need no pause between writes."""
    from watcher.github import api

    api.WRITE_GAP = 0


def outside_code(markdown):
    """What GitHub would scan for mentions, links and HTML."""
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown)
    leaves = (leaf for token in tokens for leaf in token.children or [token])
    return " ".join(leaf.content for leaf in leaves if leaf.type in ("text", "html_inline", "html_block"))


def mentions(markdown):
    return re.findall(r"(?<!\w)@([\w-]+)", outside_code(markdown))


def form(**answers):
    """An issue's body as GitHub writes it. `_` in a label stands for a space."""
    return "\n\n".join(f"### {label.replace('_', ' ')}\n\n{text or '_No response_'}" for label, text in answers.items())


class GitHub(Web):
    def __init__(self, bare):
        super().__init__()
        self.bare, self.private, self.pages = bare, False, None
        self.issues, self.comments = [], []
        self.has_issues = self.may_open_pulls = True
        # Every so many requests, one is asked to wait. After `writes_left`, the hour's quota is used up.
        self.throttle_every, self.writes_left = 7, 500
        self.routes["*"] = self._answer
        self.clone_url = self.url(f"/{NAME}.git")
        self.env = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": self.url("/api"),
            "GITHUB_REPOSITORY": NAME,
            "GITHUB_TOKEN": TOKEN,
        }

    def open_issue(self, author, body, title="A request"):
        issue = {"number": len(self.issues) + 1, "title": title, "body": body, "state": "open"}
        self.issues.append(issue | {"user": {"login": author}})
        return self.issues[-1]

    def open_pull(self, author, head, body="", title="A proposal"):
        pull = self.open_issue(author, body, title)
        pull |= {"pull_request": {}, "branch": head}
        return pull

    def add_comment(self, author, number, body):
        self.comments.append({"id": len(self.comments) + 1, "issue": number, "user": {"login": author}, "body": body})
        return self.comments[-1]

    @property
    def pulls(self):
        return [issue for issue in self.issues if "pull_request" in issue]

    def titled(self, title):
        [issue] = (issue for issue in self.issues if issue["title"] == title)
        return issue

    def said_on(self, issue):
        return [comment["body"] for comment in self.comments if comment["issue"] == issue["number"]]

    def git(self, *arguments):
        return git(self.bare, *arguments)

    def trial_merge(self, pull):
        tree = self.git("merge-tree", "--write-tree", "main", pull["branch"])
        pull["merge_commit_sha"] = self.git("commit-tree", tree, "-p", "main", "-p", pull["branch"], "-m", "Merge")
        self.git("update-ref", f"refs/pull/{pull['number']}/merge", pull["merge_commit_sha"])
        return pull["merge_commit_sha"]

    def _answer(self, request):
        url = urlsplit(request.path)
        if url.path.startswith(f"/{NAME}.git/"):
            return self._smart_http(request, url)
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return _json({"message": "Bad credentials"}, 401)
        if len(self.requests) % self.throttle_every == 0:
            return _json({"message": "You have exceeded a secondary rate limit"}, 403, {"Retry-After": 0})
        fields = json.loads(request.body or "{}")
        if request.method != "GET":
            if self.writes_left == 0:
                spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 3600}
                return _json({"message": "API rate limit exceeded"}, 403, spent)
            if len(fields.get("body", "")) > 65_536 or len(fields.get("title", "")) > 256:
                return _json({"message": "Validation Failed"}, 422)
            self.writes_left -= 1
        query = dict(parse_qsl(url.query))
        found = self._route(request.method, url.path.removeprefix(f"/api/repos/{NAME}").split("/")[1:], query, fields)
        if isinstance(found, list):
            page = int(query.get("page", 1))
            following = self.url(f"{url.path}?{urlencode(query | {'page': page + 1})}")
            link = {"Link": f'<{following}>; rel="next"'} if len(found) > page * PAGE_SIZE else {}
            return _json(found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], 200, link)
        return found if isinstance(found, Reply) else _json(found) if found else _json({"message": "Not Found"}, 404)

    def _route(self, method, path, query, fields):
        def listed(issues):
            kept = [each for each in issues if query.get("state", "open") in ("all", each["state"])]
            kept = [each for each in kept if query.get("creator") in (None, each["user"]["login"])]
            return kept if query.get("direction") == "asc" else kept[::-1]

        match method, *path:
            case ("GET",):
                return {"private": self.private}
            case "GET", "pages":
                return self.pages and {"html_url": self.pages, "build_type": "workflow"}
            case "GET", "issues":
                return listed(self.issues)
            case "POST", "issues":
                return self.open_issue(BOT, **fields) if self.has_issues else _json({"message": "Disabled"}, 410)
            case "GET", "issues", "comments":
                return self.comments
            case "PATCH", "issues", "comments", number:
                return _updated(self.comments[int(number) - 1], fields)
            case "PATCH", "issues" | "pulls", number:
                return _updated(self.issues[int(number) - 1], fields)
            case "GET", "issues", number, "comments":
                return [comment for comment in self.comments if comment["issue"] == int(number)]
            case "POST", "issues", number, "comments":
                return self.add_comment(BOT, int(number), **fields)
            case "GET", "pulls":
                pulls = (each for each in listed(self.pulls) if query.get("head") in (None, f"team:{each['branch']}"))
                return list(map(self._with_commits, pulls))
            case "POST", "pulls":
                if not self.may_open_pulls:
                    return _json({"message": "GitHub Actions is not permitted to create pull requests."}, 403)
                assert fields.pop("base") == "main"
                return self.open_pull(BOT, **fields)
            case "GET", "pulls", number:
                return self._with_commits(self.issues[int(number) - 1])
            case "GET", "pulls", number, "files":
                changed = self.git("diff", "--name-only", f"main...{self.issues[int(number) - 1]['branch']}")
                return [{"filename": name} for name in changed.splitlines()]
            case "GET", "git", "commits", commit:
                return {"parents": [{"sha": each} for each in self.git("rev-parse", f"{commit}^@").split()]}
            case "GET", "contents", name:
                return Reply(self.git("show", f"{query['ref']}:{name}") + "\n")
        return None

    def _with_commits(self, pull):
        head, base = self.git("rev-parse", pull["branch"], "main").split()
        return pull | {"head": {"sha": head}, "base": {"sha": base}}

    def _smart_http(self, request, url):
        if request.headers["Authorization"] != "Basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode():
            return Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
        variables = {
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers["Git-Protocol"] or "",
            "PATH_TRANSLATED": f"{self.bare}{url.path.removeprefix(f'/{NAME}.git')}",
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": request.method,
            "CONTENT_TYPE": request.headers["Content-Type"] or "",
            "REMOTE_USER": BOT,
        }
        body = gzip.decompress(request.body) if request.headers["Content-Encoding"] else request.body
        environment = clean_environment() | variables
        done = subprocess.run(["git", "http-backend"], input=body, env=environment, capture_output=True, check=False)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        return Reply(content, headers=dict(line.split(": ", 1) for line in head.decode().splitlines()))


def _json(value, status=200, headers=None):
    return Reply(json.dumps(value), status, headers or {}, "application/json")


def _updated(thing, fields):
    thing |= fields
    return thing
