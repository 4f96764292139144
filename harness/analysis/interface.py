"""What a plugin says about an analysis, and what the analysis returns."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from harness.errors import HarnessError
from harness.models import ModelDetails
from harness.tables import ScoreKey
from harness.tasks import Reference

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Source = Literal["all", "published", "measured"]


@dataclass(frozen=True)
class Subject:
    """One model, with its blind scores on all of the analysis's tasks, from one source.

    `own` is true of a model that has no published figures.
    """

    details: ModelDetails
    source: Literal["measured", "published"]
    own: bool
    scores: Mapping[ScoreKey, float]


@dataclass(frozen=True)
class Sheet:
    """A table. `formats` shows a column's numbers, which otherwise get two decimals.

    The CSV file is never rounded. A `printed` sheet is shown in the terminal too.
    """

    name: str
    title: str
    caption: str
    frame: "pd.DataFrame"
    formats: Mapping[str, Callable[[float], str]] = field(default_factory=dict)
    printed: bool = False


@dataclass(frozen=True)
class Chart:
    """`draw` sizes and fills an empty figure. Users' text goes through `plot_text`."""

    name: str
    title: str
    caption: str
    draw: "Callable[[Figure], None]"


@dataclass(frozen=True)
class Findings:
    """`exhibits` are in the page's order. All text is plain, and is escaped when written.

    `gaps` says what could not be computed and why, and any gap makes the exit status 1.
    """

    exhibits: Sequence[Sheet | Chart] = ()
    notes: Sequence[str] = ()
    gaps: Sequence[str] = ()

    def __post_init__(self) -> None:
        names = [exhibit.name for exhibit in self.exhibits]
        for name in names:
            _check_name(name)
            if names.count(name) > 1:
                raise HarnessError(f"two tables or figures are named '{name}'")


@dataclass(frozen=True)
class Analysis:
    """A description, and `analyze`, which takes the models that have all of `tasks` on `data`.

    `references` gives a task's published figures, without a download.
    """

    name: str
    title: str
    description: str
    tasks: tuple[str, ...]
    analyze: Callable[[Sequence[Subject]], Findings]
    data: str = "builtin"
    references: Callable[[str], Sequence[Reference]] = lambda task: ()

    def __post_init__(self) -> None:
        _check_name(self.name)


def _check_name(name: str) -> None:
    # Names become file names, as ANALYSIS_EXHIBIT.
    if not re.fullmatch("[a-z0-9][a-z0-9-]*", name):
        raise HarnessError(f"the name '{name}' may hold only a-z, 0-9 and hyphens")
