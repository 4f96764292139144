"""Fills and ranks the leaderboard's tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from harness.models import ModelDetails
from harness.records import TaskCard
from harness.reports.entries import Entry
from harness.reports.escaping import markdown_text
from harness.tables import Column, ScoreKey, Table

MISSING = "–"


@dataclass(frozen=True)
class Row:
    details: ModelDetails
    source: str
    scores: Mapping[ScoreKey, float]
    rank: int | None = None

    def values(self, column: Column) -> list[float] | None:
        """None unless the row has every score: a mean over fewer would not be comparable."""
        if not all(key in self.scores for key in column.scores):
            return None
        values = [self.scores[key] for key in column.scores]
        if column.combine == "list":
            return values
        return [fmean(map(abs, values) if column.combine == "mean-absolute" else values)]

    def cell(self, column: Column) -> str:
        values = self.values(column)
        return " / ".join(f"{v:z.{column.digits}f}" for v in values) if values else MISSING


@dataclass(frozen=True)
class Board:
    data: str
    table: Table
    rows: Sequence[Row]

    @property
    def title(self) -> str:
        return f"{self.table.title} ({self.data} data)"

    @property
    def columns(self) -> list[Column]:
        columns = [self.table.rank_by, *self.table.columns]
        return [c for c in columns if c and any(row.values(c) for row in self.rows)]

    @property
    def ranking_note(self) -> str | None:
        ranking = self.table.rank_by
        if not ranking or all(row.values(ranking) for row in self.rows if row.source != "human"):
            return None
        tasks = dict.fromkeys(key.task for key in ranking.scores)
        return f"A row is ranked once it has results for {', '.join(tasks)}."


def build_boards(tasks: Sequence[TaskCard], entries: Sequence[Entry]) -> list[Board]:
    tables: dict[tuple[str, str], Table] = {}
    shown: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for task in tasks:
        data, name = task.identity.data, task.identity.name
        own = [entry for entry in entries if (entry.data, entry.task) == (data, name)]
        table = task.table or _plain_table(task, own)
        tables[data, table.title] = table
        shown[data, table.title] += own
    boards = [
        Board(data, table, _ranked(table, _rows(shown[data, title])))
        for (data, title), table in tables.items()
        if shown[data, title]
    ]
    # Tables that hold people come first.
    return sorted(boards, key=lambda board: (board.rows[0].source != "human", board.title))


def _scores(entry: Entry) -> dict[ScoreKey, float]:
    # Tables rank blind scores only; the other protocols are in scores.csv.
    return {
        ScoreKey(entry.task, score.metric, score.condition, score.cue): score.value
        for score in entry.scores
        if score.protocol == "blind"
    }


def _plain_table(task: TaskCard, entries: Sequence[Entry]) -> Table:
    columns = tuple(
        Column(" ".join(filter(None, (key.metric, key.condition, key.cue))), (key,), digits=3)
        for key in dict.fromkeys(key for entry in entries for key in _scores(entry))
    )
    return Table(task.identity.name, markdown_text(task.description), columns)


def _rows(entries: Sequence[Entry]) -> list[Row]:
    rows: dict[tuple[str, str], Row] = {}
    for entry in entries:
        key = (entry.details.name, entry.source)
        earlier = rows[key].scores if key in rows else {}
        rows[key] = Row(entry.details, entry.source, {**earlier, **_scores(entry)})
    # A row never mixes sources, so a published one stays until all its tasks are measured.
    for (name, source), row in list(rows.items()):
        measured = rows.get((name, "measured"))
        if source == "published" and measured and _tasks(row) <= _tasks(measured):
            del rows[name, source]
    return list(rows.values())


def _tasks(row: Row) -> set[str]:
    return {key.task for key in row.scores}


def _ranked(table: Table, rows: Sequence[Row]) -> list[Row]:
    def standing(row: Row) -> float | None:
        values = row.values(table.rank_by) if table.rank_by and row.source != "human" else None
        # Rounded, so that the order of a sum can't split a tie.
        return round(values[0] * (1 if table.lower_is_better else -1), 9) if values else None

    standings = [standing(row) for row in rows]
    ranked = [
        row
        if own is None
        else replace(row, rank=1 + sum(other is not None and other < own for other in standings))
        for row, own in zip(rows, standings, strict=True)
    ]
    return sorted(ranked, key=lambda r: (r.source != "human", not r.rank, r.rank, r.details.name))
