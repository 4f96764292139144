"""Predicts each condition with parameters that were fitted on other conditions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from harness import FittableLearner, Learner
from harness_tasks.cross_situational.choices import SimulatedCondition, plain_accuracy
from harness_tasks.cross_situational.conditions import Condition, Floats
from harness_tasks.cross_situational.fit import Fit

FOLDS = 5
ASSIGNMENTS = 5


@dataclass(frozen=True)
class Predictions:
    """Accuracy by condition and word: `held_out` under each assignment of conditions to folds.

    `unfitted` is predicted by the fit to all the others, which is the last of `fits`.
    """

    held_out: Sequence[Mapping[str, Floats]]
    unfitted: Mapping[str, Floats]
    fits: Sequence[Fit] = ()


def folds(
    names: Sequence[str], linked: Collection[Collection[str]], assignment: int
) -> list[list[str]]:
    """The same for every learner and seed. Linked conditions share a fold."""
    group_of = {name: tuple(group) for group in linked for name in group}
    groups = list(dict.fromkeys(group_of.get(name, (name,)) for name in names))
    dealt: list[list[str]] = [[] for _ in range(FOLDS)]
    for place in np.random.RandomState(assignment).permutation(len(groups)):
        min(dealt, key=len).extend(groups[place])
    return dealt


def predict(
    learner: Learner,
    conditions: Sequence[Condition],
    linked: Collection[Collection[str]],
    unfitted: Sequence[Condition],
    seed: int,
) -> Predictions:
    if not isinstance(learner, FittableLearner) or not learner.parameters:
        return Predictions(
            [{c.name: plain_accuracy(learner, c, seed) for c in conditions}] * ASSIGNMENTS,
            {c.name: plain_accuracy(learner, c, seed) for c in unfitted},
        )
    # Late, since a run of stored results should not wait for scipy's optimisers.
    from harness_tasks.cross_situational.search import Search

    simulated = {c.name: SimulatedCondition(learner, c, seed) for c in conditions}
    human = {c.name: c.human for c in conditions}
    search = Search(learner, simulated)
    held_out, fits = [], []
    for assignment in range(ASSIGNMENTS):
        predicted: dict[str, Floats] = {}
        for fold in folds(list(human), linked, assignment):
            fit = search.fit({name: human[name] for name in human if name not in fold})
            predicted |= {name: simulated[name].accuracy(fit.settings) for name in fold}
            fits.append(fit)
        held_out.append(predicted)
    whole = search.fit(human)
    return Predictions(
        held_out,
        {c.name: SimulatedCondition(learner, c, seed).accuracy(whole.settings) for c in unfitted},
        [*fits, whole],
    )
