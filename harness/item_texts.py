"""Joins items' wording back from the data, since result files hold only their ids."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from harness.errors import HarnessError, cause_of
from harness.records import TaskCard
from harness.registry import load_registry
from harness.tasks import Benchmark


class ItemTexts:
    def __init__(
        self, tasks: Sequence[TaskCard], folders: Sequence[str | Path], warn: Callable[[str], None]
    ) -> None:
        self._cards = {(card.identity.data, card.identity.name): card for card in tasks}
        self._folders = {(path := Path(f).expanduser().resolve()).name: path for f in folders}
        self._registry = load_registry(warn)
        self._warn = warn
        self.of = cache(self._read)

    def _read(self, data: str, task: str) -> dict[str, str]:
        try:
            benchmark = self._prepare(data, task)
            if benchmark.fingerprint != self._cards[data, task].identity.data_fingerprint:
                raise HarnessError("it has changed since the run")
        except HarnessError as error:
            self._warn(f"The items of {data} data are shown without their text: {cause_of(error)}")
            return {}
        return {str(item): text for item, text in benchmark.texts.items()}

    def _prepare(self, data: str, name: str) -> Benchmark:
        if name not in self._registry.tasks.claims:
            raise HarnessError(f"the task {name} is not installed")
        task = self._registry.tasks[name].item
        if data in task.data:
            return task.prepare(data)
        folder = self._folders.get(data)
        if folder and task.own_data and (benchmark := task.own_data.prepare(folder)):
            return benchmark
        raise HarnessError("give its folder with --data")
