"""From choices to the study's measures, each with its interval."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from harness import Ratio, Score, interval, score_draws, with_interval
from harness_tasks.wsd.dataset import Story
from harness_tasks.wsd.design import DOMINANT, Cell, Condition, Experiment

# Far below any real margin, and above the rounding of float64 cosines that should be equal.
TIE = 1e-12

# For each word, a figure for each of its stories.
ByWord = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Answers:
    """A cell's choices, and the cosine margins behind them where those are known."""

    choices: ByWord
    margins: ByWord | None = None


def dominant_choice(dominant: float, subordinate: float) -> float:
    """1 for the dominant sense, 0 for the subordinate one, and half each for a tie."""
    return 0.5 if abs(dominant - subordinate) <= TIE else float(dominant > subordinate)


def verdict(cell: Cell, dominant: float, subordinate: float) -> str:
    """A choice is right if it follows the cue."""
    choice = dominant_choice(dominant, subordinate)
    return "tie" if choice == 0.5 else "right" if choice == (cell.cue == DOMINANT) else "wrong"


def score_stories(
    experiment: Experiment,
    stories: Sequence[Story],
    cosines: Sequence[Sequence[float]],
    children: Mapping[Cell, float] | None,
) -> list[Score]:
    margins: dict[Cell, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for story, (dominant, subordinate) in zip(stories, cosines, strict=True):
        margin = float(dominant - subordinate)
        margins[story.cell][story.word].append(margin if abs(margin) > TIE else 0.0)
    answers = {
        cell: Answers({w: [dominant_choice(m, 0) for m in own] for w, own in words.items()}, words)
        for cell, words in margins.items()
    }
    return score_answers(experiment, answers, children)


def score_answers(
    experiment: Experiment,
    answers: Mapping[Cell, Answers],
    children: Mapping[Cell, float] | None,
) -> list[Score]:
    shares = {cell: _share([own.choices]) for cell, own in answers.items()}
    percentages = {cell: share.value for cell, share in shares.items()}
    sizes = {cell: round(sum(share.wholes)) for cell, share in shares.items()}
    conditions = {condition.name: condition for condition in experiment.conditions}

    def bounded(score: Score) -> Score:
        if score.metric == "dominant_pct":
            return _bounded_by(score, shares[Cell(score.condition, score.cue)])
        if score.metric == "dominant_bias":
            return _bounded_by(score, _share(answers[cell].choices for cell in experiment.cells))
        cells = conditions[score.condition].cells
        if score.metric == "euclidean_distance" and children:
            return _bounded_distance(
                score, [(cell, shares[cell], children[cell]) for cell in cells]
            )
        ratios = (shares[cells[0]], replace(shares[cells[1]], scale=-100))
        return with_interval(replace(score, ratios=ratios))

    return [
        *map(bounded, score_cells(experiment, percentages, sizes, children)),
        *(score for c in experiment.conditions for score in _graded_sensitivity(c, answers)),
    ]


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


def _share(cells: Iterable[ByWord]) -> Ratio:
    pooled: dict[str, list[float]] = defaultdict(list)
    for cell in cells:
        for word, choices in cell.items():
            pooled[word] += choices
    words = tuple(sorted(pooled))
    parts, wholes = zip(*((sum(pooled[word]), len(pooled[word])) for word in words), strict=True)
    return Ratio(words, parts, wholes, scale=100)


def _bounded_by(score: Score, ratio: Ratio) -> Score:
    """The ratio is not kept: nothing is ranked by such a score."""
    return replace(with_interval(replace(score, ratios=(ratio,))), ratios=())


def _bounded_distance(score: Score, cells: Sequence[tuple[Cell, Ratio, float]]) -> Score:
    gaps = [
        score_draws(Score("", share.value, cell.condition, cell.cue, ratios=(share,))) - children
        for cell, share, children in cells
    ]
    low, high = interval(score.value, np.hypot(*gaps), distance=True)
    return replace(score, low=low, high=high)


def _graded_sensitivity(condition: Condition, answers: Mapping[Cell, Answers]) -> Iterator[Score]:
    """Sensitivity with each choice weighted by its margin, over the words that have both cues."""
    dominant, subordinate = (answers[cell].margins or {} for cell in condition.cells)
    if not (words := tuple(sorted(dominant.keys() & subordinate.keys()))):
        return
    shifts = [fmean(dominant[word]) - fmean(subordinate[word]) for word in words]
    sizes = [fmean(map(abs, dominant[w])) + fmean(map(abs, subordinate[w])) for w in words]
    parts = tuple((shift + size) / 2 for shift, size in zip(shifts, sizes, strict=True))
    yield with_interval(
        Score(
            "graded_sensitivity",
            100 * sum(shifts) / sum(sizes) if any(sizes) else 0.0,
            condition.name,
            n=sum(len(cell[word]) for cell in (dominant, subordinate) for word in words),
            ratios=(Ratio(words, parts, tuple(sizes), scale=200),),
        )
    )
