"""How models are told apart in a scatter plot: by shape and fill, so colour is never needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from harness import plot_mark, plot_text

_OWN = {"marker": "*", "markersize": 13, "color": "black", "mec": "white", "mew": 0.6, "zorder": 5}
_MEASURED = {"marker": "o", "markersize": 10, "color": "black", "fillstyle": "none", "mew": 0.7}

# Where a star's number may go, in points, and about how many points a panel spans.
_OFFSETS = np.array(
    [(r * np.cos(a), r * np.sin(a)) for r in (12, 24) for a in np.pi / 4 * np.arange(1, 9)]
)
_PANEL = np.array([220, 160])
_LINE_HEIGHT = 0.17


@dataclass(frozen=True)
class Marks:
    """Each study family's style, and each own model's number."""

    families: dict[str, dict[str, Any]]
    numbers: dict[str, int]
    rings: bool

    @classmethod
    def of(cls, sample: pd.DataFrame) -> "Marks":
        studied = sample[~sample["own"]]
        families = {
            family: {**plot_mark(number), "markersize": 5}
            for number, family in enumerate(studied["family"].unique())
        }
        own = sample.loc[sample["own"], "model"].unique()
        numbers = {model: number for number, model in enumerate(own, 1)}
        return cls(families, numbers, rings=studied["source"].nunique() > 1)

    def scatter(self, axes: Axes, rows: pd.DataFrame, x: str, y: str) -> None:
        studied = rows[~rows["own"]]
        groups = [(own, self.families[str(name)]) for name, own in studied.groupby("family")]
        groups.append((rows[rows["own"]], _OWN))
        if self.rings:
            groups.append((studied[studied["source"] == "measured"], _MEASURED))
        for points, style in groups:
            axes.plot(points[x], points[y], linestyle="none", **style)

    def number(self, axes: Axes, rows: pd.DataFrame, x: str, y: str) -> None:
        """Put each star's number on its emptiest side. The axes must have their last limits."""
        if not self.numbers:
            return
        axes.autoscale_view()
        places = (axes.transScale + axes.transLimits).transform(rows[[x, y]].to_numpy()) * _PANEL
        taken = places
        for place, (_, row) in zip(places[rows["own"]], rows[rows["own"]].iterrows(), strict=True):
            spots = place + _OFFSETS
            room = np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1)
            inside = ((spots > 4) & (spots < _PANEL - 4)).all(axis=1)
            best = np.argmax(np.minimum(room, 10) * inside)
            taken = np.vstack([taken, spots[best]])
            axes.annotate(
                str(self.numbers[row["model"]]),
                (row[x], row[y]),
                tuple(_OFFSETS[best]),
                textcoords="offset points",
                ha="center",
                va="center",
                weight="bold",
                zorder=6,
                path_effects=[withStroke(linewidth=2, foreground="white")],
                arrowprops={"arrowstyle": "-", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 3},
            )

    def finish(self, figure: Figure, panel_height: float) -> None:
        """Add the keys, the own models' above the panels, and make room for them."""
        key = list(self.families.items())
        if self.rings:
            key.append(("measured here", _MEASURED))
        names = [fill(f"{number}: {model}", 90) for model, number in self.numbers.items()]
        columns = 3 if all(len(name) <= 28 for name in names) else 1
        lines = _legend(figure, key, "outside lower center", 5)
        lines += _legend(figure, [(name, _OWN) for name in names], "outside upper left", columns)
        figure.set_size_inches(7, panel_height + _LINE_HEIGHT * lines)


def _legend(
    figure: Figure, key: Sequence[tuple[str, dict[str, Any]]], place: Any, columns: int
) -> float:
    """Returns its height in lines."""
    labels = ["\n".join(map(plot_text, label.split("\n"))) for label, _ in key]
    if key:
        handles = [Line2D([], [], linestyle="none", **style) for _, style in key]
        figure.legend(handles, labels, loc=place, ncols=columns, handletextpad=0.3)
    return float(np.ceil(sum(1 + label.count("\n") for label in labels) / columns))
