"""The analysis's tables and their captions."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from harness import Sheet
from harness_tasks.wsd.analysis.mixed_model import term_name
from harness_tasks.wsd.analysis.regressions import Estimates, Regression
from harness_tasks.wsd.design import CHILDREN, EXPERIMENTS

_MODEL = ["model", "family", "source", "million_parameters", "pretraining_gb", "in_fits"]

_COEFFICIENTS = (
    "Linear mixed models with a random intercept per family, fitted by REML. Logs are natural, of "
    "millions of parameters and of GB of text, and prior context is set against current context. "
    "Low and high bound the 95% interval, from Student's t."
)
_COMPARISONS = (
    "Each row adds one term to the row above, and tests it by the likelihood ratio, on 1 degree of "
    "freedom. These fits are by ML. The p values are not corrected for the number of tests, and "
    "run too low with few models."
)
_EUCLIDEAN = (
    "The outcome is the distance between a model's two cells and the children's two, so lower is "
    "more child-like. Dominant bias is a covariate throughout."
)
_DISTANCE = (
    "Apart from dominant bias, the outcome is a model's sensitivity to the cue minus the "
    "children's, in percentage points: 0 is child-like, and below 0 is less sensitive."
)


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def regression_sheets(
    estimates: Mapping[Regression, Estimates], euclidean: bool
) -> Iterator[Sheet]:
    prefix, subject, outcome = (
        ("euclidean-", "Euclidean distance", _EUCLIDEAN)
        if euclidean
        else ("", "Dominant bias and distance from children", _DISTANCE)
    )
    coefficients = {
        regression.name: own.fit.coefficients().set_axis([term_name(t) for t in own.fit.terms])
        for regression, own in estimates.items()
        if own.fit
    }
    if coefficients:
        frame = pd.concat(coefficients, names=["outcome", "term"]).reset_index()
        # In the table itself, which gets copied without the page's notes.
        if singular := [regression.name for regression, own in estimates.items() if own.singular]:
            frame["note"] = ["singular fit" if n in singular else "" for n in frame["outcome"]]
        caption = f"{outcome} {_COEFFICIENTS}"
        title = f"{subject}: coefficients"
        yield Sheet(f"{prefix}coefficients", title, caption, frame, {"p": _p}, printed=True)
    comparisons = [
        {"outcome": regression.name, **row}
        for regression, own in estimates.items()
        for row in own.comparisons
    ]
    if comparisons:
        title = f"{subject}: nested comparisons"
        yield Sheet(
            f"{prefix}comparisons", title, _COMPARISONS, pd.DataFrame(comparisons), {"p": _p}
        )


def variance_sheets(
    estimates: Mapping[Regression, Estimates], sample: pd.DataFrame
) -> Iterator[Sheet]:
    rows = [
        {
            "outcome": str(regression),
            "observations": len(regression.rows(sample)),
            "models": sample["model"].nunique(),
            "families": sample["family"].nunique(),
            "family_sd": own.fit.family_sd,
            "residual_sd": own.fit.residual_sd,
        }
        for regression, own in estimates.items()
        if own.fit
    ]
    if rows:
        caption = "Standard deviations between and within families, in percentage points, by REML."
        yield Sheet("variances", "Samples and variances", caption, pd.DataFrame(rows))


def appendix_sheets(observations: pd.DataFrame) -> Sequence[Sheet]:
    models = observations.drop_duplicates("model").reset_index(drop=True)
    percentages: dict[str, list[float]] = {}
    for experiment in EXPERIMENTS:
        for condition in experiment.conditions:
            rows = observations[observations["condition"] == condition.name]
            for cell in condition.cells:
                own = [CHILDREN[cell], *rows[f"{cell.cue}_cue"]]
                percentages[f"{cell.condition} {cell.cue}"] = own
    cells = pd.DataFrame({"model": ["Children", *models["model"]], **percentages})
    whole = "{:.0f}".format
    return [
        Sheet(
            "cells",
            "Appendix: raw cells",
            "The percentage of dominant choices, by condition and by the sense that was cued.",
            cells,
            dict.fromkeys(percentages, whole),
        ),
        Sheet(
            "models",
            "Appendix: models",
            "Where each model's figures come from, and its predictors.",
            models[[*_MODEL, "dominant_bias"]],
            {
                "million_parameters": "{:g}".format,
                "pretraining_gb": "{:g}".format,
                "dominant_bias": whole,
            },
        ),
    ]
