"""`harness.run()`, on which the command line is a thin layer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from harness.agenda import Agenda
from harness.devices import resolve_device
from harness.display import Display
from harness.problems import ProblemLog
from harness.records import Problem
from harness.registry import load_registry
from harness.reports.output import claim_folder, write_reports
from harness.reports.terminal import print_boards
from harness.runner import Runner, Settings
from harness.selection import ModelChoice, ModelOptions, Names, select, split_names
from harness.store import Store
from harness.variants import DTYPES, Layers, VariantOptions
from harness.workers.choice import choose_workers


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
    layers: Layers | None = None,
    random_weights: bool = False,
    dtype: str = DTYPES[0],
    checkpoints: Names = (),
    prototypes: str | None = None,
    sentences_per_sense: int | None = None,
    seeds: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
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
    variants = VariantOptions(
        split_names(checkpoints),
        random_weights,
        dtype,
        layers,
        prototypes,
        sentences_per_sense,
        seeds,
    ).variants(seed)
    pool = choose_workers(workers, scheduler, device, display)
    if device != "auto" and pool.share_disk:
        resolve_device(device)
    out = Path(out).expanduser()
    store = Store(out, display.warn)
    claim_folder(out, store)

    log = ProblemLog(display, store.put)
    agenda = Agenda(store, seed, log)
    runner = Runner(agenda, pool, Settings(device, not delete_weights), log, display)
    try:
        plans = list(agenda.plans(selection, variants))
        runner.run(plans, lambda: write_reports(out, store, drawing=False))
    finally:
        reports = write_reports(out, store)

    finished = agenda.computed + agenda.reused
    if not quiet:
        print_boards([board for board in reports.boards if board.data in selection.data])
    for line in log.summary(finished > 0):
        display.say(line)
    display.say(
        f"Results: {agenda.computed} computed, {agenda.reused} reused. "
        f"The leaderboard is {out / 'README.md'}"
    )
    return Run(
        scores=reports.scores,
        items=reports.items,
        tables=reports.tables(),
        problems=log.problems,
        computed=agenda.computed,
        reused=agenda.reused,
        ok=finished > 0 and not log.spoils(selection, strict),
    )
