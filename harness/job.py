"""One model's job: load it once, and let each task ask it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import groupby
from typing import cast

from harness.display import Display
from harness.encoders import Encoder
from harness.encoding import SharedEncoder
from harness.identity import ModelIdentity
from harness.loading import load_model
from harness.models import LoadContext, Model
from harness.planning import PreparedTask
from harness.records import Result


def run_job(
    model: Model,
    identity: ModelIdentity,
    context: LoadContext,
    tasks: Sequence[PreparedTask],
    display: Display,
) -> Iterator[tuple[PreparedTask, Result | Exception]]:
    """Each task's result, or its error, as soon as it is known."""
    subject = loaded = load_model(model, context)
    encoder = None
    if model.protocol is Encoder:
        subject = encoder = SharedEncoder(cast(Encoder, loaded))
    for data, group in groupby(tasks, key=lambda task: task.identity.data):
        data_tasks = list(group)
        started = time.perf_counter()
        targets = [target for task in data_tasks for target in task.benchmark.targets]
        if encoder and targets:
            # A target that can't be encoded fails again below, for only the tasks that need it.
            with suppress(Exception), display.progress(f"  encoding {data}") as report:
                encoder.prefetch(targets, report)
        shared_seconds = time.perf_counter() - started
        for task in data_tasks:
            started = time.perf_counter()
            try:
                outcome = task.benchmark.evaluate(subject, context.seed)
                result = Result(
                    model=identity,
                    task=task.identity,
                    counted_million_parameters=getattr(loaded, "million_parameters", None),
                    device=context.device,
                    dtype=encoder.dtype if encoder else None,
                    seconds=round(shared_seconds + time.perf_counter() - started, 3),
                    finished=datetime.now(UTC),
                    scores=list(outcome.scores),
                    items=[dict(item) for item in outcome.items],
                    notes=dict(outcome.notes),
                )
            except Exception as error:
                yield task, error
            else:
                yield task, result
