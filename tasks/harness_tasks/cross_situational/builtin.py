"""The task on Yu & Smith's (2007) three designs, with generated trials and default settings."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from harness import (
    Benchmark,
    FittableLearner,
    Learner,
    ModelDetails,
    Outcome,
    Profile,
    Reference,
    Score,
)
from harness_tasks.cross_situational.agreement import item_rows, squared_error
from harness_tasks.cross_situational.choices import SimulatedCondition, plain_accuracy
from harness_tasks.cross_situational.conditions import (
    Condition,
    Floats,
    Trial,
    derived_seed,
    fingerprint,
)
from harness_tasks.cross_situational.tables import builtin_table, notes

PAIRS = 18
REPETITIONS = 6
FOILS = 3
# The adults' mean accuracy, by the number of pairs on a trial.
ADULTS = {2: 0.89, 3: 0.76, 4: 0.53}
# Each design is averaged over this many trial orders, and each word over this many sets of foils.
ORDERS = 5
TESTS = 20
PEOPLE_PER_ORDER = 200


def builtin_benchmark() -> Benchmark:
    designs = {
        f"{size}x{size}": [generated_condition(size, order) for order in range(ORDERS)]
        for size in ADULTS
    }
    means = [Score("accuracy", ADULTS[size], f"{size}x{size}") for size in ADULTS]
    return Benchmark(
        partial(_evaluate, designs),
        fingerprint([condition for orders in designs.values() for condition in orders]),
        table=builtin_table(list(designs)),
        references=[Reference(ModelDetails("Adults"), "human", means)],
    )


def generated_condition(size: int, order: int) -> Condition:
    name = f"{size}x{size}, order {order}"
    random = np.random.RandomState(derived_seed(name))
    offered = np.zeros((PAIRS, TESTS, PAIRS))
    for word, test in np.ndindex(PAIRS, TESTS):
        foils = random.permutation(np.delete(np.arange(PAIRS), word))[:FOILS]
        offered[word, test, [word, *foils]] = 1
    return Condition(name, _trials(size, random), offered, np.full(PAIRS, ADULTS[size]))


def _trials(size: int, random: np.random.RandomState) -> list[Trial]:
    """A random order. A trial that shows a pair twice is dealt again, together with another."""
    shown = random.permutation(np.repeat(np.arange(PAIRS), REPETITIONS)).reshape(-1, size)
    while (repeating := np.count_nonzero(np.diff(np.sort(shown)) == 0, axis=1) > 0).any():
        repeating[random.randint(len(shown))] = True
        shown[repeating] = random.permutation(shown[repeating].ravel()).reshape(-1, size)
    return [(row, row) for row in map(tuple, shown.tolist())]


def _evaluate(designs: dict[str, list[Condition]], learner: Learner, seed: int) -> Outcome:
    def mean(by_order: Sequence[Floats]) -> Floats:
        return np.array([np.mean(by_order)])

    human = {name: orders[0].human[:1] for name, orders in designs.items()}
    model = {
        name: mean([_accuracy(learner, condition, seed) for condition in orders])
        for name, orders in designs.items()
    }
    scores = [Score("accuracy", model[name].item(), name, n=PAIRS * ORDERS) for name in designs]
    # Three designs are too few to resample: any interval or rank range would be far too narrow.
    error = Score("sse", squared_error("sse", human, model).value, n=len(designs))
    return Outcome(
        [error, *scores],
        item_rows(human, model),
        notes(Profile.of(learner), fitted=False),
    )


def _accuracy(learner: Learner, condition: Condition, seed: int) -> Floats:
    if not isinstance(learner, FittableLearner):
        return plain_accuracy(learner, condition, seed)
    defaults = {parameter.name: parameter.default for parameter in learner.parameters}
    return SimulatedCondition(learner, condition, seed).sample(defaults, PEOPLE_PER_ORDER)
