"""From choices to the study's measures."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from harness import Score
from harness_tasks.wsd.dataset import Story
from harness_tasks.wsd.design import Cell, Experiment

# Far below any real margin, and above the rounding of float64 cosines that should be equal.
TIE = 1e-12


def dominant_choice(dominant: float, subordinate: float) -> float:
    """1 for the dominant sense, 0 for the subordinate one, and half each for a tie."""
    return 0.5 if abs(dominant - subordinate) <= TIE else float(dominant > subordinate)


def score_stories(
    experiment: Experiment,
    stories: Sequence[Story],
    cosines: Sequence[Sequence[float]],
    children: Mapping[Cell, float] | None,
) -> list[Score]:
    choices: dict[Cell, list[float]] = defaultdict(list)
    for story, pair in zip(stories, cosines, strict=True):
        choices[story.cell].append(dominant_choice(*pair))
    sizes = {cell: len(made) for cell, made in choices.items()}
    percentages = {cell: 100 * sum(made) / len(made) for cell, made in choices.items()}
    return score_cells(experiment, percentages, sizes, children)


def score_cells(
    experiment: Experiment,
    percentages: Mapping[Cell, float],
    sizes: Mapping[Cell, int] | None,
    children: Mapping[Cell, float] | None,
) -> list[Score]:
    """`sizes` is None for the children, whose number of answers is not the number of items."""

    def size(cells: Sequence[Cell]) -> int | None:
        return sum(sizes[cell] for cell in cells) if sizes else None

    scores = [
        Score("dominant_pct", percentages[cell], cell.condition, cell.cue, size([cell]))
        for cell in experiment.cells
    ]
    for condition in experiment.conditions:
        own = [percentages[cell] for cell in condition.cells]
        measures = {"sensitivity": own[0] - own[1]}
        if children:
            theirs = [children[cell] for cell in condition.cells]
            measures["child_distance"] = measures["sensitivity"] - (theirs[0] - theirs[1])
            measures["euclidean_distance"] = math.dist(own, theirs)
        scores += [
            Score(metric, value, condition.name, n=size(condition.cells))
            for metric, value in measures.items()
        ]
    if experiment.measures_bias:
        weights = [sizes[cell] for cell in experiment.cells] if sizes else None
        bias = fmean([percentages[cell] for cell in experiment.cells], weights)
        scores.append(Score("dominant_bias", bias, n=size(experiment.cells)))
    return scores
