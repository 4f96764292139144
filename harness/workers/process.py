"""A process that runs one job after another, so that a model's crash takes nothing with it."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock

from harness.errors import HarnessError
from harness.problems import Setback
from harness.workers.parcel import Parcel
from harness.workers.protocol import Ended, Event

_SECONDS_TO_EXIT = 5


class WorkerProcess:
    """`run` must always be called by one thread: on Linux, the process dies with that thread."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._lock = Lock()
        self._busy = self._closed = False

    def run(self, parcel: Parcel) -> Iterator[Event]:
        with self._lock:
            if self._closed:
                return
            if self._child is None or self._child[0].poll() is not None:
                self._child = self._spawn()
            (process, connection), self._busy = self._child, True
        failed = False
        for event in _exchange(process, connection, parcel):
            if isinstance(event, Setback):
                failed |= event.problem.status == "failed"
            elif isinstance(event, Ended):
                # A failure may leave the process unsound, as a CUDA error does.
                if failed or event.error:
                    _stop(process, connection)
                self._busy = False
            yield event

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._child and self._busy:
                self._child[0].kill()
                self._child[0].wait()
            elif self._child:
                _stop(*self._child)

    def _spawn(self) -> "tuple[subprocess.Popen[bytes], Connection]":
        # Not multiprocessing's own start, which would run the user's script again.
        ours, theirs = Pipe()
        path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        with theirs:
            arguments = [str(theirs.fileno()), str(os.getpid())]
            process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", "harness.workers", *arguments],
                env={**os.environ, "PYTHONPATH": path, **self._environment},
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        return process, ours


class SingleWorker:
    """The default: one model at a time, on this machine."""

    share_disk = True

    def __init__(self) -> None:
        self._process = WorkerProcess({})
        self._thread = ThreadPoolExecutor(1)

    def capacity(self) -> int:
        return 1

    def start(self, parcel: Parcel, post: Callable[[Event], None]) -> None:
        def relay() -> None:
            try:
                for event in self._process.run(parcel):
                    post(event)
            except Exception as error:
                post(Ended(error))

        self._thread.submit(relay)

    def close(self) -> None:
        self._process.close()
        self._thread.shutdown()


def _exchange(
    process: "subprocess.Popen[bytes]", connection: Connection, parcel: Parcel
) -> Iterator[Event]:
    with suppress(EOFError, OSError):
        connection.send(parcel)
        # Not only to the socket's end: a process that the model forked may hold it open.
        while process.poll() is None or connection.poll():
            if connection.poll(0.5):
                yield (event := connection.recv())
                if isinstance(event, Ended):
                    return
    _stop(process, connection)
    yield Ended(HarnessError(_cause_of_death(process.returncode)))


def _stop(process: "subprocess.Popen[bytes]", connection: Connection) -> None:
    connection.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_SECONDS_TO_EXIT)
    process.kill()
    process.wait()


def _cause_of_death(status: int) -> str:
    if status == -signal.SIGKILL:
        return "its process was killed, most likely for lack of memory"
    if status < 0:
        return f"its process crashed ({signal.strsignal(-status)})"
    return f"its process exited with status {status}"
