"""Workers on Dask. Each runs its jobs in a child process, and so outlives a model's crash."""

import logging
import pickle
import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from typing import Any

import dask.config
from dask.system import CPU_COUNT
from distributed import Client, Future, LocalCluster, get_worker

from harness.devices import share_machine
from harness.display import Display
from harness.errors import HarnessError, cause_of
from harness.workers.parcel import Parcel
from harness.workers.process import WorkerProcess
from harness.workers.protocol import Ended, Event, Progress

_LOOPBACK = "127.0.0.1"
_TIMEOUT_SECONDS = 10

# On a Dask worker: the process of each of its threads, with the run that it serves.
_processes: dict[int, tuple[str, WorkerProcess]] = {}


class DaskWorkers:
    """Those of the scheduler at `address` or, without one, `count` on this machine."""

    def __init__(self, address: str | None, count: int, device: str, display: Display) -> None:
        self.share_disk = address is None
        self._address = address
        self._display = display
        self._share_machine = partial(share_machine, count, device, CPU_COUNT)
        self._run = f"harness-{secrets.token_hex(8)}"
        self._jobs: dict[str, tuple[Future[Any], Callable[[Event], None]]] = {}
        self._stack = ExitStack()

    def capacity(self) -> int:
        if self.share_disk:
            return len(self._environments)
        try:
            threads: int = sum(self._client.nthreads().values())
        except (OSError, AttributeError) as error:
            raise HarnessError(
                f"The scheduler at {self._address} does not answer. Finished results are kept."
            ) from error
        if not threads:
            self._display.warn("Waiting for a worker to join the scheduler.")
        return max(threads, 1)

    def start(self, parcel: Parcel, post: Callable[[Event], None]) -> None:
        key = f"job-{secrets.token_hex(8)}"
        # As bytes, so that Dask neither walks the data nor reads any of it as a key.
        work = partial(_work, self._run, key, pickle.dumps(parcel), self._environments)
        self._jobs[key] = (future := self._client.submit(work, key=key)), post
        future.add_done_callback(self._finish)

    def close(self) -> None:
        self._stack.close()

    @cached_property
    def _environments(self) -> Sequence[Mapping[str, str]]:
        return self._share_machine() if self.share_disk else []

    @cached_property
    def _client(self) -> Any:
        large_jobs = {"distributed.admin.large-graph-warning-threshold": "10GB"}
        self._stack.enter_context(dask.config.set(large_jobs))
        cluster = self._address or self._stack.enter_context(self._local_cluster())
        try:
            client = Client(cluster, timeout=_TIMEOUT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise HarnessError(f"No Dask scheduler answers at {self._address}: {error}") from error
        self._stack.callback(client.close)
        self._stack.callback(self._stop_processes, client)
        client.subscribe_topic(self._run, self._hear)
        return client

    def _local_cluster(self) -> Any:
        # The workers only watch over their processes, so they can be threads of this one.
        return LocalCluster(
            n_workers=len(self._environments),
            threads_per_worker=1,
            processes=False,
            protocol="tcp",
            host=_LOOPBACK,
            memory_limit=0,
            dashboard_address=None,
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
            silence_logs=logging.ERROR,
        )

    def _hear(self, logged: tuple[float, Mapping[str, Any]]) -> None:
        message = logged[1]
        if job := self._jobs.get(message["job"]):
            job[1](pickle.loads(message["event"]))

    def _finish(self, future: "Future[Any]") -> None:
        _, post = self._jobs.pop(str(future.key))
        try:
            events = pickle.loads(future.result())
        except BaseException as error:
            events = [Ended(HarnessError(f"the cluster could not run it ({cause_of(error)})"))]
        for event in events:
            post(event)

    def _stop_processes(self, client: Any) -> None:
        if client.status == "running":
            with suppress(OSError):
                client.cancel([future for future, _ in list(self._jobs.values())])
                client.run(_close_processes, self._run, on_error="ignore")


def _work(run: str, key: str, parcel: bytes, environments: Sequence[Mapping[str, str]]) -> bytes:
    """Sends each event as it happens, and returns them all: the last may still be under way."""
    worker: Any = get_worker()
    owner, process = _processes.get(threading.get_ident(), ("", None))
    if process is None or owner != run:
        if process:
            process.close()
        process = WorkerProcess(environments[worker.name] if environments else {})
        _processes[threading.get_ident()] = run, process
    events = []
    for event in process.run(pickle.loads(parcel)):
        if not isinstance(event, Ended):
            worker.log_event(run, {"job": key, "event": pickle.dumps(event)})
        if not isinstance(event, Progress):
            events.append(event)
    return pickle.dumps(events)


def _close_processes(run: str) -> None:
    for owner, process in list(_processes.values()):
        if owner == run:
            process.close()
