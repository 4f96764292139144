"""Least squares over a learner's parameters, for any subset of the conditions."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.optimize import least_squares
from scipy.stats import qmc

from harness import FittableLearner, Profile, Settings
from harness_tasks.cross_situational.choices import SimulatedCondition
from harness_tasks.cross_situational.conditions import Floats
from harness_tasks.cross_situational.fit import Fit

SURVEY_POINTS = 2048
# A stochastic learner gets fewer points, with this many people at each.
STOCHASTIC_POINTS = 256
SURVEY_PEOPLE = 64
SMOOTHING = 0.001
# Errors have local minima, so the search starts from several of the best surveyed points.
STARTS = 3
# A fit ends on a bound if it is within this share of the parameter's range.
NEAR_BOUND = 0.001


class Search:
    """Surveys the predictions at fixed points within the bounds, for all fits to share.

    No answer of people's goes into the survey, so sharing it tells a fit nothing about the
    conditions that it is not given.
    """

    def __init__(self, learner: FittableLearner, conditions: Mapping[str, SimulatedCondition]):
        self._parameters = learner.parameters
        self._conditions = conditions
        sobol = qmc.Sobol(len(self._parameters), scramble=False)
        stochastic = Profile.of(learner).stochastic
        count = STOCHASTIC_POINTS if stochastic else SURVEY_POINTS
        self._points = sobol.random(count) + 0.5 / count
        surveyed = [self._settings(point) for point in self._points]
        self._survey = {
            name: np.array(
                [
                    condition.sample(settings, SURVEY_PEOPLE, f"survey {place}")
                    for place, settings in enumerate(surveyed)
                ]
            )
            for name, condition in conditions.items()
        }
        # Noise would wreck the gradients, so a stochastic learner is fitted on a smooth surface
        # through the survey. This gives each point's weight in that surface.
        self._weights = (
            RBFInterpolator(self._points, np.eye(count), kernel="cubic", smoothing=SMOOTHING)
            if stochastic
            else None
        )

    def fit(self, human: Mapping[str, Floats]) -> Fit:
        """The settings that best predict these conditions' accuracies."""
        target = np.concatenate(list(human.values()))
        survey = np.hstack([self._survey[name] for name in human])

        def errors(point: Floats) -> Floats:
            if self._weights is None:
                settings = self._settings(point)
                predicted = np.concatenate([self._conditions[n].accuracy(settings) for n in human])
            else:
                predicted = self._weights([point])[0] @ survey
            differences: Floats = predicted - target
            return differences

        starts = self._points[np.square(survey - target).sum(axis=1).argsort()[:STARTS]]
        ends = [least_squares(errors, start, bounds=(0, 1), ftol=1e-4) for start in starts]
        best = min(ends, key=lambda end: end.cost).x
        on_bound = np.minimum(best, 1 - best) < NEAR_BOUND
        return Fit(
            self._settings(best),
            frozenset(p.name for p, on in zip(self._parameters, on_bound, strict=True) if on),
        )

    def _settings(self, point: Sequence[float] | Floats) -> Settings:
        return {p.name: p.at(float(x)) for p, x in zip(self._parameters, point, strict=True)}
