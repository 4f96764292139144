"""Turns `--workers` and `--scheduler` into workers."""

from harness.display import Display
from harness.errors import UsageError, require_count
from harness.workers.process import SingleWorker
from harness.workers.protocol import Workers


def choose_workers(
    count: int | None, scheduler: str | None, device: str, display: Display
) -> Workers:
    if count is None and not scheduler:
        return SingleWorker()
    require_count("--workers", count)
    if count and scheduler:
        raise UsageError("--workers starts a cluster, and --scheduler uses one. Give only one.")
    try:
        from harness.workers.cluster import DaskWorkers
    except ModuleNotFoundError as error:
        raise UsageError(
            "--workers and --scheduler need Dask. In a clone: pip install '.[dask]'"
        ) from error
    return DaskWorkers(scheduler or None, count or 0, device, display)
