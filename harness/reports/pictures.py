"""What a board's figures show. Drawing is slow, so it happens only when this changes."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from harness.reports.boards import Board
from harness.reports.ranking import by_name
from harness.tables import Column, ItemPlot, Plot

_AXES = {"layers": "Hidden state (0 is the embeddings)", "checkpoint": "Training step"}


@dataclass(frozen=True)
class Point:
    x: float | str
    y: float
    bounds: tuple[float, float] | None = None


@dataclass(frozen=True)
class Picture:
    """`points` has one mark for each series, `panels` a panel, and `curves` a line."""

    path: str
    kind: Literal["points", "panels", "curves"]
    title: str
    x_label: str
    y_label: str
    series: dict[str, list[Point]]
    # People's figures, drawn as level lines.
    levels: tuple[tuple[str, float], ...] = ()

    @property
    def description(self) -> str:
        return f"{self.title}: {self.y_label} against {self.x_label}"

    @property
    def digest(self) -> str:
        return hashlib.sha256(ascii(self).encode()).hexdigest()


def pictures_of(board: Board) -> list[Picture]:
    table, found = board.table, list[Picture]()
    if board.kind == "variants":
        found += _curves(board, table.curve) if table.curve else []
    else:
        found += [_points(board, table.plot)] if table.plot else []
        found += [_panels(board, table.item_plot)] if table.item_plot else []
    return [picture for picture in found if picture.series]


def _points(board: Board, plot: Plot) -> Picture:
    series = {
        row.label if row.source == "measured" else f"{row.label} ({row.source})": [_point(*x, *y)]
        for row in board.rows
        if (x := row.values(plot.x)) and (y := row.values(plot.y))
    }
    path = f"figures/{board.slug}.png"
    return Picture(path, "points", board.title, plot.x.heading, plot.y.heading, series)


def _panels(board: Board, plot: ItemPlot) -> Picture:
    series = {
        row.label: [
            _point(float(item[plot.x]), float(item[plot.y]))
            for items in row.items.values()
            for item in items
            if plot.x in item and plot.y in item
        ]
        for row in board.rows
    }
    series = {label: points for label, points in series.items() if points}
    path = f"figures/{board.slug}-items.png"
    return Picture(path, "panels", board.title, plot.x_label, plot.y_label, series)


def _curves(board: Board, column: Column) -> Iterator[Picture]:
    people = [(row.label, row.values(column)) for row in board.rows if row.source == "human"]
    levels = tuple((label, round(values[0], 6)) for label, values in people if values)
    for setting, axis in _AXES.items():
        series: dict[str, list[Point]] = defaultdict(list)
        for row in sorted(board.rows, key=by_name):
            match = re.search(rf"\b{setting}=([^ +]+)(?: |$)", row.variant)
            if match and (estimate := row.estimate(column)):
                rest = row.variant.replace(match[0], "").strip()
                x = float(match[1]) if match[1].isdecimal() else match[1]
                bounds = estimate.bounds and (
                    round(estimate.bounds[0], 3),
                    round(estimate.bounds[1], 3),
                )
                label = f"{row.details.name} ({rest})" if rest else row.details.name
                series[label].append(Point(x, round(estimate.value, 6), bounds))
        lines = {label: points for label, points in series.items() if len(points) > 1}
        path = f"figures/{board.slug}-{setting}.png"
        yield Picture(path, "curves", board.title, axis, column.heading, lines, levels)


def _point(x: float, y: float) -> Point:
    return Point(round(x, 6), round(y, 6))
