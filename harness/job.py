"""One model's job: load it once, and let each task ask each of its variants."""

import gc
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, cast

from harness.capabilities import altered, layered, read_together
from harness.devices import resolve_device
from harness.encoders import Encoder, Target
from harness.encoding import SharedEncoder
from harness.errors import NotApplicableError
from harness.identity import ModelIdentity, TaskIdentity
from harness.loading import load_model, same_weights_folder
from harness.models import LoadContext, Model
from harness.problems import Setback
from harness.records import Result
from harness.registry import Plugin
from harness.scores import Outcome
from harness.variants import Variant

# Takes what is being done, and the share of it that is done.
Report = Callable[[str, float], None]


@dataclass(frozen=True)
class Trial:
    """A task on one data set under one variant, which gives one result."""

    variant: Variant
    task: TaskIdentity
    plugin: Plugin | None
    evaluate: Callable[[Any, int], Outcome]
    targets: Sequence[Target]
    varied_data: str

    def spread(self, state_count: int) -> list["Trial"]:
        return [replace(self, variant=variant) for variant in self.variant.spread(state_count)]


@dataclass(frozen=True)
class Job:
    """All that a worker needs. Without a `folder`, it fetches the weights itself."""

    model: Model
    identity: ModelIdentity
    trials: Sequence[Trial]
    folder: Path | None
    device: str
    keep_weights: bool

    def seed_of(self, variant: Variant) -> int:
        return self.identity.seed if variant.seed is None else variant.seed


def run_job(job: Job, report: Report) -> Iterator[Result | Setback]:
    """Each result, or why there is none, as soon as it is known."""
    try:
        yield from _load_and_run(job, report)
    except (Exception, SystemExit) as error:
        yield from setbacks(error, job.model.name, job.trials)
    _release_memory()


def setbacks(error: BaseException, model: str, trials: Iterable[Trial]) -> list[Setback]:
    """For an error that stops all of these trials."""
    labels = dict.fromkeys(trial.variant.label_of_all_seeds for trial in trials)
    return [Setback.of(error, model, variant=label) for label in labels]


def _load_and_run(job: Job, report: Report) -> Iterator[Result | Setback]:
    with ExitStack() as stack:
        folder = job.folder or stack.enter_context(
            same_weights_folder(job.model, job.identity.weights, job.keep_weights)
        )
        context = LoadContext(folder, resolve_device(job.device), job.identity.seed)
        loaded = _LoadedModel(job, load_model(job.model, context), context.device, report)
        for trials in _grouped(
            job.trials, lambda t: t.variant.random_weights and (t.variant.seed,)
        ):
            yield from loaded.run(trials)
            if trials[0].variant.random_weights:
                _release_memory()


@dataclass(frozen=True)
class _LoadedModel:
    job: Job
    model: object
    device: str
    report: Report

    def run(self, trials: Sequence[Trial]) -> Iterator[Result | Setback]:
        """The trials share their weights and dtype, and so one pass over their targets."""
        if self.job.model.protocol is not Encoder:
            yield from (self._evaluate(trial, self.model) for trial in trials)
            return
        variant = trials[0].variant
        encoder = altered(cast(Encoder, self.model), variant, self.job.seed_of(variant))
        if variant.layers:
            yield from self._run_layers(encoder, trials)
        else:
            shared = SharedEncoder(encoder)
            yield from self._run_pass(trials, shared, {"": shared})

    def _run_layers(self, encoder: Encoder, trials: Sequence[Trial]) -> Iterator[Result | Setback]:
        encoder = layered(encoder)
        count = encoder.state_count
        trials = [each for trial in trials for each in trial.spread(count)]
        error = NotApplicableError(f"the model's states are 0 to {count - 1}")
        beyond = [trial for trial in trials if max(trial.variant.states) >= count]
        yield from setbacks(error, self.job.model.name, beyond)
        if trials := [trial for trial in trials if max(trial.variant.states) < count]:
            readouts = {trial.variant.layers: trial.variant.states for trial in trials}
            shared, readers = read_together(encoder, list(readouts.values()))
            by_layers = dict(zip(readouts, readers, strict=True))
            yield from self._run_pass(trials, shared, by_layers, count)

    def _run_pass(
        self,
        trials: Sequence[Trial],
        shared: SharedEncoder,
        readers: Mapping[str, Encoder],
        state_count: int | None = None,
    ) -> Iterator[Result | Setback]:
        for on_data in _grouped(trials, lambda trial: trial.task.data):
            started = time.perf_counter()
            variant, label = on_data[0].variant, f"encoding {on_data[0].task.data}"
            if variant.random_weights:
                label += f" with seed {variant.seed}"
            lists = {id(trial.targets): trial.targets for trial in on_data}.values()
            # A target that can't be encoded fails again below, for only the trials that need it.
            with suppress(Exception):
                shared.prefetch((t for each in lists for t in each), partial(self.report, label))
            seconds = time.perf_counter() - started
            for trial in on_data:
                reader = readers[trial.variant.layers]
                yield self._evaluate(trial, reader, shared, seconds, state_count)

    def _evaluate(
        self,
        trial: Trial,
        subject: object,
        shared: SharedEncoder | None = None,
        shared_seconds: float = 0,
        state_count: int | None = None,
    ) -> Result | Setback:
        started, task, variant = time.perf_counter(), trial.task, trial.variant
        try:
            outcome = trial.evaluate(subject, self.job.seed_of(variant))
            return Result(
                model=replace(self.job.identity, variant=variant.label),
                task=task,
                counted_million_parameters=getattr(self.model, "million_parameters", None),
                device=self.device,
                dtype=(variant.dtype or shared.dtype) if shared else None,
                seconds=round(shared_seconds + time.perf_counter() - started, 3),
                finished=datetime.now(UTC),
                scores=list(outcome.scores),
                items=[dict(item) for item in outcome.items],
                notes=dict(outcome.notes),
                varied_data=trial.varied_data,
                state_count=state_count,
            )
        except Exception as error:
            return Setback.of(error, self.job.model.name, task.name, task.data, variant.label)


def _grouped(trials: Iterable[Trial], key: Callable[[Trial], Hashable]) -> list[list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return list(groups.values())


def _release_memory() -> None:
    gc.collect()
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.empty_cache()
