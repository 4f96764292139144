"""Numbers as spreadsheets write them."""

import re
from collections.abc import Iterator, Sequence

from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.table import Row

_WHOLE = re.compile(r"\+?(\d{1,15})(?:[.,]0{1,2})?")
_PERCENTAGE = re.compile(r"\+?((?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?) ?([%\uff05]?)")


def whole_number(text: str) -> int | None:
    """`3`, `3.0` or `3,00`. Not `3.000`, which is three thousand in many countries."""
    match = _WHOLE.fullmatch(text)
    return int(match[1]) if match else None


def percentages(rows: Sequence[Row], column: str, faults: Faults) -> Iterator[tuple[Row, float]]:
    """A bare 0.79 may be a proportion, and so may a bare 1 where no bare number is larger."""
    parsed = []
    for row in rows:
        match = _PERCENTAGE.fullmatch(row[column])
        if match and (value := float(match[1].replace(",", "."))) <= 100:
            parsed.append((row, value, not match[2]))
        else:
            faults.add(row.origin, f"'{row[column]}' is not a percentage from 0 to 100")
    out_of_100 = any(is_bare and value > 1 for _, value, is_bare in parsed)
    for row, value, is_bare in parsed:
        if is_bare and (0 < value < 1 or (value == 1 and not out_of_100)):
            faults.add(
                row.origin,
                f"'{row[column]}' may mean {100 * value:g}% or {value:g}%. Write one of these",
            )
        else:
            yield row, value
