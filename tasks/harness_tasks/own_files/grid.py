"""A sheet's cells, before anything is known about its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Unreadable:
    """A cell that is a fault only if its column is read, or a whole row that is one."""

    cause: str


Cells: TypeAlias = Sequence[str | Unreadable]
# From row 1 on, empty rows included, so that rows are numbered as a spreadsheet shows them.
Grid: TypeAlias = Iterator[Cells | Unreadable]
