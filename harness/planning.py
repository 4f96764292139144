"""Works out what a run could do, before any model is loaded."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from rich.filesize import decimal

from harness.checkpoint_series import checkpoints_of
from harness.encoders import Encoder
from harness.errors import NotApplicableError, UnavailableError, UsageError
from harness.folders import prepare_folder
from harness.identity import Identities, TaskIdentity
from harness.job import Trial
from harness.models import Checkpoint, Model
from harness.problems import ProblemLog, Setback
from harness.records import TaskCard
from harness.registry import Offer, Plugin
from harness.selection import Selection
from harness.tasks import Benchmark, Task
from harness.variants import Variant


@dataclass(frozen=True)
class PreparedTask:
    """A task on one data set, ready for any model."""

    task: Task
    plugin: Plugin | None
    benchmark: Benchmark
    card: TaskCard

    @property
    def identity(self) -> TaskIdentity:
        return self.card.identity


@dataclass(frozen=True)
class Candidate:
    """A model with one set of weights. `step` names it among the model's checkpoints."""

    offer: Offer[Model]
    step: str = ""
    checkpoint: Checkpoint | None = None

    @property
    def name(self) -> str:
        return self.offer.item.name

    @property
    def title(self) -> str:
        return f"{self.name} at {self.step}" if self.step else self.name

    def labels(self, variants: Sequence[Variant]) -> list[str]:
        return labels_of([replace(variant, checkpoint=self.step) for variant in variants])


def labels_of(variants: Sequence[Variant]) -> list[str]:
    return list(dict.fromkeys(variant.label_of_all_seeds for variant in variants))


def misfit(model: Model, task: Task, variant: Variant) -> str | None:
    """Why the model can't take the task, as far as their descriptions tell."""
    if not task.takes(model.protocol):
        return f"the task takes no {model.protocol.__name__}"
    if variant.alters_encoder and model.protocol is not Encoder:
        return "only an encoder takes layers, random weights or a dtype"
    return None


def tasks_with_data(selection: Selection) -> list[Task]:
    folders = any(selection.data.values())
    tasks = [offer.item for offer in selection.tasks]
    return [t for t in tasks if set(t.data) & set(selection.data) or (folders and t.own_data)]


def fitting(selection: Selection, variant: Variant) -> Selection:
    """Without the tasks that no model takes, and the models that take no task."""
    pairs = [
        (model.item.name, task.name)
        for task in tasks_with_data(selection)
        for model in selection.models
        if not misfit(model.item, task, variant)
    ]
    models, tasks = {model for model, _ in pairs}, {task for _, task in pairs}
    return replace(
        selection,
        models=[offer for offer in selection.models if offer.item.name in models],
        tasks=[offer for offer in selection.tasks if offer.item.name in tasks],
    )


def prepare_tasks(
    selection: Selection, identities: Identities, log: ProblemLog
) -> Iterator[PreparedTask]:
    tasks = [offer.item for offer in selection.tasks]
    for data, folder in selection.data.items():

        def note(error: Exception, task: str, data: str = data) -> None:
            log.add(Setback.of(error, task=task, data=data))

        own = prepare_folder(tasks, folder, note) if folder and tasks else {}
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
                note(error, task.name)
            else:
                yield PreparedTask(task, offer.plugin, benchmark, card)


def trials_of(
    task: PreparedTask, variants: Sequence[Variant], seed: int, log: ProblemLog
) -> list[Trial]:
    """A run's variants have the same settings, so they differ for a task only by their seed."""
    settings, identity = variants[0].settings, task.identity
    try:
        varied = {
            each: _with_settings(task.benchmark, settings, seed if each is None else each)
            for each in {variant.seed for variant in variants}
        }
    except UsageError:
        raise
    except Exception as error:
        labels = labels_of(variants)
        log.add(*(Setback.of(error, "", identity.name, identity.data, each) for each in labels))
        return []
    return [
        Trial(
            variant,
            identity,
            task.plugin,
            each.evaluate,
            each.targets,
            each.fingerprint if settings else "",
        )
        for variant in variants
        for each in [varied[variant.seed]]
    ]


def _with_settings(
    benchmark: Benchmark, settings: Sequence[tuple[str, str]], seed: int
) -> Benchmark:
    for name, value in settings:
        if name not in benchmark.settings:
            raise NotApplicableError(f"the task has no setting '{name}'")
        benchmark = benchmark.settings[name](value, seed)
    return benchmark


def list_candidates(
    offers: Sequence[Offer[Model]], variants: Sequence[Variant], log: ProblemLog
) -> Iterator[Candidate]:
    patterns = variants[0].checkpoint
    for offer in offers:
        try:
            steps = checkpoints_of(offer, patterns.split(",")) if patterns else {"": offer}
        except UnavailableError as error:
            name = offer.item.name
            log.add(*(Setback.of(error, name, variant=label) for label in labels_of(variants)))
        else:
            yield from (Candidate(each, step) for step, each in steps.items())


def locate_models(
    candidates: Sequence[Candidate], variants: Sequence[Variant], log: ProblemLog
) -> Iterator[Candidate]:
    # Side by side, so that 45 models don't each wait in turn for a hub that is down.
    with ThreadPoolExecutor(16) as pool:
        weights = [candidate.offer.item.weights for candidate in candidates]
        searches = [pool.submit(each.locate) if each else None for each in weights]
        for candidate, search in zip(candidates, searches, strict=True):
            try:
                checkpoint = search.result() if search else None
            except Exception as error:
                labels = candidate.labels(variants)
                log.add(*(Setback.of(error, candidate.name, variant=label) for label in labels))
            else:
                yield replace(candidate, checkpoint=checkpoint)


def download_notice(models: Sequence[Candidate]) -> str | None:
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
