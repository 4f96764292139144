"""The paper's four figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from harness import Chart
from harness_tasks.wsd.analysis.marks import Marks
from harness_tasks.wsd.analysis.regressions import BIAS, DISTANCES, Estimates, Regression
from harness_tasks.wsd.design import COHERENT, PLAUSIBILITY, VERBS, Condition

PAPERS_BIAS = 69

_LINE = (
    "Where there is a fit, the solid line is the mixed model's, with the other size at its mean "
    "log, and the band is its 95% interval."
)
_DISTANCE = (
    f"Each model's sensitivity minus the children's, who are the dashed line at 0. {_LINE} Thin "
    "lines are least-squares fits within a family."
)


@dataclass(frozen=True)
class _Size:
    column: str
    predictor: str
    label: str


_PARAMETERS = _Size("million_parameters", "log_size", "Millions of parameters (log scale)")
_PRETRAINING = _Size("pretraining_gb", "log_pretraining", "GB of pretraining text (log scale)")


class ScatterCharts:
    def __init__(self, sample: pd.DataFrame, estimates: Mapping[Regression, Estimates]) -> None:
        self._sample = sample
        self._estimates = estimates
        self._marks = Marks.of(sample)

    def charts(self) -> list[Chart]:
        bias = (
            "The percentage of dominant choices over all prior-context and current-context "
            f"stories. The paper sets it against {PAPERS_BIAS}%, the dashed line. {_LINE}"
        )
        experiments = [
            ("coherent", "one cue, in the prior or the current sentence", COHERENT),
            ("plausibility", "global plausibility", PLAUSIBILITY),
            ("verbs", "the verb against the prior sentence", VERBS),
        ]
        return [
            Chart("figure-1-bias", "Figure 1: dominant bias", bias, self._draw_bias),
            *(
                Chart(
                    f"figure-{number}-{name}",
                    f"Figure {number}: {title}",
                    _DISTANCE,
                    partial(self._draw_distances, experiment.conditions),
                )
                for number, (name, title, experiment) in enumerate(experiments, 2)
            ),
        ]

    def _draw_bias(self, figure: Figure) -> None:
        axes, rows = figure.subplots(), BIAS.rows(self._sample)
        self._panel(axes, BIAS, rows, _PRETRAINING, PAPERS_BIAS, f"{PAPERS_BIAS}%")
        axes.set(xlabel=_PRETRAINING.label, ylabel="Dominant choices (%)")
        self._marks.number(axes, rows, _PRETRAINING.column, BIAS.outcome)
        self._marks.finish(figure, 3.2)

    def _draw_distances(self, conditions: Sequence[Condition], figure: Figure) -> None:
        grid = figure.subplots(len(conditions), 2, sharex="col", sharey=True, squeeze=False)
        panels = []
        for condition, pair in zip(conditions, grid, strict=True):
            (regression,) = (r for r in DISTANCES if condition.name in r.conditions)
            rows = self._sample[self._sample["condition"] == condition.name]
            self._family_lines(pair[0], rows)
            for axes, size in zip(pair, (_PARAMETERS, _PRETRAINING), strict=True):
                self._panel(axes, regression, rows, size, 0, "Children")
                axes.set(title=condition.heading, xlabel=size.label)
                axes.set_ylabel("Distance from children (points)")
                axes.label_outer()
                panels.append((axes, rows, size.column, regression.outcome))
        for panel in panels:
            self._marks.number(*panel)
        self._marks.finish(figure, 0.4 + 2.5 * len(conditions))

    def _panel(
        self,
        axes: Axes,
        regression: Regression,
        rows: pd.DataFrame,
        size: _Size,
        level: float,
        level_name: str,
    ) -> None:
        axes.set_xscale("log")
        axes.margins(0.07)
        axes.axhline(level, color="black", linestyle="--", linewidth=0.8, zorder=1)
        # Outside the panel, where no point can hide it.
        if axes.get_subplotspec().is_last_col():  # type: ignore[union-attr]
            axes.text(1.01, level, level_name, transform=axes.get_yaxis_transform(), va="center")
        if fit := self._estimates[regression].fit:
            logs = np.linspace(rows[size.predictor].min(), rows[size.predictor].max())
            means = rows[list(regression.predictors)].mean().to_dict()
            line = fit.predict(pd.DataFrame({**means, size.predictor: logs}))
            axes.fill_between(np.exp(logs), line["low"], line["high"], color="0.88", lw=0, zorder=0)
            axes.plot(np.exp(logs), line["estimate"], color="black", linewidth=1.4)
        self._marks.scatter(axes, rows, size.column, regression.outcome)
        decades = np.ptp(np.log10(rows[size.column].to_numpy()))
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if decades > 2 else (1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_locator(NullLocator())

    def _family_lines(self, axes: Axes, rows: pd.DataFrame) -> None:
        for family, members in rows.groupby("family"):
            logs = members["log_size"].to_numpy()
            if np.ptp(logs) > 0.05:
                ends = np.array([logs.min(), logs.max()])
                heights = np.polyval(np.polyfit(logs, members["child_distance"], 1), ends)
                colour = self._marks.families.get(str(family), {}).get("color", "black")
                axes.plot(np.exp(ends), heights, color=colour, linewidth=0.7, zorder=1)
