"""Hands each job to a worker, and stores what comes back. It is the same for any workers."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue

from harness.agenda import Agenda, Plan
from harness.display import Display
from harness.errors import cause_of
from harness.fetching import Fetch
from harness.identity import TaskIdentity
from harness.job import Job, run_job, setbacks
from harness.loading import disk_shortage
from harness.planning import download_notice
from harness.problems import ProblemLog, Setback
from harness.records import Result
from harness.scratch import remove_abandoned_scratch
from harness.sources.local import fingerprint_files
from harness.workers.parcel import Parcel, pack
from harness.workers.protocol import Ended, Event, Progress, Workers

# Rebuilding the reports between jobs may take about this share of a run.
_REPORTS_SHARE = 0.05


@dataclass(frozen=True)
class Settings:
    device: str
    keep_weights: bool


@dataclass
class _Running:
    """`answered` has the variant and task of each result: a job may be begun again elsewhere."""

    plan: Plan
    fetch: Fetch
    answered: set[tuple[str, TaskIdentity]] = field(default_factory=set)
    bars: dict[str, Callable[[float], None]] = field(default_factory=dict)
    open_bar: ExitStack = field(default_factory=ExitStack)

    def close(self) -> None:
        self.open_bar.close()
        self.fetch.close()


class Runner:
    def __init__(
        self,
        agenda: Agenda,
        workers: Workers,
        settings: Settings,
        log: ProblemLog,
        display: Display,
    ) -> None:
        self._agenda = agenda
        self._workers = workers
        self._settings = settings
        self._log = log
        self._display = display
        self._running: dict[int, _Running] = {}
        self._next: Fetch | None = None
        # Other threads only ever post here. None is a call to look at the next download.
        self._inbox: SimpleQueue[tuple[int, Event] | None] = SimpleQueue()
        self._reports_stale = False
        self._reports_due = 0.0

    def run(self, plans: Sequence[Plan], rebuild_reports: Callable[[], object]) -> None:
        if not plans:
            return
        remove_abandoned_scratch()
        if notice := download_notice([plan.candidate for plan in plans]):
            self._display.say(notice)
        waiting = deque(enumerate(plans, 1))
        try:
            with closing(self._workers):
                while waiting or self._running:
                    self._refresh(rebuild_reports)
                    if waiting and (fetch := self._ready(waiting[0][1])):
                        number, plan = waiting.popleft()
                        self._display.say(f"[{number}/{len(plans)}] {plan.candidate.title}")
                        self._running[number], self._next = _Running(plan, fetch), None
                        self._start(number, waiting[0][1] if waiting else None)
                        continue
                    with suppress(Empty):
                        if message := self._inbox.get(timeout=1):
                            self._handle(*message)
        finally:
            for unfinished in filter(None, [*self._running.values(), self._next]):
                unfinished.close()

    def _refresh(self, rebuild_reports: Callable[[], object]) -> None:
        if self._reports_stale and (started := time.monotonic()) >= self._reports_due:
            rebuild_reports()
            self._reports_stale = False
            self._reports_due = started + (time.monotonic() - started) / _REPORTS_SHARE

    def _ready(self, plan: Plan) -> Fetch | None:
        """The next job's files, once they are here and a worker is free."""
        self._fetch_ahead(plan)
        fetched = self._next and self._next.done()
        return self._next if fetched and len(self._running) < self._workers.capacity() else None

    def _fetch_ahead(self, plan: Plan) -> None:
        needed_here = self._workers.share_disk or not (
            plan.identity and plan.candidate.offer.plugin
        )
        checkpoint, keep = plan.candidate.checkpoint, self._settings.keep_weights
        # A running job may yet give back the room that this one needs.
        if self._next is None and not (self._running and disk_shortage(checkpoint, keep)):
            wake = partial(self._inbox.put, None)
            self._next = Fetch(checkpoint, keep, needed_here, bool(self._running), wake)

    def _start(self, number: int, following: Plan | None) -> None:
        running, settings = self._running[number], self._settings
        plan = running.plan
        try:
            folder = running.fetch.folder()
            weights = fingerprint_files(folder) if folder and not plan.identity else None
        except (Exception, SystemExit) as error:
            self._handle(number, Ended(error))
            return
        if plan.identity is None:
            plan = running.plan = self._agenda.identified(plan, weights)
        if plan.identity is None or not plan.trials:
            self._handle(number, Ended())
            return
        shared = self._workers.share_disk or plan.candidate.offer.plugin is None
        job = Job(
            plan.candidate.offer.item,
            plan.identity,
            plan.trials,
            folder if shared else None,
            settings.device,
            settings.keep_weights,
        )
        if parcel := self._packed(job, plan):
            self._workers.start(parcel, lambda event: self._inbox.put((number, event)))
        if following:
            self._fetch_ahead(following)
        if parcel is None:
            for outcome in run_job(job, lambda *state: self._handle(number, Progress(*state))):
                self._handle(number, outcome)
            self._handle(number, Ended())

    def _packed(self, job: Job, plan: Plan) -> Parcel | None:
        """None for a job that only this process can run."""
        if plan.candidate.offer.plugin is None:
            return None
        offers = filter(None, [plan.candidate.offer, plan.candidate.offer.needed])
        plugins = [*(offer.plugin for offer in offers), *(trial.plugin for trial in job.trials)]
        try:
            return pack(job, filter(None, plugins), self._agenda.identities)
        except Exception as error:
            self._display.warn(f"{job.model.name} runs without a worker: {cause_of(error)}")
            return None

    def _handle(self, number: int, event: Event) -> None:
        if (running := self._running.get(number)) is None:
            return
        match event:
            case Progress(label, share):
                if label not in running.bars:
                    running.open_bar.close()
                    alone = len(self._running) == 1
                    title = f"  {label}" if alone else f"  {running.plan.candidate.title}: {label}"
                    bar = running.open_bar.enter_context(self._display.progress(title))
                    running.bars = {label: bar}
                running.bars[label](share)
            case Result() if (event.model.variant, event.task) not in running.answered:
                running.answered.add((event.model.variant, event.task))
                self._agenda.keep(running.plan.candidate, event)
            case Setback():
                self._log.add(event)
            case Ended(error):
                self._running.pop(number).close()
                self._reports_stale = True
                if error:
                    done, plan = running.answered, running.plan
                    left = [t for t in plan.trials if (t.variant.label, t.task) not in done]
                    self._log.add(*setbacks(error, plan.candidate.name, left))
