"""Users' own data: a folder, which each task may find its files in."""

from collections.abc import Callable, Sequence
from pathlib import Path

from harness.errors import UnavailableError, UsageError
from harness.tasks import Benchmark, Task


def prepare_folder(
    tasks: Sequence[Task],
    folder: Path,
    on_unavailable: Callable[..., None] | None = None,
) -> dict[str, Benchmark]:
    """The benchmark of each task that has files in the folder, or all their faults at once.

    A task may need a download besides. If that fails, `on_unavailable` gets the error and the
    name of the `task`, and the other tasks go on.
    """
    benchmarks, faults, unavailable = {}, [], {}
    for task in tasks:
        try:
            if task.own_data and (benchmark := task.own_data.prepare(folder)):
                benchmarks[task.name] = benchmark
        except UsageError as error:
            faults += str(error).splitlines()
        except UnavailableError as error:
            unavailable[task.name] = error
    if faults:
        raise UsageError("\n".join(dict.fromkeys(faults)))
    if not benchmarks and not unavailable:
        raise UsageError(
            f"{folder} holds no data for the chosen tasks and models. See `harness template`."
        )
    for name, cause in unavailable.items():
        if on_unavailable is None:
            raise cause
        on_unavailable(cause, task=name)
    return benchmarks
