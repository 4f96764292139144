"""Collects what went wrong in a run, says it at once, and decides the exit status."""

import traceback
from collections import defaultdict
from collections.abc import Iterable

from harness.display import Display
from harness.errors import HarnessError, UnavailableError, cause_of
from harness.records import Problem
from harness.selection import Selection


class ProblemLog:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._causes_said: set[tuple[str, str, str]] = set()
        self.problems: list[Problem] = []

    def add(self, error: BaseException, model: str = "", task: str = "", data: str = "") -> None:
        problem = Problem(
            status="unavailable" if isinstance(error, UnavailableError) else "failed",
            cause=cause_of(error),
            model=model,
            task=task,
            data=data,
        )
        self.problems.append(problem)
        if (model, data, problem.cause) in self._causes_said:
            return
        self._causes_said.add((model, data, problem.cause))
        message = describe([problem])[0]
        if not isinstance(error, HarnessError):
            frame = traceback.extract_tb(error.__traceback__)[-1]
            message += f" ({frame.filename}, line {frame.lineno})"
        self._display.warn(message)

    def spoils(self, selection: Selection, strict: bool) -> bool:
        """Whether anything failed, or anything unavailable was insisted on."""
        return any(
            problem.status == "failed"
            or strict
            or problem.model in selection.named_models
            or problem.data in selection.named_data
            for problem in self.problems
            if problem.status != "not applicable"
        )


def describe(problems: Iterable[Problem]) -> list[str]:
    """A sentence per cause, naming all that it hit."""
    tasks: dict[tuple[str, str, str, str], list[str]] = defaultdict(list)
    for problem in problems:
        tasks[problem.status, problem.cause, problem.data, problem.model].append(problem.task)
    models: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for (status, cause, data, model), names in tasks.items():
        scope = ", ".join(sorted(names)) + (f" on {data} data" if data else "")
        models[status, cause, scope].append(model)
    return [
        f"{status.capitalize()}: {' in '.join(filter(None, [', '.join(names), scope]))}: {cause}"
        for (status, cause, scope), names in models.items()
    ]
