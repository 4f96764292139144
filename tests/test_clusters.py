"""Dask: a local cluster, and a real scheduler with workers that share no folder with the run."""

import json
import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from distributed import Client

import harness
from harness import UsageError
from harness.devices import share_machine
from support.commands import cli, measured_models, page
from support.processes import (
    TASKS,
    faulty_models,
    hold,
    is_gone,
    pid_of,
    run_here,
    running,
    started,
    wait_for,
)

QUIETLY = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


pytestmark = pytest.mark.usefixtures(faulty_models.__name__)


@pytest.fixture
def cluster():
    """Starts a scheduler and its workers, and gives its address and their processes."""

    def start(count, **variables):
        dask, file = (sys.executable, "-m", "dask"), Path("scheduler.json")
        stack.enter_context(
            started(*dask, "scheduler", "--port", 0, "--scheduler-file", file, *QUIETLY)
        )
        address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]
        Path("elsewhere").mkdir()
        command = (*dask, "worker", address, "--nthreads", 1, "--no-nanny", *QUIETLY)
        variables |= {"cwd": "elsewhere", "HARNESS_CACHE": "none", "HARNESS_MIRROR": "none"}
        workers = [stack.enter_context(started(*command, **variables)) for _ in range(count)]
        with Client(address) as client:
            client.wait_for_workers(count, timeout=90)
        return address, workers

    with ExitStack() as stack:
        yield start


def test_a_worker_killed_in_mid_job_changes_no_score(cluster):
    assert cli("template", "mine").returncode == 0
    more = ("--tasks", "wsd-own", "--data", "mine")
    assert run_here("b,c,a", tasks=[TASKS[1], "wsd-own"], data="builtin,mine", out="serial").ok
    Path("b.pid").unlink()
    address, workers = cluster(2)
    held = hold("b")
    with running("b,c,a", *more, "--scheduler", address) as run:
        job = psutil.Process(pid_of("b"))
        shutil.rmtree("mine")
        (victim,) = (worker for worker in workers if worker.pid == job.ppid())
        victim.kill()
        wait_for(lambda: is_gone(job.pid))
        held.unlink()
        assert run.wait() == 0
    assert is_gone(pid_of("b"))
    assert pid_of("b") != job.pid
    for name in ("scores.csv", "items.csv"):
        assert Path("results", name).read_text() == Path("serial", name).read_text()
    assert "wsd-own" in Path("results/scores.csv").read_text()


def test_a_worker_that_differs_gives_no_result(cluster):
    theirs = shutil.copytree("site", Path("theirs").resolve())
    path = os.environ["PYTHONPATH"]
    address, _ = cluster(1, PYTHONPATH=path.replace(str(Path("site").resolve()), str(theirs)))

    def refusal(model):
        assert not run_here(model, scheduler=address).ok
        return page()

    for folder in ("weights", "elsewhere/weights"):
        Path(folder).mkdir()
        Path(folder, "w").write_text(folder)
    assert "local: the worker's copy of its weights differs" in refusal("local")
    with (theirs / "faulty.py").open("a") as source:
        source.write("# edited\n")
    assert "a: the worker has other code in faulty" in refusal("a")
    (info := theirs / "numpy-0.1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: numpy\nVersion: 0.1\n")
    assert "b: the worker has numpy 0.1 in place of" in refusal("b")
    assert measured_models() == set()


def test_a_local_cluster_runs_side_by_side_and_listens_only_on_loopback():
    held = [hold("a"), hold("b")]
    with running("a,b,segfault,c", "--workers", 2, OMP_NUM_THREADS=4) as run:
        pids = {run.pid, pid_of("a"), pid_of("b")}
        sockets = [each for pid in pids for each in psutil.Process(pid).net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} <= {"127.0.0.1"}
        for path in held:
            path.unlink()
        assert run.wait() == 1
    assert all(map(is_gone, pids))
    assert measured_models() == {"a", "b", "c"}
    assert "Failed: segfault: its process crashed" in page()
    assert Path("a.threads").read_text() == "2"


def test_several_gpus_get_one_worker_each(monkeypatch):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,7")
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    seats = share_machine(3, "auto", cores=8)
    assert [(s["CUDA_VISIBLE_DEVICES"], s["OMP_NUM_THREADS"]) for s in seats] == [
        ("5", "4"),
        ("7", "4"),
    ]


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "harness.workers.cluster", raising=False)
    with pytest.raises(UsageError, match=r"\.\[dask\]"):
        harness.run("baseline", "wsd-verbs", "builtin", workers=2)
