"""`harness compare` and `harness mistakes`: a closer look at stored results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

import pandas as pd

from harness.display import Display
from harness.errors import UsageError
from harness.item_texts import ItemTexts
from harness.records import ModelCard, Result, TaskCard
from harness.reports.boards import Board, build_boards
from harness.reports.entries import current_entries
from harness.reports.estimates import difference
from harness.reports.rows import MISSING, Row
from harness.scores import Item
from harness.store import Store
from harness.tables import Column

Folders = Sequence[str | Path]

_DIFFERENCE = ["table", "measure", "first", "second", "difference", "low", "high", "differs"]
_ITEM = ["data", "task", "item", "condition", "cue"]


@dataclass(frozen=True)
class Comparison:
    """`differences` are first minus second, and `items` those on which the verdicts differ."""

    differences: pd.DataFrame = field(repr=False)
    items: pd.DataFrame = field(repr=False)


def compare(
    first: str, second: str, results: str | Path = "results", data: Folders = ()
) -> Comparison:
    """Two rows, as `NAME` or `NAME (VARIANT)`. `data` has any folders that hold the items' text."""
    if first == second:
        raise UsageError("Name two different models.")
    tables, texts = _read(results, data, [first, second])
    differences: list[tuple[object, ...]] = []
    items: list[tuple[object, ...]] = []
    for board, rows in tables:
        if first in rows and second in rows:
            differences += _differences(board, rows[first], rows[second])
            items += _disagreements(board.data, rows[first], rows[second], texts)
    if not differences and not items:
        raise UsageError(f"{first} and {second} have no ranked task and data set in common.")
    return Comparison(
        pd.DataFrame(differences, columns=_DIFFERENCE),
        pd.DataFrame(items, columns=[*_ITEM, "text", "first", "second"]),
    )


def mistakes(
    models: str | Sequence[str] = (), results: str | Path = "results", data: Folders = ()
) -> pd.DataFrame:
    """A row for each item that one of the models (by default, any) gets wrong."""
    names = [models] if isinstance(models, str) else models
    tables, texts = _read(results, data, names)
    found = [
        (*_described(board.data, task, item, texts), label)
        for board, rows in tables
        for label, row in rows.items()
        if label in names or not (names or row.variant)
        for task, items in row.items.items()
        for item in items
        if item.get("verdict") == "wrong"
    ]
    return pd.DataFrame(found, columns=[*_ITEM, "text", "model"])


def _read(
    results: str | Path, data: Folders, labels: Sequence[str]
) -> tuple[list[tuple[Board, dict[str, Row]]], ItemTexts]:
    """Each table's rows by label, variants among them. Gold-tuned rows are left out."""
    display = Display()
    store = Store(Path(results).expanduser(), display.warn)
    tasks = store.all(TaskCard)
    entries, _ = current_entries(tasks, store.all(ModelCard), store.all(Result))
    if not entries:
        raise UsageError(f"{results} holds no results. Make some with `harness run`.")
    tables: dict[tuple[str, str], tuple[Board, dict[str, Row]]] = {}
    for board in build_boards(tasks, entries):
        if board.kind != "gold-tuned":
            _, rows = tables.setdefault((board.data, board.table.title), (board, {}))
            for row in board.rows:
                rows.setdefault(row.label, row)
    known = {label for _, rows in tables.values() for label in rows}
    for label in labels:
        if label not in known:
            close = get_close_matches(label, sorted(known))
            advice = f" Did you mean {', '.join(close)}?" if close else ""
            raise UsageError(f"{results} has no current result of '{label}'.{advice}")
    return list(tables.values()), ItemTexts(tasks, data, display.warn)


def _differences(board: Board, first: Row, second: Row) -> Iterator[tuple[object, ...]]:
    """For the ranking figure, the other means, and each score that the ranking is made of."""
    if not (ranking := board.table.rank_by):
        return
    columns = [ranking, *(c for c in board.table.columns if c.combine != "list")]
    if len(ranking.scores) > 1:
        columns += [
            Column(", ".join(filter(None, (key.metric, key.condition, key.cue))), (key,))
            for key in ranking.scores
        ]
    for column in columns:
        if (one := first.estimate(column)) and (other := second.estimate(column)):
            gap = difference(one, other)
            verdict = gap.excludes_zero if gap.bounds else None
            ends = gap.bounds or (None, None)
            yield board.title, column.heading, one.value, other.value, gap.value, *ends, verdict


def _disagreements(
    data: str, first: Row, second: Row, texts: ItemTexts
) -> Iterator[tuple[object, ...]]:
    for task in sorted(first.items.keys() & second.items.keys()):
        one, other = (
            {item["item"]: item for item in row.items[task] if {"item", "verdict"} <= item.keys()}
            for row in (first, second)
        )
        for name, item in ({**one, **other} if one and other else {}).items():
            verdicts = [_verdict(own, name) for own in (one, other)]
            if verdicts[0] != verdicts[1]:
                yield *_described(data, task, item, texts), *verdicts


def _verdict(items: Mapping[str | int | float, Item], name: str | int | float) -> object:
    return items[name]["verdict"] if name in items else MISSING


def _described(data: str, task: str, item: Item, texts: ItemTexts) -> tuple[object, ...]:
    text = texts.of(data, task).get(str(item["item"]), item.get("word", ""))
    return data, task, item["item"], item.get("condition", ""), item.get("cue", ""), text
