"""The two hooks. A plugin is a module in the entry-point group `harness`."""

from collections.abc import Iterable

import pluggy

from harness.analysis.interface import Analysis
from harness.models import Model, ModelScheme
from harness.tasks import Task

PROJECT = "harness"
DISTRIBUTION = "childlex-harness"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def harness_models() -> Iterable[Model | ModelScheme]:
    """The plugin's models. Import heavy libraries in their factories, not here."""
    raise NotImplementedError


@hookspec
def harness_tasks() -> Iterable[Task | Analysis]:
    """The plugin's tasks and analyses. Read data in their factories, not here."""
    raise NotImplementedError
