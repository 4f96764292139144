"""How often do the 95% intervals hold the truth, with the study's 13, 4 and 9 words?

A simulated model has one published model's mean margin in each cell. Words differ in their bias
and in how far each cue moves them, and stories add noise. The truth is its score on 20,000 words.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from harness import Column, Score, ScoreKey
from harness.reports.estimates import Estimate, combined, difference
from harness_tasks.wsd.design import CHILDREN, EXPERIMENTS, Cell, Experiment
from harness_tasks.wsd.references import STORY_WORDS, references
from harness_tasks.wsd.scoring import Answers, score_answers, score_cells
from harness_tasks.wsd.tables import builtin_table, study_table

Means = Mapping[Cell, float]
Scores = dict[ScoreKey, Score]

# Standard deviations, which make up a margin of variance 1.
BIAS, CUE, STORY = 0.7, 0.5, 0.51
# The part of the variance that two models share, since they meet the same words and stories.
SHARED = 0.5
TRUE_WORDS = 20_000

RANKINGS = {"mean sensitivity": builtin_table().rank_by, "child distance": study_table().rank_by}


def published_means() -> list[Means]:
    means: dict[str, dict[Cell, float]] = defaultdict(dict)
    for experiment in EXPERIMENTS:
        for row in references(experiment)[1:]:
            for s in row.scores:
                if s.metric == "dominant_pct" and s.n:
                    rate = (s.value / 100 * s.n + 0.5) / (s.n + 1)
                    means[row.details.name][Cell(s.condition, s.cue)] = NormalDist().inv_cdf(rate)
    return list(means.values())


def true_scores(means: Means, random: np.random.Generator) -> Scores:
    percentages = {cell: 100 * NormalDist().cdf(mean) for cell, mean in means.items()}
    scores: Scores = {}
    for experiment in EXPERIMENTS:
        stories = len(words := STORY_WORDS[experiment].split()) // len(set(words))
        own = score_cells(experiment, percentages, None, CHILDREN)
        for condition in experiment.conditions:
            bias = BIAS * random.normal(size=(TRUE_WORDS, 1))
            first, second = (
                means[cell]
                + bias
                + CUE * random.normal(size=(TRUE_WORDS, 1))
                + STORY * random.normal(size=(TRUE_WORDS, stories))
                for cell in condition.cells
            )
            graded = 100 * (first - second).mean() / (abs(first) + abs(second)).mean()
            own.append(Score("graded_sensitivity", graded, condition.name))
        scores |= keyed(experiment, own)
    return scores


def sampled_pair(pair: Sequence[Means], random: np.random.Generator) -> list[Scores]:
    def effect(deviation: float) -> NDArray[np.float64]:
        own = random.normal(size=2) * (1 - SHARED) ** 0.5
        return np.asarray(deviation * (own + random.normal() * SHARED**0.5))

    bias: dict[str, NDArray[np.float64]] = defaultdict(lambda: effect(BIAS))
    cue: dict[tuple[str, Cell], NDArray[np.float64]] = defaultdict(lambda: effect(CUE))
    found: list[Scores] = [{}, {}]
    for experiment in EXPERIMENTS:
        words = STORY_WORDS[experiment].split()
        noise = {
            cell: [bias[word] + cue[word, cell] + effect(STORY) for word in words]
            for cell in experiment.cells
        }
        for side, means in enumerate(pair):
            answers = {
                cell: answered(words, [means[cell] + story[side] for story in stories])
                for cell, stories in noise.items()
            }
            found[side] |= keyed(experiment, score_answers(experiment, answers, CHILDREN))
    return found


def answered(words: Sequence[str], margins: Sequence[float]) -> Answers:
    by_word = defaultdict(list)
    for word, margin in zip(words, margins, strict=True):
        by_word[word].append(float(margin))
    return Answers({w: [float(m > 0) for m in own] for w, own in by_word.items()}, by_word)


def keyed(experiment: Experiment, scores: Sequence[Score]) -> Scores:
    return {ScoreKey(experiment.task, s.metric, s.condition, s.cue): s for s in scores}


def trials(count: int, seed: int) -> Iterator[tuple[str, float, float, float]]:
    """Each interval's name and ends, with the truth."""
    random = np.random.default_rng(seed)
    models = published_means()
    truths = [true_scores(means, random) for means in models]
    words = {e.task: len(set(STORY_WORDS[e].split())) for e in EXPERIMENTS}
    for _ in range(count):
        chosen = random.choice(len(models), 2, replace=False)
        samples = sampled_pair([models[number] for number in chosen], random)
        for key, score in samples[0].items():
            assert score.low is not None
            assert score.high is not None
            name = f"`{key.metric}`, {words[key.task]} words"
            yield name, score.low, score.high, truths[chosen[0]][key].value
        for name, column in RANKINGS.items():
            first, second = (ranking(column, scores, str(n)) for n, scores in enumerate(samples))
            true = [ranking(column, truths[number], "").value for number in chosen]
            gap = difference(first, second)
            for label, figure, truth in (
                (name, first, true[0]),
                (f"difference in {name}", gap, true[0] - true[1]),
            ):
                assert figure.bounds
                yield label, *figure.bounds, truth


def ranking(column: Column | None, scores: Scores, name: str) -> Estimate:
    assert column
    return combined(column, [scores[key] for key in column.scores], name)


def coverage(count: int, seed: int = 0) -> dict[str, tuple[float, float]]:
    """The percentage of intervals that hold the truth, and their mean width."""
    found = defaultdict(list)
    for name, low, high, truth in trials(count, seed):
        found[name].append((100 * (low <= truth <= high), high - low))
    return {name: tuple(np.mean(rows, axis=0)) for name, rows in sorted(found.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("| Interval | Holds the truth | Mean width |\n| :-- | --: | --: |")
    for name, (held, width) in coverage(arguments.studies, arguments.seed).items():
        print(f"| {name} | {held:.1f}% | {width:.0f} |")


if __name__ == "__main__":
    main()
