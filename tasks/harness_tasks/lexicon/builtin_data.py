"""The model-written, model-labelled play sessions that ship with the package."""

import csv
from pathlib import Path

from harness_tasks.lexicon.corpus import CUES, Corpus, Utterance

FOLDER = Path(__file__).with_name("builtin")


def load_builtin() -> Corpus:
    utterances = [
        Utterance(
            tuple(row["utterance"].split()),
            tuple(row["objects"].split()),
            tuple(row["intended"].split()),
            row["recording"],
            tuple((cue, label) for cue in CUES for label in row.get(cue, "").split()),
        )
        for row in _rows("situations.csv")
    ]
    gold = frozenset((row["word"], row["object"]) for row in _rows("gold_lexicon.csv"))
    return Corpus("builtin", utterances, gold)


def _rows(name: str) -> "csv.DictReader[str]":
    return csv.DictReader((FOLDER / name).read_text(encoding="utf-8").splitlines())
