"""Word sense disambiguation: three experiments with 4-year-olds, and two baselines."""

from functools import partial

from harness import Benchmark, Encoder, Model, Task, UnavailableError, hookimpl
from harness_tasks.wsd.baselines import BagOfWords, FrequentSense
from harness_tasks.wsd.dataset import SenseData, SenseScorer
from harness_tasks.wsd.design import EXPERIMENTS, Experiment

# Raise it with any change that can move a score: older results then leave the tables.
VERSION = "1"


class _DataSets:
    """Reads, or fails to download, each data set once for the three tasks of a run."""

    def __init__(self) -> None:
        self._known: dict[str, SenseData | UnavailableError] = {}

    def prepare(self, experiment: Experiment, name: str) -> Benchmark:
        from harness_tasks.wsd.benchmark import build_benchmark
        from harness_tasks.wsd.builtin_data import load_builtin
        from harness_tasks.wsd.references import references
        from harness_tasks.wsd.study_data import load_study
        from harness_tasks.wsd.tables import builtin_table, study_table

        if name not in self._known:
            try:
                self._known[name] = {"builtin": load_builtin, "study": load_study}[name]()
            except UnavailableError as error:
                self._known[name] = error
        data = self._known[name]
        if isinstance(data, UnavailableError):
            raise data
        if name == "builtin":
            return build_benchmark(experiment, data, builtin_table())
        return build_benchmark(experiment, data, study_table(), references(experiment))


@hookimpl
def harness_tasks() -> list[Task]:
    data_sets = _DataSets()
    return [
        Task(
            experiment.task,
            experiment.description,
            partial(data_sets.prepare, experiment),
            data=("builtin", "study"),
            accepts=(Encoder, SenseScorer),
            version=VERSION,
        )
        for experiment in EXPERIMENTS
    ]


@hookimpl
def harness_models() -> list[Model]:
    baseline = partial(Model, family="baseline", fingerprint="no weights", protocol=SenseScorer)
    return [
        baseline("frequent-sense", lambda context: FrequentSense()),
        baseline("bag-of-words", lambda context: BagOfWords()),
    ]
