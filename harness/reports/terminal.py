"""The leaderboard's measured rows, for the end of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.reports.boards import Board, without_repeats
from harness.reports.escaping import printable
from harness.reports.grid import GridColumn, grid

_GAP = 2
# A longer table shows only the columns that fit, and none of its gold-tuned rows.
_FEW_ROWS = 6


def print_boards(boards: Sequence[Board]) -> None:
    console = Console()
    for board in without_repeats(boards):
        shown = replace(board, rows=[row for row in board.rows if row.source != "published"])
        measured = sum(row.source == "measured" for row in shown.rows)
        if not measured or (measured > _FEW_ROWS and board.kind == "gold-tuned"):
            continue
        console.print(Text(f"\n{printable(board.title)}", "bold"))
        columns = grid(shown)
        names = [column for column in columns if column.role in ("rank", "name", "label")]
        figures = [column for column in columns if column.role == "figure"]
        runs = list(_that_fit(figures, names, console.width))
        for run in runs if measured <= _FEW_ROWS else runs[:1]:
            console.print(_table([*names, *run]))
        notes = [board.table.legend, *board.remarks]
        if published := sum(row.source == "published" and bool(row.rank) for row in board.rows):
            notes.append(f"Ranks count {published} published rows too.")
        console.print(Text(printable(" ".join(filter(None, notes))), "dim"))
    console.print()


def _width(column: GridColumn) -> int:
    return _GAP + max(map(len, [*column.heading.split(), *map(str, column.cells)]))


def _that_fit(
    figures: Sequence[GridColumn], names: Sequence[GridColumn], width: int
) -> Iterator[Sequence[GridColumn]]:
    """Runs of columns, so that a narrow terminal gets several tables and no cut figure."""
    room = width - min(sum(map(_width, names)), width * 2 // 3)
    run: list[GridColumn] = []
    for column in figures:
        if run and sum(map(_width, [*run, column])) > room:
            yield run
            run = []
        run.append(column)
    yield run


def _table(columns: Sequence[GridColumn]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
    for column in columns:
        heading = Text("\n".join(map(printable, column.heading.split())))
        if column.is_numeric:
            table.add_column(heading, justify="right", no_wrap=True)
        else:
            table.add_column(heading, overflow="fold")
    for cells in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*(Text(printable(str(cell))) for cell in cells))
    return table
