"""The sense tasks for a user's folder. Their modules load only once a folder is given."""

from functools import partial
from pathlib import Path

from harness import Benchmark, Encoder, OwnData, Task, UsageError, hookimpl
from harness_tasks.wsd import VERSION as SENSES_VERSION
from harness_tasks.wsd.dataset import SenseScorer

# Raise the last part with any change here that can move a score.
VERSION = f"{SENSES_VERSION}.1"
STIMULI_TASK = "wsd-own"
CORPUS_TASK = "wsd-corpus"

_EXAMPLES = Path(__file__).with_name("examples")


def _no_data(name: str) -> Benchmark:
    raise UsageError(f"This task has no data set '{name}'. Give it a folder with --data.")


def _prepare_stimuli(folder: Path) -> Benchmark | None:
    from harness_tasks.wsd.own.stimuli_task import prepare

    return prepare(STIMULI_TASK, folder)


def _prepare_corpus(folder: Path) -> Benchmark | None:
    from harness_tasks.wsd.own.corpus_task import prepare

    return prepare(CORPUS_TASK, folder)


def _write_example(task: str, folder: Path) -> None:
    from harness_tasks.own_files.files import copy_example

    copy_example(_EXAMPLES / task, folder)


@hookimpl
def harness_tasks() -> list[Task]:
    kinds = [
        (STIMULI_TASK, "Your own stories and conditions (needs --data FOLDER)", _prepare_stimuli),
        (CORPUS_TASK, "Your own corpus with a test split (needs --data FOLDER)", _prepare_corpus),
    ]
    return [
        Task(
            name,
            description,
            _no_data,
            data=(),
            accepts=(Encoder, SenseScorer),
            version=VERSION,
            own_data=OwnData(prepare, partial(_write_example, name)),
        )
        for name, description, prepare in kinds
    ]
