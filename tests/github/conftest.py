import re
from types import SimpleNamespace

import pytest

from tests.support.github import GitHub


@pytest.fixture
def github(request, tmp_path, archive):
    """Puts `archive` on a runner. `archive.publish_to(github.bare)` gives the stand-in its repository."""
    server = GitHub(tmp_path / "remote.git")
    request.addfinalizer(server.close)
    archive.env |= server.env
    return server


@pytest.fixture
def job(tmp_path, archive):
    """The files through which a step speaks to the runner."""
    files = {name: tmp_path / name for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "GITHUB_ENV")}
    for path in files.values():
        path.touch()
    archive.env |= files | {"GITHUB_ACTIONS": "true"}

    def values():
        text = files["GITHUB_OUTPUT"].read_text() + files["GITHUB_ENV"].read_text()
        return {name: value for name, _, value in re.findall(r"(\w+)<<(\S+)\n(.*?)\n\2", text, re.DOTALL)}

    return SimpleNamespace(summary=files["GITHUB_STEP_SUMMARY"].read_text, values=values)
