"""One of a user's tables, from a CSV, TSV or xlsx file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from harness import UsageError
from harness_tasks.own_files import delimited, limits, workbook
from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.files import entries, find_files
from harness_tasks.own_files.grid import Cells, Grid, Unreadable
from harness_tasks.own_files.header import Header, Layout, best_header
from harness_tasks.own_files.typed_text import name_key, tidy

SUFFIXES = (".csv", ".tsv", ".xlsx")


@dataclass(frozen=True)
class Row:
    """`origin` names the file, and the row as a spreadsheet numbers it."""

    cells: Mapping[str, str]
    origin: str = field(compare=False)

    def __getitem__(self, column: str) -> str:
        """Empty also where the table lacks the column."""
        return self.cells.get(column, "")

    def filled(self, *columns: str) -> list[str]:
        if empty := [f"'{column}'" for column in columns if not self[column]]:
            raise self.fault(f"nothing is filled in under {', '.join(empty)}")
        return [self[column] for column in columns]

    def fault(self, cause: str) -> UsageError:
        return UsageError(f"{self.origin}: {cause}")


def read_table(folder: Path, layout: Layout, faults: Faults) -> list[Row] | None:
    """The readable rows, or None if there is no such table. No rows means a fault was noted."""
    with faults.gathering():
        paths = find_files(folder, layout.name, SUFFIXES)
        if not paths:
            _refuse_sheet_elsewhere(folder, layout.name)
            return None
        first, *others = [_read(path, layout, faults) for path in paths]
        if any(other != first for other in others):
            raise UsageError(f"{' and '.join(map(str, paths))} differ. Keep one")
        return first
    return []


def _refuse_sheet_elsewhere(folder: Path, name: str) -> None:
    for path in entries(folder):
        if path.suffix.lower() == ".xlsx" and name_key(name) in map(
            name_key, workbook.titles(path)
        ):
            raise UsageError(f"{path}: its sheet '{name}' is not read. Save it as {name}.xlsx")


def _read(path: Path, layout: Layout, faults: Faults) -> list[Row]:
    header, grid = _locate(path, layout)
    if not header.positions:
        raise UsageError(
            f"{path}: none of its first {limits.HEADER_ROWS} rows is a header with the columns "
            f"{', '.join(layout.required)}"
        )
    header.check(f"{path}, row {header.number}", faults)
    if header.missing:
        return []
    rows, earlier_faults = [], len(faults)
    for number, cells in enumerate(grid, header.number + 1):
        try:
            row = _row(header, cells, f"{path}, row {number}")
        except UsageError as error:
            faults.note(error)
        else:
            # Tables that were pasted together repeat their header.
            is_header = all(layout.column(row[name]) == name for name in layout.required)
            if any(row.cells.values()) and not is_header:
                rows.append(row)
    if not rows and len(faults) == earlier_faults:
        faults.add(str(path), "there is no row below the header")
    return rows


def _locate(path: Path, layout: Layout) -> tuple[Header, Grid]:
    """The header, and the rows below it."""
    if path.suffix.lower() != ".xlsx":
        found = [_split(grid, layout, path) for grid in delimited.readings(path)]
    else:
        sheets = {
            title: _split(grid, layout, path) for title, grid in workbook.sheets(path).items()
        }
        whole = [title for title, (header, _) in sheets.items() if not header.missing]
        named = [title for title in sheets if name_key(title) == name_key(layout.name)]
        if len(whole) > 1 and not named:
            raise UsageError(
                f"{path}: the sheets {', '.join(whole)} all have the columns. Name the one to "
                f"read '{layout.name}'"
            )
        found = [sheets[title] for title in named or whole or sheets]
    return max(found, key=lambda reading: len(reading[0].positions))


def _split(grid: Grid, layout: Layout, path: Path) -> tuple[Header, Grid]:
    grid = _within_limits(grid, str(path))
    top = list(islice(grid, limits.HEADER_ROWS))
    header = best_header(layout, top)
    return header, chain(top[header.number :], grid)


def _within_limits(grid: Grid, origin: str) -> Grid:
    """A small xlsx file can stand for a huge table, so its size proves nothing."""
    count = characters = 0
    for number, cells in enumerate(grid, 1):
        if not isinstance(cells, Unreadable):
            count += len(cells)
            limits.require_within(limits.COLUMNS, len(cells), "columns", origin)
            characters += sum(len(cell) for cell in cells if isinstance(cell, str))
        limits.require_within(limits.ROWS, number, "rows", origin)
        limits.require_within(limits.CELLS, count, "cells", origin)
        limits.require_within(limits.TABLE_CHARACTERS, characters, "characters", origin)
        yield cells


def _row(header: Header, cells: Cells | Unreadable, origin: str) -> Row:
    if isinstance(cells, Unreadable):
        raise UsageError(f"{origin}: {cells.cause}")
    # Left of the header, pandas and R write their row numbers.
    for position in range(min(header.headings), len(cells)):
        stray = "" if position in header.headings else cells[position]
        if stray and isinstance(stray, str) and tidy(stray):
            raise UsageError(
                f"{origin}: '{tidy(stray)[:40]}' is in a column with no heading. Add one or, "
                "if a comma split a cell in two, put that cell in quotation marks"
            )
    texts = {}
    for name, position in header.positions.items():
        cell = cells[position] if position < len(cells) else ""
        if isinstance(cell, Unreadable):
            raise UsageError(f"{origin}: the cell under '{name}' {cell.cause}")
        limits.require_within(limits.CELL_CHARACTERS, len(cell), "characters in a cell", origin)
        texts[name] = tidy(cell)
    return Row(texts, origin)
