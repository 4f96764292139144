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
class Table:
    """`caption` is Markdown, and `legend` its short, plain form for the terminal.

    Without `rank_by`, the rows are in order of name.
    """

    title: str
    caption: str
    columns: tuple[Column, ...]
    rank_by: Column | None = None
    lower_is_better: bool = False
    legend: str = ""
