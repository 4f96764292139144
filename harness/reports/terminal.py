"""The leaderboard's measured rows, for the end of a run."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.reports.boards import MISSING, Board, Row
from harness.reports.escaping import printable
from harness.tables import Column

_GAP = 2


def print_boards(boards: Sequence[Board]) -> None:
    console = Console()
    for board in boards:
        rows = [row for row in board.rows if row.source != "published"]
        if all(row.source == "human" for row in rows):
            continue
        console.print(Text(f"\n{printable(board.title)}", "bold"))
        for columns in _that_fit(board.columns, rows, console.width):
            console.print(_table(columns, rows))
        notes = [board.table.legend, board.ranking_note]
        if published := len(board.rows) - len(rows):
            notes.append(f"Ranks count {published} published rows too.")
        console.print(Text(printable(" ".join(filter(None, notes))), "dim"))
    console.print()


def _width(column: Column, rows: Sequence[Row]) -> int:
    return max(map(len, [*column.heading.split(), *(row.cell(column) for row in rows)]))


def _that_fit(
    columns: Sequence[Column], rows: Sequence[Row], width: int
) -> Iterator[Sequence[Column]]:
    """Runs of columns, so that a narrow terminal gets several tables and no cut figure."""
    names = max(len("Model"), *(len(row.details.name) for row in rows))
    room = width - len("Rank") - _GAP - min(names, width // 2)
    run: list[Column] = []
    for column in columns:
        if run and sum(_width(c, rows) + _GAP for c in [*run, column]) > room:
            yield run
            run = []
        run.append(column)
    yield run


def _table(columns: Sequence[Column], rows: Sequence[Row]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
    table.add_column("Rank", justify="right", no_wrap=True)
    table.add_column("Model", overflow="fold")
    for column in columns:
        heading = Text("\n".join(map(printable, column.heading.split())))
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        name = Text(printable(row.details.name))
        table.add_row(str(row.rank or MISSING), name, *map(row.cell, columns))
    return table
