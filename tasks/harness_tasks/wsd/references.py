"""The children's row, and the 45 rows of Cabiddu, Nikolaus & Fourtassi (2023)."""

import csv
from collections import defaultdict
from pathlib import Path

from harness import ModelDetails, Reference
from harness_tasks.wsd.design import CHILDREN, COHERENT, PLAUSIBILITY, VERBS, Experiment
from harness_tasks.wsd.scoring import Answers, score_answers, score_cells

# A row per model and a column per cell, with a `d` or an `s` for each of the words below.
_PUBLISHED = Path(__file__).with_name("published_choices.csv")
STORY_WORDS = {
    COHERENT: "band bat bow button card chicken fish glasses lamb letter line nail turkey",
    PLAUSIBILITY: "band band bat bat bow bow letter letter",
    VERBS: "band bat bow button chicken glasses letter line nail",
}


def references(experiment: Experiment) -> list[Reference]:
    children = score_cells(experiment, CHILDREN, None, CHILDREN)
    found = [Reference(ModelDetails("Children"), "human", children)]
    for row in csv.DictReader(_PUBLISHED.read_text(encoding="utf-8").splitlines()):
        details = ModelDetails(
            row["model"],
            row["family"],
            float(row["million_parameters"]),
            float(row["pretraining_gb"]),
        )
        answers = {
            cell: _answers(experiment, row[f"{cell.condition}:{cell.cue}"])
            for cell in experiment.cells
        }
        found.append(Reference(details, "published", score_answers(experiment, answers, CHILDREN)))
    return found


def _answers(experiment: Experiment, letters: str) -> Answers:
    choices = defaultdict(list)
    for word, letter in zip(STORY_WORDS[experiment].split(), letters, strict=True):
        choices[word].append(float(letter == "d"))
    return Answers(choices)
