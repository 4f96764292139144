"""Runs the jobs that have no stored result, one model at a time."""

import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from harness.devices import resolve_device
from harness.display import Display
from harness.identity import Identities, ModelIdentity
from harness.job import run_job
from harness.loading import weights_folder
from harness.models import LoadContext
from harness.planning import (
    LocatedModel,
    PreparedTask,
    download_notice,
    locate_models,
    prepare_tasks,
)
from harness.problems import ProblemLog
from harness.records import ModelCard, Problem, Result
from harness.selection import Selection
from harness.sources.local import fingerprint_files
from harness.store import Store


@dataclass(frozen=True)
class Settings:
    device: str
    seed: int
    delete_weights: bool


@dataclass(frozen=True)
class Job:
    """`identity` is None until weights with no known checksum are downloaded."""

    located: LocatedModel
    identity: ModelIdentity | None
    tasks: list[PreparedTask]


class Runner:
    def __init__(self, store: Store, settings: Settings, display: Display) -> None:
        self._store = store
        self._settings = settings
        self._display = display
        self._identities = Identities(settings.seed)
        self.log = ProblemLog(display)
        self.computed = 0
        self.reused = 0

    def run(self, selection: Selection, after_job: Callable[[], object]) -> None:
        self._forget_problems(selection)
        try:
            jobs = list(self._plan(selection))
            if notice := download_notice([job.located for job in jobs]):
                self._display.say(notice)
            for number, job in enumerate(jobs, 1):
                name = job.located.offer.item.name
                self._display.say(f"[{number}/{len(jobs)}] {name}")
                try:
                    self._work(job)
                except (Exception, SystemExit) as error:
                    self.log.add(error, model=name)
                _release_memory()
                after_job()
        finally:
            for problem in self.log.problems:
                self._store.put(problem)

    def _forget_problems(self, selection: Selection) -> None:
        models = {"", *(offer.item.name for offer in selection.models)}
        tasks = {"", *(offer.item.name for offer in selection.tasks)}
        for problem in self._store.all(Problem):
            tried_again = problem.model in models and problem.task in tasks
            if tried_again and problem.data in ("", *selection.data):
                self._store.remove(problem)

    def _plan(self, selection: Selection) -> Iterator[Job]:
        tasks = list(prepare_tasks(selection, self._identities, self.log))
        for task in tasks:
            self._store.put(task.card)
        for located in locate_models(selection.models if tasks else [], self.log):
            pending, identity = self._applicable(located, tasks), None
            weights = located.checkpoint.fingerprint if located.checkpoint else None
            if pending and (weights or not located.checkpoint):
                try:
                    identity = self._identify(located, weights)
                except ValueError as error:
                    self.log.add(error, model=located.offer.item.name)
                    continue
                pending = self._unfinished(identity, pending)
            if pending:
                yield Job(located, identity, pending)

    def _applicable(self, located: LocatedModel, tasks: list[PreparedTask]) -> list[PreparedTask]:
        model = located.offer.item
        fitting = [task for task in tasks if model.protocol in task.task.accepts]
        others = {task.task.name for task in tasks} - {task.task.name for task in fitting}
        cause = f"the task takes no {model.protocol.__name__}"
        self.log.problems += [
            Problem(status="not applicable", cause=cause, model=model.name, task=name)
            for name in sorted(others)
        ]
        return fitting

    def _identify(self, located: LocatedModel, weights: str | None) -> ModelIdentity:
        identity = self._identities.of_model(located.offer, weights)
        self._store.put(ModelCard(identity=identity, details=located.offer.item.details))
        return identity

    def _unfinished(
        self, identity: ModelIdentity, tasks: Sequence[PreparedTask]
    ) -> list[PreparedTask]:
        pending = [
            task
            for task in tasks
            if not self._store.get(Result, Result.key_of(identity, task.identity))
        ]
        self.reused += len(tasks) - len(pending)
        return pending

    def _work(self, job: Job) -> None:
        model, identity, tasks = job.located.offer.item, job.identity, job.tasks
        with weights_folder(job.located.checkpoint, not self._settings.delete_weights) as folder:
            if identity is None:
                identity = self._identify(job.located, fingerprint_files(folder))
                tasks = self._unfinished(identity, tasks)
            if not tasks:
                return
            device = resolve_device(self._settings.device)
            context = LoadContext(folder, device, self._settings.seed)
            for task, outcome in run_job(model, identity, context, tasks, self._display):
                if isinstance(outcome, Result):
                    self._store.put(outcome)
                    self.computed += 1
                else:
                    self.log.add(outcome, model.name, task.identity.name, task.identity.data)


def _release_memory() -> None:
    gc.collect()
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.empty_cache()
