"""Makes a leaderboard's files from its records, and writes them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from filelock import FileLock

from harness.errors import UsageError
from harness.files import write_bytes, write_text
from harness.records import ModelCard, Problem, Result, TaskCard
from harness.reports.boards import Board, build_boards
from harness.reports.entries import current_entries
from harness.reports.escaping import spreadsheet_cell
from harness.reports.frames import board_frame, items_frame, scores_frame
from harness.reports.markdown import item_page, item_page_path, leaderboard_page
from harness.reports.pictures import Picture, pictures_of
from harness.store import Store

RUN_MARKER = "<!-- Written by `harness run`, which replaces this file on every run. -->"

_PICTURE_MARKER = "Drawn by childlex-harness from"


@dataclass(frozen=True)
class Reports:
    boards: list[Board]
    scores: pd.DataFrame
    items: pd.DataFrame
    problems: list[Problem]

    @classmethod
    def of(cls, store: Store) -> "Reports":
        tasks = store.all(TaskCard)
        entries, outdated = current_entries(tasks, store.all(ModelCard), store.all(Result))
        problems = store.all(Problem) + outdated
        return cls(
            build_boards(tasks, entries), scores_frame(entries), items_frame(entries), problems
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {board.title: board_frame(board) for board in self.boards}

    def pages(self, marker: str) -> dict[str, str]:
        """The text files, by path."""
        return {
            "README.md": leaderboard_page(self.boards, self.problems, marker),
            "scores.csv": csv_text(self.scores),
            "items.csv": csv_text(self.items),
            **{path: item_page(b, marker) for b in self.boards if (path := item_page_path(b))},
        }

    def pictures(self) -> dict[str, Picture]:
        return {picture.path: picture for board in self.boards for picture in pictures_of(board)}


def claim_folder(out: Path, store: Store, marker: str = RUN_MARKER) -> None:
    """Refuse, before any work, a folder where writing would destroy files or fail."""
    readme = out / "README.md"
    try:
        ours = marker.encode() in readme.read_bytes() if readme.exists() else store.folder.is_dir()
        for path in (readme, out / "scores.csv", out / "items.csv"):
            if path.exists() and not ours:
                raise UsageError(
                    f"{path} was not written by this command, which would replace it. "
                    "Choose another --out."
                )
        store.folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Results can't be written to {out}: {error.strerror}.") from error
    # Reading refuses records of a newer format.
    for kind in (TaskCard, ModelCard, Result, Problem):
        store.all(kind)


def write_reports(
    out: Path, store: Store, marker: str = RUN_MARKER, drawing: bool = True
) -> Reports:
    # Under a lock, so that the last writer has also read last.
    with FileLock(store.folder / ".lock"):
        reports = Reports.of(store)
        pages, pictures = reports.pages(marker), reports.pictures()
        for path in leftovers(out, {**pages, **pictures}, marker):
            path.unlink()
        for name, text in pages.items():
            write_text(out / name, text)
        for name, picture in pictures.items():
            if is_drawn(out / name, picture):
                continue
            (out / name).unlink(missing_ok=True)
            if drawing:
                from harness.reports.drawing import draw

                write_bytes(out / name, draw(picture, f"{_PICTURE_MARKER} {picture.digest}"))
    return reports


def is_drawn(path: Path, picture: Picture) -> bool:
    return path.is_file() and picture.digest.encode() in path.read_bytes()


def leftovers(out: Path, current: Mapping[str, object], marker: str) -> Iterator[Path]:
    """Figures and pages that an earlier call wrote, for boards that are gone."""
    for pattern, sign in (("figures/*.png", _PICTURE_MARKER), ("items/*.md", marker)):
        for path in sorted(out.glob(pattern)):
            if (
                path.relative_to(out).as_posix() not in current
                and sign.encode() in path.read_bytes()
            ):
                yield path


def csv_text(frame: pd.DataFrame) -> str:
    text = frame.select_dtypes(exclude="number")
    safe = frame.assign(**{name: text[name].map(_safe_cells(text[name])) for name in text.columns})
    return safe.to_csv(index=False, lineterminator="\n")


def _safe_cells(column: "pd.Series[str]") -> dict[object, object]:
    return {value: spreadsheet_cell(value) for value in column.unique()}
