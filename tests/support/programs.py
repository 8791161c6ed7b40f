"""Programs that some tests need besides Python and git. `.ci/run` installs them."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. Without any, the test is skipped, except in CI."""
    search = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    if found := next(filter(None, (shutil.which(name, path=search) for name in names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def chromium():
    return program("google-chrome", "chromium", "chromium-browser")
