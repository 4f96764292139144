"""The worker process: it runs the jobs that come over a socket, and dies with its parent."""

import ctypes
import os
import signal
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Thread

from harness.errors import HarnessError, cause_of
from harness.garbage import collect_seldom
from harness.job import run_job
from harness.workers.parcel import Parcel
from harness.workers.protocol import Ended, Progress

_PR_SET_PDEATHSIG = 1
_SECONDS_BETWEEN_REPORTS = 0.2


def serve(connection: Connection, parent: int) -> None:
    collect_seldom()
    # Ctrl-C reaches the parent too, which decides what becomes of this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # The thread below can't act while compiled code holds the interpreter.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    Thread(target=_exit_without, args=(parent,), daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(_run(connection.recv(), connection))


def _run(parcel: Parcel, connection: Connection) -> Ended:
    reported = 0.0

    def report(label: str, share: float) -> None:
        nonlocal reported
        if share >= 1 or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            connection.send(Progress(label, share))

    try:
        job = parcel.open()
    except Exception as error:
        return Ended(HarnessError(cause_of(error)))
    for outcome in run_job(job, report):
        connection.send(outcome)
    return Ended()


def _exit_without(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
