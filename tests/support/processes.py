"""Runs in the background, with models that wait, crash or report where they run."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import harness
from support.commands import HARNESS, environment, write_plugin

TASKS = ("--tasks", "wsd-plausibility,wsd-verbs", "--data", "builtin", "--device", "cpu")

# Each load leaves its process's id in NAME.pid, and waits for as long as NAME.hold exists.
_SOURCE = """
import ctypes, os, signal, time
from functools import partial
from pathlib import Path

HOME = Path(__file__).parents[1]
FAULTS = {
    "segfault": lambda: ctypes.string_at(0),
    "exits": lambda: os._exit(7),
    "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "raises": lambda: bytearray(1 << 60),
    "compiled": lambda: ctypes.PyDLL(None).sleep(300),
}

def load(name, context):
    (HOME / f"{name}.threads").write_text(os.environ.get("OMP_NUM_THREADS", ""))
    (HOME / f"{name}.pid").write_text(str(os.getpid()))
    while (HOME / f"{name}.hold").exists():
        time.sleep(0.02)
    FAULTS.get(name, int)()
    return noisy(salt=name)

@hookimpl
def harness_models():
    remote = lambda name: RemoteFolder(name, {"weights": None})
    return [
        *(Model(name, partial(load, name), fingerprint="v1") for name in [*"abc", *FAULTS]),
        *(Model(name, partial(load, name), weights=remote(name)) for name in "xy"),
        Model("local", partial(load, "local"), weights=LocalWeights("weights")),
    ]
"""


@pytest.fixture
def faulty_models(isolated, monkeypatch):
    path = write_plugin("faulty", _SOURCE)
    monkeypatch.setenv("PYTHONPATH", path)
    monkeypatch.syspath_prepend(path.partition(os.pathsep)[0])
    yield
    sys.modules.pop("faulty", None)


def run_here(models, **options):
    """As `running`, but to its end and without the cost of starting Python."""
    options = {"tasks": TASKS[1], "data": "builtin", "device": "cpu", **options}
    return harness.run(models, **options)


def hold(name):
    (path := Path(f"{name}.hold")).touch()
    return path


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def pid_of(name):
    path = Path(f"{name}.pid")
    return int(wait_for(lambda: path.exists() and path.read_text()))


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def started(*command, cwd=None, **variables):
    with subprocess.Popen(
        list(map(str, command)), env=environment(**variables), cwd=cwd
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def running(models, *options, **variables):
    return started(*HARNESS, "run", "--models", models, *TASKS, *options, **variables)
