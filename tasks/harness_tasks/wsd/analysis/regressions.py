"""The paper's regressions, and the nested comparisons behind each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

import pandas as pd
from scipy import stats

from harness_tasks.wsd.analysis.mixed_model import (
    Fit,
    NoFitError,
    Term,
    fit_reml,
    max_log_likelihood,
    term_name,
)
from harness_tasks.wsd.design import COHERENT, PLAUSIBILITY, VERBS


@dataclass(frozen=True)
class Regression:
    """`covariates` are in every one of the nested models, and `predictors` enter in order."""

    name: str
    outcome: str
    conditions: tuple[str, ...]
    predictors: tuple[str, ...] = ("log_pretraining", "log_size")
    covariates: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.name if self is BIAS else f"{self.name} ({term_name((self.outcome,))})"

    def rows(self, sample: pd.DataFrame) -> pd.DataFrame:
        return sample[sample["condition"].isin(self.conditions)]


def _distances(outcome: str, covariates: tuple[str, ...] = ()) -> tuple[Regression, ...]:
    coherent = tuple(condition.name for condition in COHERENT.conditions)
    predictors = ("prior_context", *Regression.predictors)
    return (
        Regression(COHERENT.task, outcome, coherent, predictors, covariates),
        *(
            Regression(condition.name, outcome, (condition.name,), covariates=covariates)
            for condition in (*PLAUSIBILITY.conditions, *VERBS.conditions)
        ),
    )


# Each of a model's rows repeats its bias, so one condition gives one row per model.
BIAS = Regression("dominant bias", "dominant_bias", (COHERENT.conditions[0].name,))
DISTANCES = _distances("child_distance")
EUCLIDEAN = _distances("euclidean_distance", covariates=("dominant_bias",))


@dataclass
class Estimates:
    """What could be computed for one regression. `gap` is what could not, and the reason."""

    fit: Fit | None = None
    comparisons: list[dict[str, object]] = field(default_factory=list)
    gap: tuple[str, str] | None = None

    @property
    def singular(self) -> bool:
        return self.fit is not None and self.fit.family_sd == 0


def estimate(regression: Regression, sample: pd.DataFrame) -> Estimates:
    rows, found = regression.rows(sample), Estimates()
    base: list[Term] = [(), *combinations(regression.covariates, 1)]
    try:
        terms = [*base, *combinations(regression.predictors, 1)]
        found.fit = fit_reml(rows, regression.outcome, terms)
        for comparison in _comparisons(regression, rows, base):
            found.comparisons.append(comparison)
    except NoFitError as error:
        missing = "Nested comparisons cut short" if found.fit else "Not fitted"
        found.gap = (missing, str(error))
    return found


def _comparisons(
    regression: Regression, rows: pd.DataFrame, base: list[Term]
) -> Iterator[dict[str, object]]:
    """Main effects, then their interactions, each tested against the model before it."""
    predictors = regression.predictors
    added = [t for order, _ in enumerate(predictors, 1) for t in combinations(predictors, order)]
    previous = None
    for step in range(len(added) + 1):
        terms = [*base, *added[:step]]
        likelihood = max_log_likelihood(rows, regression.outcome, terms)
        if previous is not None and likelihood < previous - 1e-6:
            raise NoFitError("a larger model got a lower likelihood, so its fit did not converge")
        chi_square = float("nan") if previous is None else max(2 * (likelihood - previous), 0.0)
        yield {
            "added": term_name(terms[-1]) if step else " + ".join(map(term_name, base)),
            "log_likelihood": likelihood,
            "AIC": 2 * (len(terms) + 2 - likelihood),
            "chi_square": chi_square,
            "p": stats.chi2.sf(chi_square, 1),
        }
        previous = likelihood
