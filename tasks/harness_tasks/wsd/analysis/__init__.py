"""The regressions and figures of Cabiddu, Nikolaus & Fourtassi (2023)."""

from collections.abc import Sequence

from harness import Analysis, Findings, Reference, Subject, hookimpl
from harness_tasks.wsd.design import EXPERIMENTS

_EXPERIMENTS = {experiment.task: experiment for experiment in EXPERIMENTS}

_DESCRIPTION = (
    "Do larger models, or those pretrained on more text, choose a word's sense more as 4-year-olds "
    "do? This is the analysis of Cabiddu, Nikolaus & Fourtassi (2023), on the stories that the "
    "children heard. As in that paper, each percentage is first rounded to a whole number, so "
    "distances differ a little from the leaderboard's."
)


def _references(task: str) -> Sequence[Reference]:
    from harness_tasks.wsd.references import references

    return references(_EXPERIMENTS[task])


def _analyze(subjects: Sequence[Subject]) -> Findings:
    from harness_tasks.wsd.analysis.findings import findings

    return findings(subjects)


@hookimpl
def harness_tasks() -> list[Analysis]:
    tasks = tuple(_EXPERIMENTS)
    return [Analysis("wsd", "Word senses", _DESCRIPTION, tasks, _analyze, "study", _references)]
