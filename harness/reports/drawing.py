"""Draws the leaderboard's figures."""

import math
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.plotting import plot_mark, plot_text, styled_figure
from harness.reports.pictures import Picture

_PANELS_PER_ROW = 5
_NAMES_PER_COLUMN = 24


def draw(picture: Picture, comment: str) -> bytes:
    png = BytesIO()
    with styled_figure() as figure:
        {"points": _points, "panels": _panels, "curves": _curves}[picture.kind](figure, picture)
        figure.suptitle(plot_text(picture.title))
        figure.savefig(png, format="png", dpi=130, metadata={"Comment": comment})
    return png.getvalue()


def _points(figure: Figure, picture: Picture) -> None:
    axes = figure.subplots()
    for number, (point,) in enumerate(picture.series.values()):
        axes.plot(point.x, point.y, linestyle="none", markersize=7, **plot_mark(number))
    axes.update_datalim([(0, 0), (1, 1)])
    _finish(figure, axes, picture, list(picture.series))


def _curves(figure: Figure, picture: Picture) -> None:
    axes = figure.subplots()
    named = any(isinstance(p.x, str) for points in picture.series.values() for p in points)
    for number, points in enumerate(picture.series.values()):
        x = np.array([plot_text(str(p.x).removesuffix(".0")) if named else p.x for p in points])
        axes.plot(x, [point.y for point in points], **(mark := plot_mark(number)))
        low, high = zip(*(point.bounds or (point.y, point.y) for point in points), strict=True)
        axes.fill_between(x, low, high, color=mark["color"], alpha=0.12, linewidth=0)
    for _, level in picture.levels:
        axes.axhline(level, color="black", linestyle="--", linewidth=1)
    if named:
        axes.tick_params("x", rotation=45)
    else:
        axes.locator_params(axis="x", integer=True)
    _finish(figure, axes, picture, [*picture.series, *(label for label, _ in picture.levels)])


def _finish(figure: Figure, axes: Axes, picture: Picture, labels: list[str]) -> None:
    columns = math.ceil(len(labels) / _NAMES_PER_COLUMN)
    figure.set_size_inches(4.6 + 2.7 * columns, 4.6)
    axes.set(xlabel=plot_text(picture.x_label), ylabel=plot_text(picture.y_label))
    axes.grid(color="0.92")
    # The space keeps a name that starts with an underscore in the legend.
    names = [f" {plot_text(label)}" for label in labels]
    figure.legend(axes.lines, names, loc="outside right center", ncols=columns)


def _panels(figure: Figure, picture: Picture) -> None:
    columns = min(_PANELS_PER_ROW, len(picture.series))
    rows = math.ceil(len(picture.series) / columns)
    figure.set_size_inches(max(4, 0.6 + 2.1 * columns), 0.8 + 2 * rows)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, (label, points) in zip(panels, picture.series.items(), strict=False):
        x, y = [point.x for point in points], [point.y for point in points]
        size, alpha = (2, 0.4) if len(points) > 50 else (6, 1)
        axes.plot(x, y, linestyle="none", markersize=size, alpha=alpha, **plot_mark(0))
        axes.axline((x[0], x[0]), slope=1, color="black", linewidth=0.6)
        axes.set_title(plot_text(label), fontsize=7.5)
    for axes in panels[len(picture.series) :]:
        axes.set_visible(False)
    figure.supxlabel(plot_text(picture.x_label))
    figure.supylabel(plot_text(picture.y_label))
