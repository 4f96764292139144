"""The mixed models against statsmodels' own fits, and on data that can't support one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure
from scipy import stats

from harness.analysis.subjects import choose_subjects
from harness.registry import load_registry
from harness_tasks.wsd.analysis.mixed_model import NoFitError, fit_reml, max_log_likelihood
from harness_tasks.wsd.analysis.regressions import DISTANCES, EUCLIDEAN, estimate
from harness_tasks.wsd.analysis.sample import observations, with_predictors
from harness_tasks.wsd.analysis.scatter_charts import ScatterCharts

pytestmark = pytest.mark.filterwarnings("error")

TERMS = [(), ("a",), ("b",)]


@pytest.fixture(scope="module")
def analysis():
    return load_registry(pytest.fail).analyses["wsd"].item


@pytest.fixture(scope="module")
def subjects(analysis):
    return choose_subjects(analysis, [], "published")[0]


@pytest.fixture(scope="module")
def sample(subjects):
    return with_predictors(observations(subjects))


def synthetic():
    a, b, y = np.random.default_rng(0).normal(size=(3, 18))
    return pd.DataFrame({"model": range(18), "family": np.arange(18) // 3, "a": a, "b": b, "y": y})


def test_the_euclidean_fit_and_its_comparisons_match_statsmodels(sample):
    rows = sample[sample["condition"].str.endswith("-context")]

    def fit(terms, reml):
        formula = f"euclidean_distance ~ {' + '.join(terms)}"
        return smf.mixedlm(formula, rows, groups="family").fit(reml=reml, method="powell")

    c, p, s = "prior_context", "log_pretraining", "log_size"
    terms = ["dominant_bias", c, p, s, f"{c}:{p}", f"{c}:{s}", f"{p}:{s}", f"{c}:{p}:{s}"]
    fits = [fit(terms[:n], reml=False) for n in range(1, 9)]
    found = estimate(EUCLIDEAN[0], sample)
    table = pd.DataFrame(found.comparisons)
    assert list(table["AIC"]) == pytest.approx([fit.aic for fit in fits], abs=1e-3)
    expected = stats.chi2.sf(2 * np.diff([fit.llf for fit in fits]), 1)
    assert list(table["p"][1:]) == pytest.approx(expected, abs=1e-3)
    reml = fit(terms[:4], reml=True)
    assert found.fit.estimates == pytest.approx(reml.fe_params.to_numpy(), abs=1e-2)
    assert found.fit.family_sd**2 == pytest.approx(reml.cov_re.iloc[0, 0], rel=1e-2)


def test_pretraining_helps_in_coherent_stories_and_hurts_in_verb_event(sample):
    for regression, sign in ((EUCLIDEAN[0], -1), (EUCLIDEAN[2], 1)):
        fit = estimate(regression, sample).fit
        row = fit.coefficients().iloc[fit.terms.index(("log_pretraining",))]
        assert np.sign(row["low"]) == np.sign(row["high"]) == sign


def test_a_figure_draws_the_papers_line_for_each_condition(sample):
    charts = ScatterCharts(sample, {DISTANCES[0]: estimate(DISTANCES[0], sample)}).charts()
    charts[1].draw(figure := Figure())
    lines = [max(axes.lines, key=lambda line: len(line.get_xdata())) for axes in figure.axes]
    slopes, levels = np.transpose(
        [np.polyfit(np.log(line.get_xdata()), line.get_ydata(), 1) for line in lines]
    )
    assert slopes == pytest.approx([5.36, 3.81] * 2, abs=0.01)
    assert levels[:2] - levels[2:] == pytest.approx([-9.98] * 2, abs=0.01)
    assert levels[2] == pytest.approx(-43.49 + 3.81 * sample["log_pretraining"].mean(), abs=0.03)


def test_no_variance_between_families_gives_least_squares():
    rows = synthetic()
    rows["y"] -= rows.groupby("family")["y"].transform("mean")
    plain, fit = smf.ols("y ~ a + b", rows).fit(), fit_reml(rows, "y", TERMS)
    assert fit.family_sd == 0
    assert fit.coefficients()["se"].to_numpy() == pytest.approx(plain.bse.to_numpy())
    assert max_log_likelihood(rows, "y", TERMS) == pytest.approx(plain.llf, abs=1e-6)


def test_a_singular_fit_is_named(analysis, subjects):
    # Dealt out in turn, neighbours land in different families, which then hardly differ.
    dealt = [
        replace(subject, details=replace(subject.details, family=f"f{i % 5}"))
        for i, subject in enumerate(subjects)
    ]
    found = analysis.analyze(dealt)
    (note,) = found.notes
    flagged = found.exhibits[0].frame.query("note == 'singular fit'")["outcome"]
    assert note.startswith(f"Singular fit: {flagged.iloc[0]}")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda rows: rows[::2], "has 9 in 6"),
        (lambda rows: rows[:12], "has 12 in 4"),
        (lambda rows: rows.assign(family=rows["model"]), "no family has two"),
        (lambda rows: rows.assign(b=3.0), "b is the same for every model"),
        (lambda rows: rows.assign(b=2 * rows["a"] + 1e-5 * rows["b"]), "b is collinear"),
        (lambda rows: rows.assign(y=7.0), "singular"),
        (lambda rows: rows.assign(y=rows["family"] + rows["a"]), "singular"),
        (lambda rows: rows.assign(y=rows["family"] + 1e-4 * rows["y"]), "did not converge"),
    ],
)
def test_a_fit_that_would_mislead_is_refused(change, reason):
    with pytest.raises(NoFitError, match=reason):
        fit_reml(change(synthetic()), "y", TERMS)


def test_a_collinear_interaction_costs_only_its_own_comparison(sample):
    # With sizes on a cross, their product is 0 throughout.
    rows = sample.assign(log_size=sample["log_size"] * (sample["family"] == "gpt"))
    rows["log_pretraining"] *= rows["family"] != "gpt"
    found = estimate(DISTANCES[1], rows)
    assert found.fit
    assert [row["added"] for row in found.comparisons][1:] == ["log pretraining", "log size"]
    assert "log pretraining × log size" in found.gap[1]
