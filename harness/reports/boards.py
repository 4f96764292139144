"""Sorts the rows into the leaderboard's tables."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from harness.records import TaskCard
from harness.reports.entries import Entry
from harness.reports.escaping import markdown_text
from harness.reports.estimates import Estimate
from harness.reports.ranking import by_name, ranked
from harness.reports.rows import Row, build_rows, keyed
from harness.tables import Column, Table

Kind = Literal["", "gold-tuned", "variants"]

_CAPTIONS = {
    "gold-tuned": "**Not ranked, and not comparable with the table above.** Each row's threshold "
    "or settings were chosen for this very data, with its answers in view.",
    "variants": "**Not ranked.** Controls and follow-ups, beside each model's default. A variant "
    "with several seeds shows their mean, and **SD over seeds** the spread of its first figure.",
}


@dataclass(frozen=True)
class Board:
    """Gold-tuned rows and variants stand apart from the ranking, on boards of their `kind`."""

    data: str
    table: Table
    rows: Sequence[Row]
    kind: Kind = ""

    @property
    def title(self) -> str:
        return f"{', '.join(filter(None, (self.table.title, self.kind)))} ({self.data} data)"

    @property
    def slug(self) -> str:
        """For file names. The checksum keeps apart the titles that it would run together."""
        words = re.findall("[a-z0-9]+", self.title.lower())
        return f"{'-'.join(words)[:80]}-{zlib.crc32(self.title.encode()):08x}"

    @property
    def caption(self) -> str:
        return _CAPTIONS.get(self.kind, self.table.caption)

    @property
    def columns(self) -> list[Column]:
        columns = [self.table.rank_by, *self.table.columns]
        return [c for c in columns if c and any(row.values(c) for row in self.rows)]

    @cached_property
    def estimates(self) -> list[Estimate | None]:
        """Each row's ranking figure."""
        ranking = self.table.rank_by
        return [row.estimate(ranking) if ranking else None for row in self.rows]

    @property
    def remarks(self) -> list[str]:
        ranking, found = self.table.rank_by, []
        rows = [row for row in self.rows if row.source != "human"]
        if ranking and not self.kind and not all(row.values(ranking) for row in rows):
            tasks = dict.fromkeys(key.task for key in ranking.scores)
            found.append(f"A row is ranked once it has results for {', '.join(tasks)}.")
        if any(row.protocol == "development" for row in rows):
            found.append("A development row was tuned on this data, and is not ranked.")
        return found


def build_boards(tasks: Sequence[TaskCard], entries: Sequence[Entry]) -> list[Board]:
    tables: dict[tuple[str, str], Table] = {}
    shown: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for task in tasks:
        data, name = task.identity.data, task.identity.name
        own = [entry for entry in entries if (entry.data, entry.task) == (data, name)]
        table = task.table or _plain_table(task, own)
        tables[data, table.title] = table
        shown[data, table.title] += own

    def position(key: tuple[str, str]) -> tuple[object, ...]:
        has_people = any(entry.source == "human" for entry in shown[key])
        return tables[key].order, not has_people, tables[key].title, key[0] == "builtin", key[0]

    return [
        board
        for key in sorted(tables, key=position)
        for board in _boards(key[0], tables[key], build_rows(shown[key]))
    ]


def without_repeats(boards: Sequence[Board]) -> list[Board]:
    """A task whose design is its whole data runs with both `builtin` and `study`."""
    study = [(b.table, b.kind, b.rows) for b in boards if b.data == "study"]
    return [b for b in boards if b.data != "builtin" or (b.table, b.kind, b.rows) not in study]


def _plain_table(task: TaskCard, entries: Sequence[Entry]) -> Table:
    columns = tuple(
        Column(" ".join(filter(None, (key.metric, key.condition, key.cue))), (key,), digits=3)
        for key in dict.fromkeys(
            key for entry in entries for key in keyed(entry.task, entry.scores)
        )
    )
    return Table(task.identity.name, markdown_text(task.description), columns)


def _boards(data: str, table: Table, rows: Sequence[Row]) -> Iterator[Board]:
    people = [row for row in rows if row.source == "human"]
    defaults = [row for row in rows if row.source != "human" and not row.variant]
    if not table.keeps_published:
        defaults = [row for row in defaults if not _is_replaced(row, defaults)]
    untuned = [row for row in defaults if row.protocol != "gold-tuned"]
    tuned = [row for row in defaults if row.protocol == "gold-tuned"]
    variants = [row for row in rows if row.variant and row.protocol != "gold-tuned"]
    if people or untuned:
        yield Board(data, table, ranked(table, people + untuned))
    if tuned:
        yield Board(data, table, ranked(table, people + tuned), "gold-tuned")
    if variants:
        names = {row.details.name for row in variants}
        beside = [row for row in untuned if row.details.name in names]
        yield Board(data, table, people + sorted(beside + variants, key=by_name), "variants")


def _is_replaced(row: Row, rows: Sequence[Row]) -> bool:
    """A row never mixes sources, so a published one stays until all its tasks are measured."""
    return row.source == "published" and any(
        other.source == "measured" and other.label == row.label and row.tasks <= other.tasks
        for other in rows
    )
