"""From a learner's scores to the probability of choosing each word's object."""

from collections.abc import Sequence

import numpy as np

from harness import FittableLearner, HarnessError, Learner, Profile, Settings
from harness_tasks.cross_situational.conditions import Condition, Floats, derived_seed, disguise

# For a stochastic learner that has only `learn`, where a call may be slow.
PLAIN_SEEDS = 5
# People are simulated in batches, until a predicted accuracy has this standard error.
BATCH = 250
STANDARD_ERROR = 0.006


def correct_choices(scores: Floats, offered: Floats) -> Floats:
    """By person and word. Choice is proportional to the scores, or a guess if all are 0."""
    totals = scores.transpose(1, 0, 2) @ offered.transpose(0, 2, 1)
    chances = np.broadcast_to(1 / offered.sum(axis=2)[:, None], totals.shape).copy()
    np.divide(scores.diagonal(0, 1, 2).T[:, :, None], totals, out=chances, where=totals > 0)
    by_word: Floats = chances.mean(axis=2)
    return by_word.T


def plain_accuracy(learner: Learner, condition: Condition, seed: int) -> Floats:
    """By word, through `learn`."""
    people = []
    for person in range(PLAIN_SEEDS if Profile.of(learner).stochastic else 1):
        own_seed = derived_seed(seed, condition.name, person)
        shown = disguise(condition, own_seed)
        scores = learner.learn(shown.situations, own_seed).scores
        people.append([[scores.get((w, o), 0.0) for o in shown.objects] for w in shown.words])
    accuracy: Floats = correct_choices(np.array(people, float), condition.offered).mean(axis=0)
    return accuracy


class SimulatedCondition:
    """A fittable learner in one condition. It keeps none of people's answers."""

    def __init__(self, learner: FittableLearner, condition: Condition, seed: int) -> None:
        shown = disguise(condition, seed)
        self._simulation = learner.simulation(shown.situations)
        self._rows = _places(shown.words, self._simulation.words)
        self._columns = _places(shown.objects, self._simulation.objects)
        self._offered = condition.offered
        self._stochastic = Profile.of(learner).stochastic
        self._seed = derived_seed(seed, condition.name)

    def sample(self, settings: Settings, count: int, draw: str = "") -> Floats:
        """Accuracy by word over `count` people, who are new ones for each `draw`."""
        choices, shares = self._people(settings, count, draw)
        accuracy: Floats = choices.mean(axis=0) if shares is None else np.dot(shares, choices)
        return accuracy

    def accuracy(self, settings: Settings) -> Floats:
        """By word, over as many people as a stable figure needs."""
        if not self._stochastic:
            return self.sample(settings, 1)
        batches: list[Floats] = []
        variance = 0.0
        while not batches or variance / len(batches) ** 2 > STANDARD_ERROR**2:
            choices, _ = self._people(settings, BATCH, f"batch {len(batches)}")
            batches.append(choices.mean(axis=0))
            variance += choices.var(axis=0).mean() / len(choices)
        accuracy: Floats = np.mean(batches, axis=0)
        return accuracy

    def _people(
        self, settings: Settings, count: int, draw: str
    ) -> tuple[Floats, Sequence[float] | None]:
        people = self._simulation.run(settings, count, derived_seed(self._seed, draw))
        if not 0 <= people.scores.min() <= people.scores.max() < np.inf:
            raise HarnessError(f"with {dict(settings)}, a score is negative or not finite")
        if people.shares is not None and (self._stochastic or abs(sum(people.shares) - 1) > 1e-9):
            raise HarnessError("shares must sum to 1, and a stochastic learner gives none")
        scores = people.scores.take(self._rows, axis=1).take(self._columns, axis=2)
        return correct_choices(scores, self._offered), people.shares


def _places(wanted: Sequence[object], labels: Sequence[object]) -> "np.typing.NDArray[np.intp]":
    if missing := set(wanted) - set(labels):
        raise HarnessError(f"the simulation leaves out {len(missing)} of the words or objects")
    return np.array([labels.index(label) for label in wanted])
