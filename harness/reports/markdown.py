"""The leaderboard as a Markdown page."""

from collections.abc import Iterable, Sequence

from harness.problems import describe
from harness.records import Problem
from harness.reports.boards import MISSING, Board, Row
from harness.reports.escaping import markdown_text

MARKER = "<!-- Written by `harness run`, which replaces this file on every run. -->"

_INTRODUCTION = """\
# How child-like is a model's word knowledge?

**Source** says where a row comes from: *measured* by this harness, *published* in the paper that
the table cites, or *human*. **Size** is in millions of parameters, and **Pretraining** in gigabytes
of text. The unrounded figures are in [scores.csv](scores.csv), and each answer is in
[items.csv](items.csv)."""


def leaderboard_page(boards: Sequence[Board], problems: Sequence[Problem]) -> str:
    blocks = [MARKER, _INTRODUCTION]
    for board in boards:
        blocks += [f"## {markdown_text(board.title)}", board.table.caption, _table(board)]
        if board.ranking_note:
            blocks.append(markdown_text(board.ranking_note))
    if problems:
        lines = [f"- {markdown_text(line)}" for line in describe(problems)]
        blocks += ["## Not run", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def _table(board: Board) -> str:
    columns = board.columns
    headings = [markdown_text(column.heading) for column in columns]
    lines = [
        _line(["Rank", "Model", "Source", *headings, "Family", "Size", "Pretraining"]),
        _line(["--:", ":--", ":--", *["--:"] * len(columns), ":--", "--:", "--:"]),
    ]
    lines += [
        _line(
            [
                str(row.rank or MISSING),
                _name(row),
                row.source,
                *map(row.cell, columns),
                markdown_text(row.details.family) or MISSING,
                _size(row.details.million_parameters),
                _size(row.details.pretraining_gb),
            ]
        )
        for row in board.rows
    ]
    return "\n".join(lines)


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _name(row: Row) -> str:
    name = markdown_text(row.details.name.strip())
    return name if row.source == "published" else f"**{name}**"


def _size(size: float | None) -> str:
    if size is None:
        return MISSING
    return f"{size:.0f}" if size >= 10 else f"{size:.2g}"
