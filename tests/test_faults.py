"""Crashes, kills and full disks, in real processes."""

import resource
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import harness
import harness.api
from harness import Checkpoint, Model
from support.commands import HARNESS, measured_models, page
from support.encoders import noisy
from support.processes import (
    TASKS,
    faulty_models,
    hold,
    is_gone,
    pid_of,
    run_here,
    running,
    wait_for,
)
from support.servers import serve_folder

pytestmark = pytest.mark.usefixtures(faulty_models.__name__)


def stored(kind):
    return {p: p.read_bytes() for p in Path("results/records", kind).glob("*.json")}


def offer_weights(*names):
    for name in names:
        Path("mirror", name).mkdir(parents=True)
        Path("mirror", name, "weights").write_text(name * 1000)


def test_a_crash_fails_alone_and_a_sound_worker_is_reused(capsys):
    assert not run_here("segfault,a,b,exits,killed,raises,c").ok
    assert measured_models() == {"a", "b", "c"}
    assert pid_of("a") == pid_of("b")
    assert pid_of("c") != pid_of("raises")
    for line in (
        "segfault: its process crashed (Segmentation fault",
        "exits: its process exited with status 7",
        "killed: its process was killed, most likely for lack of memory",
        "raises: MemoryError",
    ):
        assert f"Failed: {line}" in page()
    assert "encoding builtin" in capsys.readouterr().err


def test_a_killed_run_keeps_results_and_problems_and_leaves_no_worker():
    with running("a,exits,compiled") as run:
        worker = pid_of("compiled")
        run.kill()
    wait_for(lambda: is_gone(worker))
    assert (len(stored("results")), len(stored("problems"))) == (2, 1)
    Path("results/records/results/.0123.part").write_text('{"format_version": 99')
    again = run_here("a,b")
    assert (again.computed, again.reused) == (2, 2)
    assert "Failed: exits" in page()


def test_code_edited_during_a_run_gives_no_result_under_the_old_identity():
    held = hold("a")
    with running("a,b") as run:
        pid_of("a")
        with Path("site/faulty.py").open("a") as source:
            source.write("# edited\n")
        held.unlink()
        assert run.wait() == 1
    assert measured_models() == {"a"}
    assert "Failed: b: the worker has other code in faulty" in page()


def test_a_script_needs_no_guard_and_its_objects_run_in_its_own_process():
    Path("script.py").write_text(
        "import harness, sys\n"
        "from support.encoders import noisy\n"
        "mine = noisy()\n"
        "arguments = dict(tasks='wsd-verbs', data='builtin', device='cpu', quiet=True)\n"
        "print(harness.run(['exits', 'a', mine], **arguments).computed, bool(mine.seen))\n"
        "sys.executable = 'a second worker would not start'\n"
        "print(harness.run('a', **arguments).ok)\n"
    )
    output = subprocess.check_output([sys.executable, "script.py"], text=True)
    assert output == "2 True\nTrue\n"


def test_a_full_disk_stops_the_run_and_loses_nothing():
    run_here("a")
    before = stored("results"), Path("results/scores.csv").read_bytes()
    limit = min(map(len, before[0].values())) // 2
    full = subprocess.run(
        [*HARNESS, "run", "--models", "b,c", *TASKS],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert full.returncode == 1
    assert "Error: the disk has no room for results" in full.stderr
    assert not Path("c.pid").exists()
    assert (stored("results"), Path("results/scores.csv").read_bytes()) == before
    assert not list(Path("results").rglob("*.part"))


def test_two_runs_share_a_folder():
    held = hold("a")
    with running("a,b") as first, running("c,b") as second:
        pid_of("a"), pid_of("c")
        held.unlink()
        assert (first.wait(), second.wait()) == (0, 0)
    assert measured_models() == {"a", "b", "c"}
    assert len(stored("results")) == 6


def test_the_next_download_overlaps_and_only_abandoned_scratch_is_removed():
    def scratch():
        return list(Path("cache").glob("scratch-*/files/weights"))

    def run_another():
        harness.run(noisy(), "wsd-verbs", "builtin", "other", device="cpu", quiet=True)

    offer_weights("x", "y")
    hold("x")
    with running("x,y", "--delete-weights"):
        wait_for(lambda: len(scratch()) == 2)
        run_another()
        assert len(scratch()) == 2
    run_another()
    assert list(Path("cache").iterdir()) == []


def test_a_download_cut_by_a_kill_or_by_the_host_is_never_used(monkeypatch):
    offer_weights("x")
    with serve_folder(Path("mirror").resolve()) as host:
        host.tamper = lambda path, body: body[:-1]
        monkeypatch.setenv("HARNESS_MIRROR", host.url)
        run_here("x")
        assert "Unavailable: x: could not download weights" in page()
        asked, released = threading.Event(), threading.Event()
        host.tamper = lambda path, body: asked.set() or (released.wait(90) and b"")
        with running("x"):
            wait_for(lambda: asked.is_set() and list(Path("cache").rglob("*.part")))
        released.set()
    assert not Path("x.pid").exists()
    monkeypatch.setenv("HARNESS_MIRROR", "mirror")
    assert run_here("x").ok
    assert Path("cache/x/weights").read_text() == "x" * 1000


def test_weights_saved_over_before_their_turn_are_refused():
    def save_over(context):
        threading.Event().wait(0.3)
        Path("weights/w").write_text("later")
        return noisy()

    Path("weights").mkdir()
    local = Model("mine", lambda context: noisy(), weights=harness.LocalWeights("weights"))
    finished = harness.run([Model("m", save_over), local], "wsd-verbs", "builtin", device="cpu")
    assert [problem.cause for problem in finished.problems] == [
        "its files changed during the run. Run again."
    ]


def test_a_download_waits_for_the_room_that_the_running_model_holds(monkeypatch):
    class Large:
        def locate(self):
            return Checkpoint("v1", lambda scratch: scratch, missing_bytes=10, cache=Path("cache"))

    def disk_usage(path):
        return type("Usage", (), {"free": 15 - 10 * len(list(Path("cache").glob("scratch-*")))})

    def load(context):
        threading.Event().wait(0.1)
        return noisy()

    monkeypatch.setattr("shutil.disk_usage", disk_usage)
    models = [Model(name, load, weights=Large()) for name in "mn"]
    finished = harness.run(models, "wsd-verbs", "builtin", device="cpu", delete_weights=True)
    assert finished.computed == 2


def test_reports_are_not_rebuilt_after_each_quick_job(monkeypatch):
    calls, write = [], harness.api.write_reports

    def slowly(*arguments, **options):
        calls.append(threading.Event().wait(0.3))
        return write(*arguments, **options)

    monkeypatch.setattr("harness.api.write_reports", slowly)
    models = [noisy(str(number)) for number in range(8)]
    assert harness.run(models, "wsd-verbs", "builtin", device="cpu", quiet=True).computed == 8
    assert 2 <= len(calls) < 6
