"""The built wheel and the example plugin, installed outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.commands import ROOT, cli, environment, measured_models, page


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", folder, ROOT, ROOT / "plugins/example"], check=True)
    return folder


def test_the_wheel_holds_three_typed_packages(site):
    packages = {path.parent.name for path in site.glob("*/py.typed")}
    assert packages == {"harness", "harness_plugins", "harness_tasks", "harness_example"}
    assert not {"plugins", "tasks", "tests"} & {path.name for path in site.iterdir()}
    command = [sys.executable, "-c", "import harness_tasks; print(harness_tasks.__file__)"]
    imported = subprocess.check_output(command, env=environment(PYTHONPATH=site), text=True)
    assert Path(imported).is_relative_to(site)


def test_the_example_reaches_the_leaderboard(site, toy):
    finished = cli("run", "--models", "neighbours", "--models", toy("bert"), PYTHONPATH=site)
    assert finished.returncode == 0, finished.stderr
    assert len(measured_models()) == 2
    tables = page().split("\n## ")
    for title in ("Odd one out", "Word senses: sensitivity to context"):
        (table,) = (table for table in tables if table.startswith(title))
        assert "**neighbours** | measured" in table


@pytest.mark.parametrize("name", ["neighbours", "odd-one-out"])
def test_the_example_passes_its_checks(site, name):
    finished = cli("check", name, "--device", "cpu", PYTHONPATH=site)
    assert finished.returncode == 0, finished.stdout
