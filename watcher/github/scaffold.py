"""The files of an archive that holds no code. The workflows and forms are this project's own."""

from pathlib import Path

from watcher.config.model import FILE_NAME
from watcher.config.schema import SCHEMA_FILE, schema_text
from watcher.errors import UsageError
from watcher.files import replace_file
from watcher.github.source import CHECKOUT

INSTALL_ACTION = ".github/actions/install/action.yml"
_PACKAGE = Path(__file__).parent
_ONLY_FOR_THE_CODE = "tests.yml"
_IGNORED = "/outbox/\n/site/\n.env\n"


def write_archive(root: Path, source: str, *, update: bool) -> tuple[list[str], list[str]]:
    """Returns the paths that were written, and those that the user has already and that were left alone."""
    ours = _github_files(source) | {SCHEMA_FILE: schema_text()}
    theirs = {name: (_PACKAGE / "starter" / name).read_text() for name in (FILE_NAME, "README.md")}
    theirs[".gitignore"] = _IGNORED
    differing = [path for path, text in ours.items() if (root / path).exists() and not _holds(root / path, text)]
    if differing and not update:
        raise UsageError(
            f"{differing[0]} exists and differs. --update replaces the workflows, forms and schema; `git diff` then "
            "shows any edits of yours to put back. Nothing was written."
        )
    kept = [path for path in theirs if (root / path).exists()]
    written = {
        path: text for path, text in (theirs | ours).items() if path not in kept and not _holds(root / path, text)
    }
    for path, text in written.items():
        replace_file(root / path, text.encode())
    return list(written), kept


def _github_files(source: str) -> dict[str, str]:
    # A wheel has a copy of .github in the package.
    folder = _PACKAGE / "files" if (_PACKAGE / "files").is_dir() else CHECKOUT / ".github"
    paths = (path for path in sorted(folder.rglob("*.yml")) if path.name != _ONLY_FOR_THE_CODE)
    files = {f".github/{path.relative_to(folder)}": path.read_text() for path in paths}
    files[INSTALL_ACTION] = files[INSTALL_ACTION].replace('default: "."', f'default: "{source}"', 1)
    return files


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_text(errors="replace") == text
