"""Writes the output folder's README.md, scores.csv and items.csv."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from filelock import FileLock

from harness.errors import UsageError
from harness.files import write_text
from harness.records import ModelCard, Problem, Result, TaskCard
from harness.reports.boards import Board, build_boards
from harness.reports.entries import current_entries
from harness.reports.escaping import spreadsheet_cell
from harness.reports.frames import board_frame, items_frame, scores_frame
from harness.reports.markdown import MARKER, leaderboard_page
from harness.store import Store


@dataclass(frozen=True)
class Reports:
    boards: list[Board]
    scores: pd.DataFrame
    items: pd.DataFrame

    def tables(self) -> dict[str, pd.DataFrame]:
        return {board.title: board_frame(board) for board in self.boards}


def claim_folder(out: Path, store: Store) -> None:
    """Refuse, before any work, a folder where a run would destroy files or fail to write."""
    readme = out / "README.md"
    try:
        ours = MARKER.encode() in readme.read_bytes() if readme.exists() else store.folder.is_dir()
        for path in (readme, out / "scores.csv", out / "items.csv"):
            if path.exists() and not ours:
                raise UsageError(
                    f"{path} was not written by harness, and a run would replace it. "
                    "Choose another --out."
                )
        store.folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Results can't be written to {out}: {error.strerror}.") from error
    # Reading refuses records of a newer format.
    for kind in (TaskCard, ModelCard, Result, Problem):
        store.all(kind)


def write_reports(out: Path, store: Store) -> Reports:
    # Under a lock, so that the last writer has also read last.
    with FileLock(store.folder / ".lock"):
        tasks = store.all(TaskCard)
        entries, outdated = current_entries(tasks, store.all(ModelCard), store.all(Result))
        reports = Reports(build_boards(tasks, entries), scores_frame(entries), items_frame(entries))
        problems = store.all(Problem) + outdated
        write_text(out / "README.md", leaderboard_page(reports.boards, problems))
        write_text(out / "scores.csv", csv_text(reports.scores))
        write_text(out / "items.csv", csv_text(reports.items))
    return reports


def csv_text(frame: pd.DataFrame) -> str:
    text = frame.select_dtypes(exclude="number")
    safe = frame.assign(**{name: text[name].map(spreadsheet_cell) for name in text.columns})
    return safe.to_csv(index=False, lineterminator="\n")
