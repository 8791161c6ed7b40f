"""Writing files so that a kill leaves the old one or the new one."""

import shutil
from pathlib import Path


def replace_file(path: Path, data: bytes) -> None:
    """For one writer at a time: the draft's name is fixed, so that what a kill leaves is reused."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def untracked_folder(path: Path) -> Path:
    """Make a folder that git ignores, without touching the user's own `.gitignore`."""
    rules = path / ".gitignore"
    if not (rules.exists() and rules.stat().st_size):
        path.mkdir(parents=True, exist_ok=True)
        # In place, since threads that come at once would take each other's draft.
        rules.write_bytes(b"*\n")
    return path
