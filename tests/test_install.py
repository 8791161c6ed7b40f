"""The built package works away from the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.command import clean_environment


def test_the_wheel_runs_the_demo(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    environment = clean_environment() | {"PYTHONPATH": str(tmp_path / "installed")}
    subprocess.run([sys.executable, "-m", "watcher", "demo", "out"], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "out/site/index.html").exists()
