"""A table's rows: who they are, and their figures."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

from harness.models import ModelDetails
from harness.reports.entries import Entry
from harness.reports.estimates import Estimate, column_value, combined, mean_of
from harness.scores import Item, Score
from harness.tables import Column, ScoreKey

MISSING = "–"

_SEED = re.compile(r" ?\bseed=-?\d+$")

Scores = Mapping[ScoreKey, Score]


@dataclass(frozen=True)
class Row:
    """`runs` has the scores of each of a variant's seeds, and otherwise one entry.

    `rank_range` holds the ranks that the paired bootstrap can't rule out.
    """

    details: ModelDetails
    source: str
    variant: str
    protocol: str
    runs: Sequence[Scores]
    notes: Mapping[str, str] = field(default_factory=dict)
    items: Mapping[str, Sequence[Item]] = field(default_factory=dict)
    rank: int | None = None
    rank_range: tuple[int, int] | None = None

    @property
    def label(self) -> str:
        return f"{self.details.name} ({self.variant})" if self.variant else self.details.name

    @property
    def tasks(self) -> set[str]:
        return {key.task for run in self.runs for key in run}

    def values(self, column: Column) -> list[float] | None:
        """None unless the row has every score: a mean over fewer would not be comparable."""
        if not (runs := self._scores(column)):
            return None
        if column.combine == "list":
            return [fmean(score.value for score in same) for same in zip(*runs, strict=True)]
        return [fmean(column_value(column, run) for run in runs)]

    def estimate(self, column: Column) -> Estimate | None:
        """The column's figure, or the first of a list."""
        count = 1 if column.combine == "list" else None
        each = [combined(column, run[:count], self.label) for run in self._scores(column)]
        return mean_of(each) if each else None

    def spread(self, column: Column) -> float | None:
        """The standard deviation over seeds."""
        runs = self._scores(column)
        return stdev(column_value(column, run) for run in runs) if len(runs) > 1 else None

    def cell(self, column: Column) -> str:
        values = self.values(column)
        return " / ".join(f"{v:z.{column.digits}f}" for v in values) if values else MISSING

    def _scores(self, column: Column) -> list[list[Score]]:
        if not all(key in run for run in self.runs for key in column.scores):
            return []
        return [[run[key] for key in column.scores] for run in self.runs]


def keyed(task: str, scores: Sequence[Score]) -> dict[ScoreKey, Score]:
    return {ScoreKey(task, score.metric, score.condition, score.cue): score for score in scores}


def build_rows(entries: Sequence[Entry]) -> list[Row]:
    """A row for each name, source, protocol and variant. A variant's seeds share one."""
    groups: dict[tuple[str, str, str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        for protocol in dict.fromkeys(score.protocol for score in entry.scores) or ["blind"]:
            variant = _SEED.sub("", entry.variant)
            groups[entry.details.name, entry.source, variant, protocol].append(entry)
    rows = []
    for (_, source, variant, protocol), own in groups.items():
        runs: dict[str, dict[ScoreKey, Score]] = defaultdict(dict)
        for entry in own:
            runs[entry.variant] |= keyed(
                entry.task, [s for s in entry.scores if s.protocol == protocol]
            )
        notes = {heading: text for entry in own for heading, text in entry.notes.items()}
        items = {
            entry.task: [item for item in entry.items if item.get("protocol", protocol) == protocol]
            for entry in reversed(own)
        }
        rows.append(Row(own[0].details, source, variant, protocol, [*runs.values()], notes, items))
    return rows
