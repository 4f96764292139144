"""Collects what went wrong in a run, says it at once, and decides the exit status."""

import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from harness.display import Display
from harness.errors import HarnessError, NotApplicableError, UnavailableError, cause_of
from harness.records import Problem
from harness.selection import Selection

_MOST_VARIANTS_NAMED = 3


@dataclass(frozen=True)
class Setback:
    """A problem and, if no message was written for it, the line of code that raised it."""

    problem: Problem
    place: str = ""

    @classmethod
    def of(
        cls,
        error: BaseException,
        model: str = "",
        task: str = "",
        data: str = "",
        variant: str = "",
    ) -> Self:
        status: Literal["unavailable", "failed", "not applicable"] = "failed"
        if isinstance(error, UnavailableError):
            status = "unavailable"
        elif isinstance(error, NotApplicableError):
            status = "not applicable"
        problem = Problem(
            status=status, cause=cause_of(error), model=model, task=task, data=data, variant=variant
        )
        frames = (
            [] if isinstance(error, HarnessError) else traceback.extract_tb(error.__traceback__)
        )
        return cls(problem, f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else "")


class ProblemLog:
    """`keep` is given each problem as it happens."""

    def __init__(
        self, display: Display, keep: Callable[[Problem], None] = lambda problem: None
    ) -> None:
        self._display = display
        self._keep = keep
        self._causes_said: set[tuple[str, str, str]] = set()
        self._problems: dict[tuple[object, ...], Problem] = {}

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems.values())

    def add(self, *setbacks: Setback) -> None:
        for setback in setbacks:
            problem = setback.problem
            if self._problems.setdefault(problem.key(), problem) is not problem:
                continue
            cause = (problem.model, problem.data, problem.cause)
            if problem.status != "not applicable" and cause not in self._causes_said:
                self._causes_said.add(cause)
                self._display.warn(describe([problem])[0] + setback.place)
            self._keep(problem)

    def spoils(self, selection: Selection, strict: bool) -> bool:
        """Whether anything failed, or anything unavailable was insisted on."""
        return any(
            problem.status == "failed"
            or strict
            or problem.model in selection.named_models
            or problem.data in selection.named_data
            # What a task's setting needs, which is always asked for by name.
            or (problem.variant and not problem.model)
            for problem in self.problems
            if problem.status != "not applicable"
        )

    def summary(self, any_result: bool) -> list[str]:
        """Among results, a model that can't take a task is routine, and is only counted."""
        routine = {
            problem.key()
            for problem in self.problems
            if any_result and problem.status == "not applicable" and problem.model and problem.task
        }
        lines = describe(problem for problem in self.problems if problem.key() not in routine)
        if pairs := len({key[:3] for key in routine}):
            counted = f"{pairs} pairs" if pairs > 1 else "1 pair"
            lines.append(f"Not applicable: {counted} of model and task, listed in the leaderboard.")
        return lines


def describe(problems: Iterable[Problem]) -> list[str]:
    """A sentence per cause, naming all that it hit."""
    variants: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for p in problems:
        variants[p.status, p.cause, p.data, p.model, p.task].append(p.variant)
    tasks: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for (status, cause, data, model, task), labels in variants.items():
        # What can't be run by default goes without saying for each variant.
        implied = status == "not applicable" and "" in labels
        tasks[status, cause, data, model, "" if implied else _named(labels)].append(task)
    models: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for (status, cause, data, model, named), names in tasks.items():
        scope = ", ".join(sorted(names)) + (f" on {data} data" if data else "")
        models[status, cause, scope, named].append(model)
    return [
        f"{status.capitalize()}: {' in '.join(filter(None, [', '.join(names), scope]))}{named}: "
        f"{cause}"
        for (status, cause, scope, named), names in models.items()
    ]


def _named(labels: Sequence[str]) -> str:
    if not any(labels):
        return ""
    names = [label or "default" for label in sorted(labels)[:_MOST_VARIANTS_NAMED]]
    more = f" and {len(labels) - len(names)} more" if len(labels) > len(names) else ""
    return f" ({', '.join(names)}{more})"
