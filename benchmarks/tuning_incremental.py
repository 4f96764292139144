"""Chooses the incremental learners' default settings and thresholds, by the merit in tuning.py."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

from tuning import merit, report

from harness_plugins.learners.incremental.base import IncrementalLearner
from harness_plugins.learners.incremental.familiarity import FamiliarityUncertainty, Sampling
from harness_plugins.learners.incremental.fazly import Fazly
from harness_plugins.learners.incremental.match_and_prune import MatchAndPrune
from harness_plugins.learners.incremental.propose_but_verify import ProposeButVerify
from harness_plugins.learners.incremental.pursuit import Pursuit

SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9)
FAMILIARITY = {
    "attention": (0.01, 0.1, 1, 10),
    "uncertainty": (0, 1, 3, 10),
    "decay": (0, 0.003),
    "threshold": SHARES[:5],
}
GRIDS: Mapping[type[IncrementalLearner], Mapping[str, Sequence[float]]] = {
    Fazly: {
        "smoothing": (1e-5, 1e-3, 0.01, 0.1),
        "meanings": (30, 100, 1e3, 1e4),
        "threshold": SHARES,
    },
    FamiliarityUncertainty: FAMILIARITY,
    Sampling: FAMILIARITY,
    MatchAndPrune: {
        "rate": (1, 3, 10),
        "pruning": (0.1, 0.3, 0.6),
        "curiosity": (0, 1),
        "sharpness": (1, 2, 4, 8),
        "threshold": SHARES[:5],
    },
    Pursuit: {"rate": (0.005, 0.02, 0.1, 0.3), "smoothing": (0.01, 0.05, 0.2), "threshold": SHARES},
    ProposeButVerify: {"recall": (0.25, 0.5, 1), "boost": (0.5, 1), "threshold": (1, 2, 4, 6, 9)},
}


def rate(learner: type[IncrementalLearner], settings: Mapping[str, float]) -> float:
    return merit(learner(**settings))


def main() -> None:
    for learner, grid in GRIDS.items():
        settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        report(learner.__name__, settings, partial(rate, learner))


if __name__ == "__main__":
    main()
