"""The figures as pandas tables."""

from collections.abc import Sequence

import pandas as pd

from harness.reports.boards import Board
from harness.reports.entries import Entry

_SUBJECT = ["data", "model", "variant", "task"]
_SCORE = ["protocol", "condition", "cue", "metric", "value", "low", "high", "n"]
_ITEM = ["item", "word", "condition", "cue", "cos_dominant", "cos_subordinate"]


def scores_frame(entries: Sequence[Entry]) -> pd.DataFrame:
    """A measured result takes the place of the published one for the same model and task."""
    measured = {_subject(entry) for entry in entries if entry.source == "measured"}
    rows = [
        (*_subject(entry), *(getattr(score, name) for name in _SCORE), entry.source)
        for entry in entries
        if entry.source != "published" or entry.stays or _subject(entry) not in measured
        for score in entry.scores
    ]
    frame = pd.DataFrame(rows, columns=[*_SUBJECT, *_SCORE, "source"])
    frame.loc[frame["source"] == "human", "protocol"] = ""
    return frame.astype({"value": float, "low": float, "high": float, "n": "Int64"})


def items_frame(entries: Sequence[Entry]) -> pd.DataFrame:
    """The items that have the sense tasks' columns. Others stay in their result files."""
    rows = [
        (*_subject(entry), *(item[name] for name in _ITEM))
        for entry in entries
        for item in entry.items
        if all(name in item for name in _ITEM)
    ]
    return pd.DataFrame(rows, columns=[*_SUBJECT, *_ITEM])


def board_frame(board: Board) -> pd.DataFrame:
    """The ranks, and the columns that hold one figure each. `low` and `high` bound the first."""
    columns = [c for c in board.columns if c.combine != "list" or len(c.scores) == 1]
    rows = [
        {
            "rank": row.rank,
            "model": row.details.name,
            "source": row.source,
            **{c.heading: values[0] if (values := row.values(c)) else None for c in columns},
            "family": row.details.family,
            "million_parameters": row.details.million_parameters,
            "pretraining_gb": row.details.pretraining_gb,
            **_pair("low", "high", estimate.bounds if estimate else None),
            **_pair("best_rank", "worst_rank", row.rank_range),
            "variant": row.variant,
            "protocol": "" if row.source == "human" else row.protocol,
            **{heading: row.notes.get(heading, "") for heading in board.table.notes},
        }
        for row, estimate in zip(board.rows, board.estimates, strict=True)
    ]
    return pd.DataFrame(rows).astype(dict.fromkeys(("rank", "best_rank", "worst_rank"), "Int64"))


def _pair(first: str, second: str, values: tuple[float, float] | None) -> dict[str, float | None]:
    return dict(zip((first, second), values or (None, None), strict=True))


def _subject(entry: Entry) -> tuple[str, str, str, str]:
    return (entry.data, entry.details.name, entry.variant, entry.task)
