"""`harness.run()`, on which the command line is a thin layer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from harness.devices import resolve_device
from harness.display import Display
from harness.problems import describe
from harness.records import Problem
from harness.registry import load_registry
from harness.reports.output import claim_folder, write_reports
from harness.reports.terminal import print_boards
from harness.runner import Runner, Settings
from harness.selection import ModelChoice, ModelOptions, Names, select
from harness.store import Store


@dataclass(frozen=True)
class Run:
    """The tables cover all that the output folder holds, earlier runs included.

    `scores` and `items` are those of the CSV files, and `tables` has each leaderboard table by
    its title. `ok` is false where the command would exit with status 1.
    """

    scores: pd.DataFrame = field(repr=False)
    items: pd.DataFrame = field(repr=False)
    tables: dict[str, pd.DataFrame] = field(repr=False)
    problems: list[Problem]
    computed: int
    reused: int
    ok: bool


def run(
    models: ModelChoice | Sequence[ModelChoice] = "quick",
    tasks: Names = "all",
    data: Names | None = None,
    out: str | Path = "results",
    *,
    device: str = "auto",
    seed: int = 0,
    strict: bool = False,
    name: str | None = None,
    pretraining: str | float | None = None,
    trust_remote_code: bool = False,
    delete_weights: bool = False,
    quiet: bool = False,
) -> Run:
    """Run the models on the tasks, and rebuild the leaderboard in `out`.

    The arguments are those of `harness run`. A model may also be a `Model`, or any object with
    `encode(targets)`. A wrong call raises `UsageError`; other problems are listed in the result.
    """
    display = Display(quiet)
    registry = load_registry(display.warn)
    options = ModelOptions(name, pretraining, trust_remote_code)
    selection = select(registry, models, tasks, data, options)
    if device != "auto":
        resolve_device(device)
    out = Path(out).expanduser()
    store = Store(out, display.warn)
    claim_folder(out, store)

    runner = Runner(store, Settings(device, seed, delete_weights), display)
    try:
        runner.run(selection, after_job=lambda: write_reports(out, store))
    finally:
        reports = write_reports(out, store)

    finished = runner.computed + runner.reused
    if not quiet:
        print_boards([board for board in reports.boards if board.data in selection.data])
    for line in describe(runner.log.problems):
        display.say(line)
    display.say(
        f"Results: {runner.computed} computed, {runner.reused} reused. "
        f"The leaderboard is {out / 'README.md'}"
    )
    return Run(
        scores=reports.scores,
        items=reports.items,
        tables=reports.tables(),
        problems=runner.log.problems,
        computed=runner.computed,
        reused=runner.reused,
        ok=finished > 0 and not runner.log.spoils(selection, strict),
    )
