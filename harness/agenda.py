"""Sets what a run could do against what is stored, and keeps the store's cards current."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.errors import NotApplicableError
from harness.identity import Identities, ModelIdentity
from harness.job import Trial, setbacks
from harness.planning import (
    Candidate,
    fitting,
    labels_of,
    list_candidates,
    locate_models,
    misfit,
    prepare_tasks,
    tasks_with_data,
    trials_of,
)
from harness.problems import ProblemLog, Setback
from harness.records import ModelCard, Problem, Result
from harness.selection import Selection
from harness.store import Store
from harness.variants import SWEEP, Variant, series_of


@dataclass(frozen=True)
class Plan:
    """`identity` is None until weights with no known checksum are downloaded."""

    candidate: Candidate
    identity: ModelIdentity | None
    trials: list[Trial]


class Agenda:
    def __init__(self, store: Store, seed: int, log: ProblemLog) -> None:
        self._store = store
        self._seed = seed
        self._log = log
        self.identities = Identities(seed)
        self._cards = store.all(ModelCard)
        self._announced: set[tuple[str, str]] = set()
        self.reused = 0
        self.computed = 0

    def plans(self, selection: Selection, variants: Sequence[Variant]) -> Iterator[Plan]:
        fit = fitting(selection, variants[0])
        self._forget_problems(selection, fit, variants)
        self._note_misfits(selection, variants)
        tasks = list(prepare_tasks(fit, self.identities, self._log))
        offered = [(task, trials_of(task, variants, self._seed, self._log)) for task in tasks]
        for task in tasks:
            self._store.put(task.card)

        def trials_for(candidate: Candidate) -> list[Trial]:
            return [
                replace(trial, variant=replace(trial.variant, checkpoint=candidate.step))
                for task, trials in offered
                if not misfit(candidate.offer.item, task.task, variants[0])
                for trial in trials
            ]

        offers = [offer for offer in fit.models if trials_for(Candidate(offer))]
        candidates = list(list_candidates(offers, variants, self._log))
        for step in filter(None, {candidate.step for candidate in candidates}):
            self._forget_problems(selection, fit, [replace(v, checkpoint=step) for v in variants])
        for candidate in locate_models(candidates, variants, self._log):
            plan, checkpoint = Plan(candidate, None, trials_for(candidate)), candidate.checkpoint
            if checkpoint is None or checkpoint.fingerprint:
                plan = self.identified(plan, checkpoint.fingerprint if checkpoint else None)
            if plan.trials:
                yield plan

    def identified(self, plan: Plan, weights: str | None) -> Plan:
        """With its identity, and only the trials that have no stored result."""
        candidate = plan.candidate
        try:
            identity = self.identities.of_model(candidate.offer, weights)
            trials = self._spread(identity, plan.trials)
            for trial in trials:
                if trial.variant.layers != SWEEP:
                    self._announce(candidate, replace(identity, variant=trial.variant.label))
        except ValueError as error:
            self._log.add(*setbacks(error, candidate.name, plan.trials))
            return replace(plan, trials=[])
        self._outdate_series(identity, {series_of(trial.variant.label) for trial in trials})
        pending = [trial for trial in trials if not self._stored(identity, trial)]
        self.reused += len(trials) - len(pending)
        return Plan(candidate, identity, pending)

    def keep(self, candidate: Candidate, result: Result) -> None:
        self._announce(candidate, result.model)
        self._store.put(result)
        self.computed += 1

    def _stored(self, identity: ModelIdentity, trial: Trial) -> Result | None:
        key = Result.key_of(replace(identity, variant=trial.variant.label), trial.task)
        result = self._store.get(Result, key)
        return result if result and result.varied_data == trial.varied_data else None

    def _spread(self, identity: ModelIdentity, trials: list[Trial]) -> list[Trial]:
        """A sweep as its single states, if an earlier result tells how many there are."""
        firsts = (trial.spread(1)[0] for trial in trials if trial.variant.layers == SWEEP)
        for first in firsts:
            if (result := self._stored(identity, first)) and result.state_count:
                return [each for trial in trials for each in trial.spread(result.state_count)]
        return trials

    def _announce(self, candidate: Candidate, identity: ModelIdentity) -> None:
        if (identity.name, identity.variant) not in self._announced:
            self._store.put(ModelCard(identity=identity, details=candidate.offer.item.details))
            self._announced.add((identity.name, identity.variant))

    def _outdate_series(self, identity: ModelIdentity, series: set[str]) -> None:
        """Other seeds and layers of an earlier state of the model must not join this one's."""
        for card in self._cards:
            old = card.identity
            if (
                old.name == identity.name
                and (old.name, old.variant) not in self._announced
                and series_of(old.variant) in series
                and (old.weights, old.fingerprint) != (identity.weights, identity.fingerprint)
            ):
                current = replace(identity, variant=old.variant)
                self._store.put(ModelCard(identity=current, details=card.details))

    def _note_misfits(self, selection: Selection, variants: Sequence[Variant]) -> None:
        for model in (offer.item for offer in selection.models):
            for task in tasks_with_data(selection):
                if cause := misfit(model, task, variants[0]):
                    error = NotApplicableError(cause)
                    for label in labels_of(variants):
                        self._log.add(Setback.of(error, model.name, task.name, variant=label))

    def _forget_problems(
        self, selection: Selection, fit: Selection, variants: Sequence[Variant]
    ) -> None:
        """Those that this run tries again."""
        models = {offer.item.name for offer in selection.models}
        tasks = {"", *(offer.item.name for offer in selection.tasks)}
        prepared = {offer.item.name for offer in fit.tasks}
        new = {problem.key() for problem in self._log.problems}
        for problem in self._store.all(Problem):
            same_variant = any(variant.includes(problem.variant) for variant in variants)
            if problem.model:
                again = problem.model in models and problem.task in tasks and same_variant
            else:
                again = problem.task in prepared and (same_variant or not problem.variant)
            if again and problem.data in ("", *selection.data) and problem.key() not in new:
                self._store.remove(problem)
