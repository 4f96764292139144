"""Chooses an analysis's models, so that each counts once and comes from one source."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from harness.analysis.interface import Analysis, Source, Subject
from harness.models import ModelDetails
from harness.reports.entries import Entry
from harness.reports.ranking import natural_order
from harness.reports.rows import keyed
from harness.scores import Score
from harness.tables import ScoreKey

_CHECKPOINT = re.compile("checkpoint=([0-9]+)")
_HUB_MODEL = re.compile("(hf:[^@]+)(?:@(.+))?")


def choose_subjects(
    analysis: Analysis, measured: Sequence[Entry], source: Source
) -> tuple[list[Subject], list[str]]:
    """The subjects, and notes on what was left out."""
    published = _published(analysis)
    chosen = {} if source == "measured" else dict(published)
    entries, notes = _one_variant_each(measured, has_default=chosen)
    complete = {}
    for name, own in entries.items():
        done = {entry.task for entry in own}
        if missing := [task for task in analysis.tasks if task not in done]:
            fate = "keeps its published figures" if name in chosen else "is left out"
            notes.append(f"Until it has {', '.join(missing)} too, {name} {fate}.")
        else:
            scores = {k: v for entry in own for k, v in _keyed(entry.task, entry.scores).items()}
            complete[name] = Subject(own[0].details, "measured", name not in published, scores)
    for revisions in _hub_revisions(complete.values()):
        *others, kept = (subject.details.name for subject in revisions)
        notes.append(f"One revision counts: {kept}, and not {', '.join(others)}.")
        for name in others:
            del complete[name]
    return list((chosen | complete).values()), notes


def _keyed(task: str, scores: Sequence[Score]) -> dict[ScoreKey, float]:
    blind = [score for score in scores if score.protocol == "blind"]
    return {key: score.value for key, score in keyed(task, blind).items()}


def _published(analysis: Analysis) -> dict[str, Subject]:
    by_task: dict[ModelDetails, dict[str, Sequence[Score]]] = defaultdict(dict)
    for task in analysis.tasks:
        for reference in analysis.references(task):
            if reference.source == "published":
                by_task[reference.details][task] = reference.scores
    return {
        details.name: Subject(
            details,
            "published",
            False,
            {k: v for task, scores in own.items() for k, v in _keyed(task, scores).items()},
        )
        for details, own in by_task.items()
        if len(own) == len(analysis.tasks)
    }


def _one_variant_each(
    entries: Sequence[Entry], has_default: Iterable[str]
) -> tuple[dict[str, list[Entry]], list[str]]:
    """Each model's default entries or, if it has none, those of its last checkpoint."""
    models: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        models[entry.details.name][entry.variant].append(entry)
    chosen, notes, with_variants = {}, [], []
    for name, variants in sorted(models.items()):
        steps = {int(m[1]): m[0] for m in map(_CHECKPOINT.fullmatch, variants) if m}
        if "" in variants:
            chosen[name] = variants.pop("")
        elif steps and name not in has_default:
            chosen[name] = variants.pop(steps[max(steps)])
            notes.append(
                f"The series {name} counts once, by its last checkpoint, step {max(steps)}."
            )
        if variants:
            with_variants.append(name)
    if with_variants:
        notes.append(f"Left out: other variants or checkpoints of {', '.join(with_variants)}.")
    return chosen, notes


def _hub_revisions(subjects: Iterable[Subject]) -> list[list[Subject]]:
    """For each hub model that has several revisions, all of them, with the one to keep last."""
    repositories = defaultdict(list)
    for subject in subjects:
        if match := _HUB_MODEL.fullmatch(subject.details.name):
            revision = match[2] or "main"
            order = natural_order(revision)
            described = subject.details.pretraining_gb is not None
            repositories[match[1]].append(((described, revision == "main", order), subject))
    return [
        [subject for _, subject in sorted(ranked, key=lambda pair: pair[0])]
        for ranked in repositories.values()
        if len(ranked) > 1
    ]
