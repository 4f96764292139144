"""Works out what a run has to do, before any model is loaded."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from rich.filesize import decimal

from harness.errors import UsageError
from harness.folders import prepare_folder
from harness.identity import Identities, TaskIdentity
from harness.models import Checkpoint, Model
from harness.problems import ProblemLog
from harness.records import TaskCard
from harness.registry import Offer
from harness.selection import Selection
from harness.tasks import Benchmark, Task


@dataclass(frozen=True)
class PreparedTask:
    """A task on one data set, ready for any model."""

    task: Task
    benchmark: Benchmark
    card: TaskCard

    @property
    def identity(self) -> TaskIdentity:
        return self.card.identity


@dataclass(frozen=True)
class LocatedModel:
    offer: Offer[Model]
    checkpoint: Checkpoint | None


def prepare_tasks(
    selection: Selection, identities: Identities, log: ProblemLog
) -> Iterator[PreparedTask]:
    for data, folder in selection.data.items():
        tasks = [offer.item for offer in selection.tasks]
        own = prepare_folder(tasks, folder, partial(log.add, data=data)) if folder else {}
        for offer in selection.tasks:
            task = offer.item
            if task.name not in own and data not in task.data:
                continue
            try:
                benchmark = own.get(task.name) or task.prepare(data)
                card = TaskCard(
                    identity=identities.of_task(offer, data, benchmark),
                    description=task.description,
                    table=benchmark.table,
                    references=list(benchmark.references),
                )
            except UsageError:
                raise
            except Exception as error:
                log.add(error, task=task.name, data=data)
            else:
                yield PreparedTask(task, benchmark, card)


def locate_models(offers: Sequence[Offer[Model]], log: ProblemLog) -> Iterator[LocatedModel]:
    # Side by side, so that 45 models don't each wait in turn for a hub that is down.
    with ThreadPoolExecutor(16) as pool:
        searches = [
            pool.submit(offer.item.weights.locate) if offer.item.weights else None
            for offer in offers
        ]
        for offer, search in zip(offers, searches, strict=True):
            try:
                checkpoint = search.result() if search else None
            except Exception as error:
                log.add(error, model=offer.item.name)
            else:
                yield LocatedModel(offer, checkpoint)


def download_notice(models: Sequence[LocatedModel]) -> str | None:
    sizes = [m.checkpoint.missing_bytes for m in models if m.checkpoint]
    sizes = [size for size in sizes if size]
    if not sizes:
        return None
    if len(sizes) == 1:
        return f"To download: {decimal(sizes[0])} for 1 model."
    return (
        f"To download: {decimal(sum(sizes))} for {len(sizes)} models "
        f"(the largest is {decimal(max(sizes))})."
    )
