"""How child-like is a model's word knowledge? The names below are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from harness.analysis.interface import Analysis, Chart, Findings, Sheet, Subject
from harness.encoders import (
    BatchingEncoder,
    CastableEncoder,
    Encoder,
    LayeredEncoder,
    RandomisableEncoder,
    Target,
    Vectors,
)
from harness.errors import HarnessError, NotApplicableError, UnavailableError, UsageError
from harness.fitting import FittableLearner, Parameter, People, Settings, Simulation
from harness.hooks import hookimpl
from harness.learners import (
    PRETRAINED_VECTORS,
    SOCIAL_CUES,
    Learned,
    Learner,
    Pair,
    ProbabilisticLearner,
    Profile,
    Situation,
)
from harness.models import Checkpoint, LoadContext, Model, ModelDetails, ModelScheme, Weights
from harness.reports.escaping import markdown_text
from harness.scores import Outcome, Ratio, Score, ScoringProtocol
from harness.sources.hub import HubWeights
from harness.sources.local import LocalWeights, fingerprint_files
from harness.sources.remote import RemoteFolder
from harness.tables import Column, ItemList, ItemPlot, Plot, ScoreKey, Table
from harness.tasks import Benchmark, OwnData, Reference, Task

if TYPE_CHECKING:
    from harness.analysis.api import Analyzed, analyze
    from harness.api import Run, run
    from harness.bootstrap import interval, score_draws, with_interval
    from harness.comparing import Comparison, compare, mistakes
    from harness.plotting import plot_mark, plot_text
    from harness.publishing import publish

__all__ = [
    "PRETRAINED_VECTORS",
    "SOCIAL_CUES",
    "Analysis",
    "Analyzed",
    "BatchingEncoder",
    "Benchmark",
    "CastableEncoder",
    "Chart",
    "Checkpoint",
    "Column",
    "Comparison",
    "Encoder",
    "Findings",
    "FittableLearner",
    "HarnessError",
    "HubWeights",
    "ItemList",
    "ItemPlot",
    "LayeredEncoder",
    "Learned",
    "Learner",
    "LoadContext",
    "LocalWeights",
    "Model",
    "ModelDetails",
    "ModelScheme",
    "NotApplicableError",
    "Outcome",
    "OwnData",
    "Pair",
    "Parameter",
    "People",
    "Plot",
    "ProbabilisticLearner",
    "Profile",
    "RandomisableEncoder",
    "Ratio",
    "Reference",
    "RemoteFolder",
    "Run",
    "Score",
    "ScoreKey",
    "ScoringProtocol",
    "Settings",
    "Sheet",
    "Simulation",
    "Situation",
    "Subject",
    "Table",
    "Target",
    "Task",
    "UnavailableError",
    "UsageError",
    "Vectors",
    "Weights",
    "analyze",
    "compare",
    "fingerprint_files",
    "hookimpl",
    "interval",
    "markdown_text",
    "mistakes",
    "plot_mark",
    "plot_text",
    "publish",
    "run",
    "score_draws",
    "with_interval",
]

# These need numpy or pandas, which listing models must not wait for.
_LATE = {
    "Analyzed": "analysis.api",
    "analyze": "analysis.api",
    "plot_mark": "plotting",
    "plot_text": "plotting",
    "Comparison": "comparing",
    "compare": "comparing",
    "mistakes": "comparing",
    "publish": "publishing",
    "Run": "api",
    "run": "api",
    "interval": "bootstrap",
    "score_draws": "bootstrap",
    "with_interval": "bootstrap",
}


def __getattr__(name: str) -> object:
    if name in _LATE:
        return getattr(import_module(f"harness.{_LATE[name]}"), name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")
