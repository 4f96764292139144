"""A user's conditions, and what children did in them."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.header import Layout
from harness_tasks.own_files.numbers import percentages
from harness_tasks.own_files.table import Row
from harness_tasks.own_files.typed_text import plain
from harness_tasks.wsd.design import DOMINANT, SUBORDINATE, Cell, Condition

CHILDREN = Layout(
    "children",
    ("condition", "cue", "dominant_pct"),
    ("group",),
    dict.fromkeys(("percent dominant", "dominant percent", "percentage"), "dominant_pct"),
)


@dataclass(frozen=True)
class Children:
    group: str
    percentages: dict[Cell, float]


class Design:
    """The cells of the stimuli. A condition keeps the spelling of its first row."""

    def __init__(self, stimuli: Sequence[Row], faults: Faults) -> None:
        self._names = {plain(row["condition"]): row["condition"] for row in reversed(stimuli)}
        self._rows: dict[Cell, list[Row]] = {}
        for row in stimuli:
            with faults.gathering():
                self._rows.setdefault(self.cell_of(row), []).append(row)
        self.conditions = tuple(
            self._condition(cell.condition, rows, faults)
            for cell, rows in self._rows.items()
            if cell.cue == DOMINANT
        )
        compared = {cell for condition in self.conditions for cell in condition.cells}
        for cell, rows in self._rows.items():
            for row in [] if cell in compared else rows:
                faults.add(
                    row.origin,
                    f"no story with a dominant cue is compared with this one of '{cell.condition}'",
                )

    def cell_of(self, row: Row) -> Cell:
        condition, cue = row.filled("condition", "cue")
        if plain(cue) not in (DOMINANT, SUBORDINATE):
            raise row.fault(f"the cue is '{cue}'. Write {DOMINANT} or {SUBORDINATE}")
        return Cell(self._spelling(condition), plain(cue))

    def read_children(self, rows: Sequence[Row], faults: Faults) -> Children:
        listed: dict[Cell, Row] = {}
        for row in rows:
            with faults.gathering():
                cell = self.cell_of(row)
                if self._rows and cell not in self._rows:
                    raise row.fault(f"no story is in '{cell.condition}' with a {cell.cue} cue")
                if listed.setdefault(cell, row) is not row:
                    raise row.fault(f"{listed[cell].origin} has the same condition and cue")
        for cell, (story, *_) in self._rows.items():
            if cell not in listed:
                faults.add(
                    story.origin,
                    f"the table 'children' has no row for '{cell.condition}' with a {cell.cue} cue",
                )
        group = _only(rows, "group", faults) or "Children"
        values = {row.origin: value for row, value in percentages(rows, "dominant_pct", faults)}
        return Children(
            group, {c: values[r.origin] for c, r in listed.items() if r.origin in values}
        )

    def _spelling(self, condition: str) -> str:
        return self._names.get(plain(condition), condition)

    def _condition(self, name: str, rows: Sequence[Row], faults: Faults) -> Condition:
        control = self._spelling(_only(rows, "control", faults))
        condition = Condition(name, name, "", control or None)
        _, compared = condition.cells
        for row in [] if compared in self._rows else rows:
            faults.add(
                row.origin,
                f"'{compared.condition}' has no story with a subordinate cue to compare this with",
            )
        return condition


def _only(rows: Sequence[Row], column: str, faults: Faults) -> str:
    """What the rows have under the column. It is enough to fill it in once."""
    filled = [row for row in rows if row[column]]
    for row in filled:
        if plain(row[column]) != plain(first := filled[0][column]):
            faults.add(row.origin, f"the {column} is '{row[column]}', but '{first}' above. Use one")
    return filled[0][column] if filled else ""
