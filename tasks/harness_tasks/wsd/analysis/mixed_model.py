"""A linear model with a random intercept per family, fitted only where that can be trusted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, stats
from statsmodels.regression.linear_model import GLS
from statsmodels.regression.mixed_linear_model import MixedLM

# A product of columns. The empty one is the intercept.
Term = tuple[str, ...]
Array = NDArray[np.float64]

MIN_MODELS = 10
MIN_FAMILIES = 5

# The families' standard deviation over the residual one. The first stands for 0, which MixedLM
# can't take.
_RATIOS = (1e-4, 0.15, 0.3, 0.5, 0.8, 1.3, 2.2, 4.0, 10.0, 30.0, 100.0, 1000.0)
_MAX_CONDITION_NUMBER = 1e3


class NoFitError(Exception):
    """Says why these rows can't support this fit."""


@dataclass(frozen=True)
class Fit:
    """REML estimates. `df` is n − fixed effects − 2 variances, as in the paper's intervals."""

    terms: Sequence[Term]
    estimates: Array
    covariance: Array
    df: int
    family_sd: float
    residual_sd: float

    def combine(self, weights: Array) -> pd.DataFrame:
        """Each row's weighted sum of the coefficients, with its 95% interval and test."""
        estimate = weights @ self.estimates
        se = np.sqrt(((weights @ self.covariance) * weights).sum(axis=1))
        margin = stats.t.ppf(0.975, self.df) * se
        return pd.DataFrame(
            {
                "estimate": estimate,
                "low": estimate - margin,
                "high": estimate + margin,
                "se": se,
                "df": self.df,
                "p": 2 * stats.t.sf(abs(estimate / se), self.df),
            }
        )

    def coefficients(self) -> pd.DataFrame:
        return self.combine(np.eye(len(self.terms)))

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.combine(_design(rows, self.terms))


def term_name(term: Term) -> str:
    return " × ".join(term).replace("_", " ") or "intercept"


def fit_reml(rows: pd.DataFrame, outcome: str, terms: Sequence[Term]) -> Fit:
    model = _model(rows, outcome, terms, reml=True)
    ratio, _ = _maximum(model)
    same_family = model.groups[:, None] == model.groups
    # At the fitted ratio, GLS has REML's estimates and scale, and the covariance (X'V⁻¹X)⁻¹.
    fit = GLS(model.endog, model.exog, sigma=np.eye(len(rows)) + ratio**2 * same_family).fit()
    sd = float(np.sqrt(fit.scale))
    return Fit(terms, fit.params, fit.cov_params(), len(rows) - len(terms) - 2, ratio * sd, sd)


def max_log_likelihood(rows: pd.DataFrame, outcome: str, terms: Sequence[Term]) -> float:
    """By ML, since REML likelihoods of different fixed effects can't be compared."""
    return _maximum(_model(rows, outcome, terms, reml=False))[1]


def _design(rows: pd.DataFrame, terms: Sequence[Term]) -> Array:
    return np.column_stack([rows[list(term)].to_numpy(float).prod(axis=1) for term in terms])


def _model(rows: pd.DataFrame, outcome: str, terms: Sequence[Term], reml: bool) -> MixedLM:
    n_models, n_families = rows["model"].nunique(), rows["family"].nunique()
    if n_models < MIN_MODELS or n_families < MIN_FAMILIES:
        raise NoFitError(
            f"a fit needs at least {MIN_MODELS} models in {MIN_FAMILIES} families, and has "
            f"{n_models} in {n_families}"
        )
    if n_models == n_families:
        raise NoFitError("no family has two models, so families can't be told from models")
    values, design = rows[outcome].to_numpy(float), _design(rows, terms)
    families = pd.factorize(rows["family"])[0]
    _check_predictors(design, terms)
    explanatory = np.column_stack([design, np.eye(n_families)[families]])
    if np.allclose(explanatory @ np.linalg.lstsq(explanatory, values)[0], values, 0, 1e-6):
        raise NoFitError("the fit is singular: the predictors and families leave no variation")
    model = MixedLM(values, design, families)
    # What `fit` would set. Its optimisers are not used: they can stop short, most of all near 0.
    model.reml, model.cov_pen = reml, None
    return model


def _check_predictors(design: Array, terms: Sequence[Term]) -> None:
    columns: list[Array] = []
    for column, term in zip(design.T, terms, strict=True):
        if not term:
            continue
        if np.ptp(column) < 1e-3:
            raise NoFitError(f"{term_name(term)} is the same for every model")
        columns.append(stats.zscore(column))
        spread = np.linalg.svd(np.column_stack(columns), compute_uv=False)
        if spread[0] > _MAX_CONDITION_NUMBER * spread[-1]:
            raise NoFitError(f"{term_name(term)} is collinear with the other predictors")


def _maximum(model: MixedLM) -> tuple[float, float]:
    """The best ratio and its log likelihood. All else is profiled out, so a scan finds peaks."""

    def height(ratio: float) -> float:
        return float(model.loglike(np.array([ratio])))

    heights = [height(ratio) for ratio in _RATIOS]
    if not np.isfinite(heights).all() or np.argmax(heights) == len(heights) - 1:
        raise NoFitError("the fit did not converge: models barely vary within their families")
    peaks = [
        _climb(height, _RATIOS[max(i - 1, 0)], _RATIOS[i + 1])
        for i in range(len(heights) - 1)
        if heights[i] >= max(heights[max(i - 1, 0)], heights[i + 1])
    ]
    ratio, best = max(peaks, key=lambda peak: peak[1])
    if best < max(heights) - 1e-6:
        raise NoFitError("the fit did not converge")
    return (ratio, best) if best > heights[0] + 1e-9 else (0.0, heights[0])


def _climb(height: Callable[[float], float], low: float, high: float) -> tuple[float, float]:
    found = optimize.minimize_scalar(lambda ratio: -height(ratio), bounds=(low, high))
    if not found.success:
        raise NoFitError("the fit did not converge")
    return float(found.x), -float(found.fun)
