"""How a task wants its scores shown. Tasks that give the same title share one table."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ScoreKey:
    task: str
    metric: str
    condition: str = ""
    cue: str = ""


@dataclass(frozen=True)
class Column:
    """One or more scores: listed as `79 / 33`, or averaged with or without their signs."""

    heading: str
    scores: tuple[ScoreKey, ...]
    combine: Literal["list", "mean", "mean-absolute"] = "list"
    digits: int = 1


@dataclass(frozen=True)
class Plot:
    """A point for each row of the table."""

    x: Column
    y: Column


@dataclass(frozen=True)
class ItemPlot:
    """A panel for each measured row, with a point per item at two of its fields."""

    x: str
    y: str
    x_label: str
    y_label: str


@dataclass(frozen=True)
class ItemList:
    """A page of each measured row's items, as their `field`, under the values of `group_by`."""

    title: str
    group_by: str
    field: str


@dataclass(frozen=True)
class Table:
    """`caption` is Markdown, and `legend` its short, plain form for the terminal.

    Without `rank_by`, the rows are in order of name. `notes` are the headings of text columns.
    `curve` is plotted over layers and checkpoints. A measured row replaces the published one of
    its name, unless the table `keeps_published`. Tables of lower `order` come first.
    """

    title: str
    caption: str
    columns: tuple[Column, ...]
    rank_by: Column | None = None
    lower_is_better: bool = False
    legend: str = ""
    notes: tuple[str, ...] = ()
    plot: Plot | None = None
    item_plot: ItemPlot | None = None
    item_list: ItemList | None = None
    curve: Column | None = None
    keeps_published: bool = False
    order: int = 100
