"""From the models' scores to the paper's tables and figures."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from harness import Chart, Findings, Sheet, Subject
from harness_tasks.wsd.analysis.cell_chart import cell_chart
from harness_tasks.wsd.analysis.regressions import (
    BIAS,
    DISTANCES,
    EUCLIDEAN,
    Estimates,
    Regression,
    estimate,
)
from harness_tasks.wsd.analysis.sample import exclusions, observations, with_predictors
from harness_tasks.wsd.analysis.scatter_charts import ScatterCharts
from harness_tasks.wsd.analysis.sheets import appendix_sheets, regression_sheets, variance_sheets


def findings(subjects: Sequence[Subject]) -> Findings:
    everyone = observations(subjects)
    sample = with_predictors(everyone)
    main = {regression: estimate(regression, sample) for regression in (BIAS, *DISTANCES)}
    euclidean = {regression: estimate(regression, sample) for regression in EUCLIDEAN}
    estimates = main | euclidean
    exhibits: list[Sheet | Chart] = [
        *regression_sheets(main, euclidean=False),
        *([] if sample.empty else ScatterCharts(sample, main).charts()),
        *regression_sheets(euclidean, euclidean=True),
        *variance_sheets(estimates, sample),
        cell_chart(everyone),
        *appendix_sheets(everyone),
    ]
    return Findings(exhibits, exclusions(subjects) + _singular_notes(estimates), _gaps(estimates))


def _singular_notes(estimates: Mapping[Regression, Estimates]) -> list[str]:
    names = [str(r) for r, own in estimates.items() if own.singular]
    note = (
        f"Singular fit: {', '.join(names)}. The variance between families is estimated as 0, so "
        "the coefficients are those of least squares, and their intervals allow for no likeness "
        "within a family."
    )
    return [note] if names else []


def _gaps(estimates: Mapping[Regression, Estimates]) -> list[str]:
    """A sentence per cause, naming all that it hit."""
    hit = defaultdict(list)
    for regression, own in estimates.items():
        if own.gap:
            hit[own.gap].append(str(regression))
    return [
        f"{missing}: {'every regression' if len(names) == len(estimates) else ', '.join(names)}. "
        f"{reason[0].upper()}{reason[1:]}."
        for (missing, reason), names in hit.items()
    ]
