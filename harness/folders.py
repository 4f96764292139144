"""Users' own data: a folder, which each task may find its files in."""

from collections.abc import Sequence
from pathlib import Path

from harness.errors import UsageError
from harness.tasks import Benchmark, Task


def prepare_folder(tasks: Sequence[Task], folder: Path) -> dict[str, Benchmark]:
    """The benchmark of each task that has files in the folder, or all their faults at once."""
    benchmarks, faults = {}, []
    for task in tasks:
        try:
            if task.own_data and (benchmark := task.own_data.prepare(folder)):
                benchmarks[task.name] = benchmark
        except UsageError as error:
            faults += str(error).splitlines()
    if faults:
        raise UsageError("\n".join(dict.fromkeys(faults)))
    if not benchmarks:
        raise UsageError(f"{folder} holds no data for the chosen tasks. See `harness template`.")
    return benchmarks
