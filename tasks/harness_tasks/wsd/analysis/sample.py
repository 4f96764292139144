"""The models' figures, rounded as in the paper, and which models can enter a fit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from harness import ModelDetails, ScoreKey, Subject
from harness_tasks.wsd.design import CHILDREN, COHERENT, EXPERIMENTS
from harness_tasks.wsd.scoring import score_cells

# Neither gives a language model's vector for the word itself.
_BASELINE_FAMILIES = ("baseline", "sentence-transformers")


def observations(subjects: Sequence[Subject]) -> pd.DataFrame:
    """A row per model and condition. `in_fits` marks the models that the regressions take."""
    frame = pd.DataFrame([row for subject in subjects for row in _rows(subject)])
    return frame.astype({"million_parameters": float, "pretraining_gb": float})


def with_predictors(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that enter the fits, with the regressions' predictors."""
    rows = rows[rows["in_fits"]]
    return rows.assign(
        log_size=np.log(rows["million_parameters"]),
        log_pretraining=np.log(rows["pretraining_gb"]),
        prior_context=(rows["condition"] == "prior-context").astype(float),
    )


def exclusions(subjects: Sequence[Subject]) -> list[str]:
    names = defaultdict(list)
    for subject in subjects:
        for obstacle in _obstacles(subject.details):
            names[obstacle].append(subject.details.name)
    return [
        f"Not in the fits or in figures 1 to 4: {', '.join(models)}. {obstacle}"
        for obstacle, models in names.items()
    ]


def _obstacles(details: ModelDetails) -> list[str]:
    if details.family in _BASELINE_FAMILIES:
        return ["Baselines never enter them."]
    needs = {
        "The size is unknown: state it with Model(million_parameters=...), and run the model "
        "again.": details.million_parameters,
        "The pretraining size is unknown: repeat the model's `harness run` with, say, "
        "--pretraining '100M words', or state it with Model(pretraining_gb=...).": (
            details.pretraining_gb
        ),
    }
    return [advice for advice, size in needs.items() if size is None or size <= 0]


def _whole(percentage: float) -> float:
    """Halves go to the even number, as in the paper; float noise must not tip them."""
    return float(round(round(percentage, 9)))


def _rows(subject: Subject) -> Iterator[dict[str, object]]:
    details = subject.details
    for experiment in EXPERIMENTS:
        cells = {
            c: _whole(subject.scores[ScoreKey(experiment.task, "dominant_pct", c.condition, c.cue)])
            for c in experiment.cells
        }
        scores = score_cells(experiment, cells, None, CHILDREN)
        measures = {(score.metric, score.condition): score.value for score in scores}
        for condition in experiment.conditions:
            yield {
                "model": details.name,
                # Not the bare name, which may be that of a family.
                "family": details.family or f"{details.name} (alone)",
                "source": subject.source,
                "own": subject.own and details.family not in _BASELINE_FAMILIES,
                "in_fits": not _obstacles(details),
                "million_parameters": details.million_parameters,
                "pretraining_gb": details.pretraining_gb,
                "dominant_bias": _whole(subject.scores[ScoreKey(COHERENT.task, "dominant_bias")]),
                "condition": condition.name,
                "dominant_cue": cells[condition.cells[0]],
                "subordinate_cue": cells[condition.cells[1]],
                "child_distance": measures["child_distance", condition.name],
                "euclidean_distance": measures["euclidean_distance", condition.name],
            }
