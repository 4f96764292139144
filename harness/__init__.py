"""How child-like is a model's word knowledge? The names below are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from harness.encoders import BatchingEncoder, Encoder, Target, Vectors
from harness.errors import HarnessError, UnavailableError, UsageError
from harness.hooks import hookimpl
from harness.models import Checkpoint, LoadContext, Model, ModelDetails, ModelScheme, Weights
from harness.sources.hub import HubWeights
from harness.sources.local import LocalWeights, fingerprint_files
from harness.sources.remote import RemoteFolder
from harness.tables import Column, ScoreKey, Table
from harness.tasks import Benchmark, Outcome, Reference, Score, Task

if TYPE_CHECKING:
    from harness.api import Run, run

__all__ = [
    "BatchingEncoder",
    "Benchmark",
    "Checkpoint",
    "Column",
    "Encoder",
    "HarnessError",
    "HubWeights",
    "LoadContext",
    "LocalWeights",
    "Model",
    "ModelDetails",
    "ModelScheme",
    "Outcome",
    "Reference",
    "RemoteFolder",
    "Run",
    "Score",
    "ScoreKey",
    "Table",
    "Target",
    "Task",
    "UnavailableError",
    "UsageError",
    "Vectors",
    "Weights",
    "fingerprint_files",
    "hookimpl",
    "run",
]


def __getattr__(name: str) -> object:
    # The runner needs pandas, which listing models must not wait for.
    if name in ("run", "Run"):
        return getattr(import_module("harness.api"), name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")
