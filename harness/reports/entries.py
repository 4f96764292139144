"""Picks, from all stored records, the figures that belong side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.models import ModelDetails
from harness.records import ModelCard, Problem, Result, TaskCard
from harness.scores import Item, Score


@dataclass(frozen=True)
class Entry:
    """The figures of one model, or of people, on one task and data set."""

    data: str
    task: str
    details: ModelDetails
    source: str
    scores: Sequence[Score]
    items: Sequence[Item] = ()


def current_entries(
    tasks: Sequence[TaskCard], models: Sequence[ModelCard], results: Sequence[Result]
) -> tuple[list[Entry], list[Problem]]:
    """The entries, and a note for each stored result that has no current successor."""
    cards = {model.identity.name: model for model in models}
    entries: list[Entry] = []
    outdated: list[Problem] = []
    for task in tasks:
        data, name = task.identity.data, task.identity.name
        stored = [r for r in results if (r.task.data, r.task.name) == (data, name)]
        stored.sort(key=lambda result: (result.task == task.identity, result.finished))
        current = {
            result.model.name: result
            for result in stored
            if result.task.comparable() == task.identity.comparable()
            and result.model.name in cards
            and result.model == cards[result.model.name].identity
        }
        for model, result in sorted(current.items()):
            details = cards[model].details
            if details.million_parameters is None:
                details = replace(details, million_parameters=result.counted_million_parameters)
            entries.append(Entry(data, name, details, "measured", result.scores, result.items))
        entries += [Entry(data, name, r.details, r.source, r.scores) for r in task.references]
        outdated += [
            Problem(
                status="out of date",
                cause="the model, the task or the data has changed since. Run it again.",
                model=model,
                task=name,
                data=data,
            )
            for model in sorted({result.model.name for result in stored} - set(current))
        ]
    return entries, outdated
