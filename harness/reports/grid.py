"""A board as columns of text, for Markdown, HTML and the terminal alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from harness.reports.boards import Board
from harness.reports.rows import MISSING, Row
from harness.tables import Column


@dataclass(frozen=True)
class Cell:
    """`number` is what it sorts by, and `aside` its interval or range."""

    text: str
    number: float | None = None
    aside: str = ""

    def __str__(self) -> str:
        return f"{self.text or MISSING} {self.aside}".rstrip()


@dataclass(frozen=True)
class GridColumn:
    heading: str
    role: Literal["rank", "name", "source", "label", "figure", "note", "size"]
    cells: Sequence[Cell]

    @property
    def is_numeric(self) -> bool:
        return self.role in ("rank", "figure", "size")


def grid(board: Board) -> list[GridColumn]:
    """Columns that would be empty are left out."""
    return [column for column in _columns(board) if any(cell.text for cell in column.cells)]


def _columns(board: Board) -> Iterator[GridColumn]:
    rows, ranking = board.rows, board.table.rank_by

    def texts(read: Callable[[Row], str]) -> list[Cell]:
        return [Cell(read(row)) for row in rows]

    yield GridColumn("Rank", "rank", [_rank(row) for row in rows])
    yield GridColumn("Model", "name", texts(lambda row: row.details.name.strip()))
    yield GridColumn("Source", "source", texts(lambda row: row.source))
    yield GridColumn("Variant", "label", texts(_variant))
    if any(row.protocol == "development" for row in rows):
        protocols = texts(lambda row: "" if row.source == "human" else row.protocol)
        yield GridColumn("Protocol", "label", protocols)
    notes = [
        GridColumn(heading, "note", [Cell(row.notes.get(heading, "")) for row in rows])
        for heading in board.table.notes
    ]
    for column in board.columns:
        is_ranking = column is ranking
        asides = [e.bounds_text(column.digits) if e and is_ranking else "" for e in board.estimates]
        cells = [_figure(row, column, aside) for row, aside in zip(rows, asides, strict=True)]
        yield GridColumn(column.heading, "figure", cells)
        if is_ranking:
            spreads = [_number(row.spread(column), f".{column.digits}f") for row in rows]
            yield GridColumn("SD over seeds", "figure", spreads)
            yield from notes
    if ranking not in board.columns:
        yield from notes
    yield GridColumn("Family", "note", texts(lambda row: row.details.family))
    yield GridColumn("Size", "size", [_size(row.details.million_parameters) for row in rows])
    yield GridColumn("Pretraining", "size", [_size(row.details.pretraining_gb) for row in rows])


def _rank(row: Row) -> Cell:
    aside = "({}–{})".format(*row.rank_range) if row.rank_range else ""
    return Cell(str(row.rank or ""), row.rank, aside)


def _variant(row: Row) -> str:
    return f"{row.variant}, {len(row.runs)} seeds" if len(row.runs) > 1 else row.variant


def _figure(row: Row, column: Column, aside: str) -> Cell:
    values = row.values(column)
    return Cell(row.cell(column), values[0], aside) if values else Cell("")


def _size(size: float | None) -> Cell:
    return _number(size, ".0f" if size and size >= 10 else ".2g")


def _number(value: float | None, form: str) -> Cell:
    return Cell("" if value is None else format(value, form), value)
