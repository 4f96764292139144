import os
from pathlib import Path

import pytest
from hypothesis import settings

from harness.runner import Runner
from support import checkpoints
from support.servers import serve_folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

OUTSIDE = {name: os.environ.get(name) for name in ("HARNESS_MIRROR", "HARNESS_REFERENCE")}


def outside_folder(variable):
    if not OUTSIDE[variable] or not Path(OUTSIDE[variable]).is_dir():
        pytest.skip(f"needs the studies' own files: set {variable} to their folder")
    return Path(OUTSIDE[variable]).resolve()


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has a working folder, an empty cache and an empty mirror of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HARNESS_MIRROR", str(tmp_path / "mirror"))


@pytest.fixture
def in_process(monkeypatch):
    """Jobs run as Python objects' do, which spares each run a worker's import of transformers."""
    monkeypatch.setattr(Runner, "_packed", lambda *_: None)


@pytest.fixture(scope="session")
def reference():
    return outside_folder("HARNESS_REFERENCE")


@pytest.fixture
def mirror(isolated, monkeypatch):
    """The authors' files, served over loopback HTTP."""
    folder = outside_folder("HARNESS_MIRROR")
    with serve_folder(folder) as server:
        monkeypatch.setenv("HARNESS_MIRROR", server.url)
        yield folder


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """`toy(kind)` is the folder of a tiny random checkpoint of that real architecture."""
    root = tmp_path_factory.mktemp("toys")

    def folder(kind):
        if not (root / kind).exists():
            checkpoints.build(kind, root / kind)
        return root / kind

    return folder
