"""Writes the tasks' examples into a user's folder, and never over or among the user's own."""

import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.errors import UsageError
from harness.tasks import Task


def write_templates(tasks: Sequence[Task], folder: Path) -> Iterator[str]:
    """Yields a line on each task as it goes."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"The folder {folder} can't be made: {error.strerror}.") from error
    for task in tasks:
        if task.own_data:
            with TemporaryDirectory() as scratch:
                task.own_data.write_template(Path(scratch))
                yield f"{task.name}: {_move_in(sorted(Path(scratch).iterdir()), folder)}"
    yield "These are examples: edit the kinds that you need, and delete the others."
    yield f"Then: harness check {shlex.quote(str(folder))}"


def _move_in(examples: Sequence[Path], folder: Path) -> str:
    """All or none, or invented children's figures could land beside real stimuli."""
    stems = {example.stem.casefold() for example in examples}
    if taken := sorted(path.name for path in folder.iterdir() if path.stem.casefold() in stems):
        return f"wrote nothing, since the folder has {', '.join(taken)}"
    for example in examples:
        shutil.move(example, folder / example.name)
    return f"wrote {', '.join(example.name for example in examples)}"
