"""Numbers as spreadsheets write them."""

import re
from collections.abc import Iterator, Sequence

from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.table import Row

_NUMBER = re.compile(r"\+?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_DECIMAL_MARKS = str.maketrans(",\uff0e\u066b", "...")
_THOUSANDS = re.compile(r"\d+[.,]\d{3}")


def whole_number(text: str) -> int | None:
    """`3`, `3.0` or `3,00`. Not `3.000`, which is three thousand in many countries."""
    value = None if _THOUSANDS.fullmatch(text) else _number(text)
    return int(value) if value is not None and value.is_integer() and value < 1e15 else None


def percentages(rows: Sequence[Row], column: str, faults: Faults) -> Iterator[tuple[Row, float]]:
    """A bare 0.79 may be a proportion, and so may a bare 1 where no bare number is larger."""
    parsed = []
    for row in rows:
        is_bare = not row[column].endswith(("%", "\uff05"))
        value = _number(row[column] if is_bare else row[column][:-1].rstrip())
        if value is not None and value <= 100:
            parsed.append((row, value, is_bare))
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


def _number(text: str) -> float | None:
    """Not `float()` alone, which takes `nan` and `1_0`."""
    text = text.translate(_DECIMAL_MARKS)
    return float(text) if _NUMBER.fullmatch(text) else None
