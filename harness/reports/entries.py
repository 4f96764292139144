"""Picks, from all stored records, the figures that belong side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from harness.identity import ModelIdentity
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
    variant: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)
    # A published entry that a measured one does not replace.
    stays: bool = False


def current_results(
    task: TaskCard, models: Sequence[ModelCard], results: Sequence[Result]
) -> list[Result]:
    """For each model and variant as it was last asked for, its result on this state of the task."""
    identities = {_subject(card.identity): card.identity for card in models}
    stored = [r for r in results if r.task.comparable() == task.identity.comparable()]
    stored.sort(key=lambda result: (result.task == task.identity, result.finished))
    current = {_subject(r.model): r for r in stored if r.model == identities.get(_subject(r.model))}
    return [current[subject] for subject in sorted(current)]


def current_entries(
    tasks: Sequence[TaskCard], models: Sequence[ModelCard], results: Sequence[Result]
) -> tuple[list[Entry], list[Problem]]:
    """The entries, and a note for each stored result that has no current successor."""
    cards = {_subject(card.identity): card for card in models}
    entries: list[Entry] = []
    outdated: list[Problem] = []
    for task in tasks:
        data, name = task.identity.data, task.identity.name
        stored = [r for r in results if (r.task.data, r.task.name) == (data, name)]
        current = current_results(task, models, stored)
        entries += [_entry(result, cards[_subject(result.model)].details) for result in current]
        stays = bool(task.table and task.table.keeps_published)
        entries += [
            Entry(data, name, r.details, r.source, r.scores, notes=r.notes, stays=stays)
            for r in task.references
        ]
        outdated += [
            Problem(
                status="out of date",
                cause="the model, the task or the data has changed since. Run it again.",
                model=f"{model} ({variant})" if variant else model,
                task=name,
                data=data,
            )
            for model, variant in sorted(
                {_subject(r.model) for r in stored} - {_subject(r.model) for r in current}
            )
        ]
    return entries, outdated


def _subject(identity: ModelIdentity) -> tuple[str, str]:
    return identity.name, identity.variant


def _entry(result: Result, details: ModelDetails) -> Entry:
    if details.million_parameters is None:
        details = replace(details, million_parameters=result.counted_million_parameters)
    return Entry(
        result.task.data,
        result.task.name,
        details,
        "measured",
        result.scores,
        result.items,
        result.model.variant,
        result.notes,
    )
