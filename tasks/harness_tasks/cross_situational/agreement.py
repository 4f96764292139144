"""How well predicted accuracies agree with people's. Intervals resample whole conditions."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from harness import Ratio, Score, interval, score_draws, with_interval
from harness_tasks.cross_situational.conditions import Floats

# A figure for each item, by condition.
ByCondition: TypeAlias = Mapping[str, Floats]

_NO_VARIANCE = 1e-12


def squared_error(metric: str, human: ByCondition, model: ByCondition) -> Score:
    count = sum(map(len, human.values()))
    errors = {name: np.square(model[name] - human[name]) for name in human}
    return with_interval(_mean(metric, errors, scale=count))


def correlation(metric: str, human: ByCondition, model: ByCondition) -> list[Score]:
    """Pearson's r over items; none where one side is constant."""

    def moment(human_power: int, model_power: int) -> Floats:
        mean = _mean(metric, {n: human[n] ** human_power * model[n] ** model_power for n in human})
        return np.append(mean.value, score_draws(mean))

    x, y = moment(1, 0), moment(0, 1)
    variances = np.array([moment(2, 0) - x * x, moment(0, 2) - y * y])
    if variances.min() < _NO_VARIANCE:
        return []
    r = (moment(1, 1) - x * y) / np.sqrt(variances.prod(axis=0))
    low, high = interval(float(r[0]), r[1:])
    return [Score(metric, float(r[0]), n=sum(map(len, human.values())), low=low, high=high)]


def item_rows(human: ByCondition, model: ByCondition) -> list[dict[str, str | int | float]]:
    return [
        {"condition": name, "item": item, "human": float(people), "model": float(predicted)}
        for name in human
        for item, (people, predicted) in enumerate(zip(human[name], model[name], strict=True), 1)
    ]


def _mean(metric: str, values: ByCondition, scale: float = 1.0) -> Score:
    sums = tuple(float(items.sum()) for items in values.values())
    sizes = tuple(map(len, values.values()))
    ratio = Ratio(tuple(values), sums, sizes, scale, share=False)
    return Score(metric, ratio.value, n=sum(sizes), ratios=(ratio,))
