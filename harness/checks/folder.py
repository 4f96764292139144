"""Reads a folder of the user's own data, and says what is in it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.folders import prepare_folder
from harness.tasks import Task

_CHECKPOINT_FILES = ("*config*.json", "modules.json", "*.safetensors", "*.bin", "*.hdf5")


def holds_checkpoint(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _CHECKPOINT_FILES)


def describe_folder(tasks: Sequence[Task], folder: Path) -> Iterator[str]:
    """Raises `UsageError` with all faults."""
    benchmarks = prepare_folder(tasks, folder)
    for task in tasks:
        if task.name in benchmarks:
            yield f"{task.name}: ok"
            yield from (f"  {line}" for line in benchmarks[task.name].contents)
        elif task.own_data:
            yield f"{task.name}: nothing to score"
