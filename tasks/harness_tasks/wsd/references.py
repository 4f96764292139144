"""The children's row, and the 45 rows of Cabiddu, Nikolaus & Fourtassi (2023)."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from harness import ModelDetails, Reference
from harness_tasks.wsd.dataset import Story
from harness_tasks.wsd.design import CHILDREN, Experiment
from harness_tasks.wsd.scoring import score_cells

# A row per model, and a column per cell with its number of dominant choices.
_PUBLISHED = Path(__file__).with_name("published_choices.csv")


def references(experiment: Experiment, stories: Sequence[Story]) -> list[Reference]:
    children = score_cells(experiment, CHILDREN, None, CHILDREN)
    found = [Reference(ModelDetails("Children"), "human", children)]
    sizes = Counter(story.cell for story in stories if story.cell in experiment.cells)
    for row in csv.DictReader(_PUBLISHED.read_text(encoding="utf-8").splitlines()):
        details = ModelDetails(
            row["model"],
            row["family"],
            float(row["million_parameters"]),
            float(row["pretraining_gb"]),
        )
        percentages = {
            cell: 100 * int(row[f"{cell.condition}:{cell.cue}"]) / size
            for cell, size in sizes.items()
        }
        scores = score_cells(experiment, percentages, sizes, CHILDREN)
        found.append(Reference(details, "published", scores))
    return found
