"""The leaderboard as Markdown pages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from harness.problems import describe
from harness.records import Problem
from harness.reports.boards import Board, without_repeats
from harness.reports.escaping import markdown_text
from harness.reports.grid import Cell, GridColumn, grid
from harness.reports.pictures import Picture, pictures_of
from harness.reports.rows import Row

TITLE = "How child-like is a model's word knowledge?"
INTRODUCTION = """\
Square brackets hold a 95% interval. **Round brackets hold the ranks that the data can't rule out**,
by a paired bootstrap, so read those before the rank itself. **Source** says where a row comes from:
*measured* by this harness, *published* in the paper that the table cites, or *human*. **Size** is
in millions of parameters, and **Pretraining** in gigabytes of text."""

_FILES = """\
The unrounded figures are in [scores.csv](scores.csv), and the answers to the sense tasks in
[items.csv](items.csv)."""


def leaderboard_page(boards: Sequence[Board], problems: Sequence[Problem], marker: str) -> str:
    boards = without_repeats(boards)
    blocks = [marker, f"# {TITLE}", INTRODUCTION, _FILES]
    if len(ranked := [board for board in boards if not board.kind]) > 2:
        links = (f"- [{markdown_text(b.title)}](#{_anchor(b.title)})" for b in ranked)
        blocks.append("\n".join(links))
    for board in boards:
        heading = f"{'###' if board.kind else '##'} {markdown_text(board.title)}"
        blocks += [heading, board.caption, _table(board), *map(markdown_text, board.remarks)]
        blocks += map(_image, pictures_of(board))
        if (path := item_page_path(board)) and board.table.item_list:
            blocks.append(f"[{markdown_text(board.table.item_list.title)}]({path})")
    if problems:
        lines = [f"- {markdown_text(line)}" for line in describe(problems)]
        blocks += ["## Not run", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def item_page_path(board: Board) -> str | None:
    has_items = any(items for row in board.rows for items in row.items.values())
    return f"items/{board.slug}.md" if board.table.item_list and has_items else None


def item_page(board: Board, marker: str) -> str:
    listing = board.table.item_list
    assert listing
    blocks = [marker, f"# {markdown_text(f'{listing.title}: {board.title}')}"]
    for row in board.rows:
        groups: dict[object, list[str]] = defaultdict(list)
        for item in (item for items in row.items.values() for item in items):
            groups[item.get(listing.group_by, "")].append(str(item.get(listing.field, "")))
        if groups:
            blocks.append(f"## {markdown_text(row.label)}")
        blocks += [
            f"**{markdown_text(str(group))}** ({len(own)}): {markdown_text(', '.join(own))}"
            for group, own in groups.items()
        ]
    return "\n\n".join(blocks) + "\n"


def _anchor(title: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def _image(picture: Picture) -> str:
    return f"![{markdown_text(picture.description)}]({picture.path})"


def _table(board: Board) -> str:
    columns = grid(board)
    lines = [
        _line(markdown_text(column.heading) for column in columns),
        _line("--:" if column.is_numeric else ":--" for column in columns),
    ]
    lines += [_line(_cells(row, place, columns)) for place, row in enumerate(board.rows)]
    return "\n".join(lines)


def _cells(row: Row, place: int, columns: Sequence[GridColumn]) -> Iterator[str]:
    for column in columns:
        cell: Cell = column.cells[place]
        text = str(cell) if column.is_numeric else markdown_text(str(cell))
        yield f"**{text}**" if column.role == "name" and row.source != "published" else text


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
