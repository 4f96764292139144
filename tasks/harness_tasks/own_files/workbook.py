"""xlsx files, as their cells look in a spreadsheet."""

import io
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import openpyxl
from openpyxl.utils import range_boundaries

from harness import UsageError
from harness_tasks.own_files import limits
from harness_tasks.own_files.files import read_bytes
from harness_tasks.own_files.grid import Grid, Unreadable

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_TITLE = re.compile(r'<sheet [^<>]*?name="([^"]*)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
# A percent sign that is quoted or escaped is only shown: it doesn't scale the number.
_LITERAL = re.compile(r'"[^"]*"|\\.')


def sheets(path: Path) -> dict[str, Grid]:
    with _opening(path):
        book = _load(path, data_only=True)
    formulas = cache(lambda: _load(path, data_only=False))
    return {sheet.title: _rows(path, sheet, formulas) for sheet in book.worksheets}


def titles(path: Path) -> list[str]:
    """Of any workbook in the folder, so it reads little and passes over what it can't open."""
    try:
        with ZipFile(path) as archive, archive.open("xl/workbook.xml") as index:
            return _TITLE.findall(index.read(100_000).decode(errors="replace"))
    except (OSError, BadZipFile, KeyError, RuntimeError, zlib.error):
        return []


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    # openpyxl passes on whatever its zip and XML parsers raise.
    except Exception as error:
        raise UsageError(
            f"{path}: it is damaged, has a password or is no xlsx file. Open it, and save it as "
            "an Excel workbook"
        ) from error


def _load(path: Path, data_only: bool) -> Any:
    content = io.BytesIO(read_bytes(path))
    # zipfile never unpacks more than a member's declared size.
    unpacked = sum(member.file_size for member in ZipFile(content).infolist())
    limits.require_within(limits.UNPACKED_BYTES, unpacked, "unpacked bytes", str(path))
    # Its warnings are about styles and the like, which would be lost on saving.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return openpyxl.load_workbook(content, read_only=True, data_only=data_only)


def _rows(path: Path, sheet: Any, formulas: Callable[[], Any]) -> Grid:
    with _opening(path):
        # The streaming reader tells of neither merged cells nor formulas without a result.
        with sheet._get_source() as source:
            xml = source.read()
        limits.require_within(limits.ROWS, xml.count(b"<row"), "rows", str(path))
        cell_count = sum(map(xml.count, (b"<c ", b"<c>", b"<c/")))
        limits.require_within(limits.CELLS, cell_count, "cells", str(path))
        bounds = (range_boundaries(span.decode()) for span in _MERGED.findall(xml))
        merged_down_to = {(top, left): bottom for left, top, _, bottom in bounds if bottom > top}
        typed_rows = _all_rows(formulas()[sheet.title]) if _FORMULA.search(xml) else None
        del xml
        carried: dict[int, tuple[int, str | Unreadable]] = {}
        for number, row in enumerate(_all_rows(sheet), 1):
            cells = list(map(_shown, row, next(typed_rows) if typed_rows else row))
            for column, (bottom, value) in list(carried.items()):
                if number > bottom:
                    del carried[column]
                else:
                    cells += [""] * (column - len(cells))
                    cells[column - 1] = value
            for column, value in enumerate(cells if merged_down_to else [], 1):
                if (number, column) in merged_down_to:
                    carried[column] = merged_down_to[number, column], value
            yield cells


def _all_rows(sheet: Any) -> Iterator[Any]:
    # Some programs declare too small a sheet, which would cut it short.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _shown(cell: Any, as_typed: Any) -> str | Unreadable:
    value = cell.value
    if value is None:
        if as_typed.data_type == "f" and cell.data_type != "str":
            return Unreadable("is a formula with no saved result. Save it again from a spreadsheet")
        return ""
    if cell.data_type == "e":
        return Unreadable(f"shows the error {value}")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if "%" in _LITERAL.sub("", cell.number_format):
            return f"{100 * value:.15g}%"
        return f"{value:.15g}"
    return str(value).removesuffix(" 00:00:00")
