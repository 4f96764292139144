"""Reads the results that an analysis may use."""

from collections.abc import Callable
from pathlib import Path

from harness.analysis.interface import Analysis
from harness.errors import UsageError
from harness.problems import describe
from harness.records import ModelCard, Result, TaskCard
from harness.registry import Registry
from harness.reports.entries import Entry, current_entries
from harness.store import Store


class MeasuredResults:
    def __init__(self, folder: Path, registry: Registry, warn: Callable[[str], None]) -> None:
        store = Store(folder, warn)
        self._tasks = store.all(TaskCard)
        self._models = store.all(ModelCard)
        self._results = store.all(Result)
        self._versions = {(o.item.name, o.item.version) for o in registry.tasks.offers()}
        self._folder = folder

    def require_any(self) -> None:
        if not self._results:
            raise UsageError(
                f"{self._folder} holds no results. Make some with `harness run`, or use "
                "--source published."
            )

    def entries(self, analysis: Analysis) -> tuple[list[Entry], list[str]]:
        """The current entries, and a note for each result that is out of date."""
        cards, notes = [], []
        for card in self._tasks:
            task = card.identity
            if task.data != analysis.data or task.name not in analysis.tasks:
                continue
            if (task.name, task.version) in self._versions:
                cards.append(card)
            else:
                notes.append(
                    f"Left out, as they are from another version of the task: the results for "
                    f"{task.name}. Run them again."
                )
        entries, outdated = current_entries(cards, self._models, self._results)
        measured = [entry for entry in entries if entry.source == "measured"]
        if not measured:
            notes.append(
                f"There are no current results on {analysis.data} data for "
                f"{', '.join(analysis.tasks)}."
            )
        return measured, notes + describe(outdated)
