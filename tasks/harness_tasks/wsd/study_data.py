"""The data of Cabiddu, Nikolaus & Fourtassi (2023), downloaded from their repository."""

import csv
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness import RemoteFolder, Target
from harness_tasks.own_files.files import read_text
from harness_tasks.wsd.coarse_layout import read_words
from harness_tasks.wsd.dataset import SenseData, Story
from harness_tasks.wsd.design import CHILDREN, DOMINANT, SUBORDINATE, Cell

REPOSITORY = "francescocabiddu/transformers-child-wsd/560a468053b0caab5aef1739052d89e4b9e39500"
CHECKSUMS = Path(__file__).with_name("study_checksums.json")

_CORPUS = "data/ChiSense-12_for_nlm_extended"
_STIMULI = "r_project/test_utterances.csv"

_FIXED_CELLS = {
    "unassociated": Cell("global-plausibility", DOMINANT),
    "associated": Cell("global-plausibility", SUBORDINATE),
    "semantic": Cell("verb-event", DOMINANT),
    "lexical": Cell("verb-lexical", DOMINANT),
    "control": Cell("control", SUBORDINATE),
}


def load_study() -> SenseData:
    digests = json.loads(CHECKSUMS.read_bytes())
    folder = RemoteFolder(REPOSITORY, digests).fetch()
    words = sorted({Path(name).parent.name for name in digests if name.startswith(_CORPUS)})
    tagged = read_words([folder / _CORPUS / word for word in words])
    by_word = {word: split.train for word, split in tagged.items()}
    corpus = {sense: rows for senses in by_word.values() for sense, rows in senses.items()}
    return SenseData(corpus, list(_stories(folder / _STIMULI, by_word)), CHILDREN)


def _stories(path: Path, senses: Mapping[str, Mapping[str, object]]) -> Iterator[Story]:
    for item, row in enumerate(csv.DictReader(read_text(path).splitlines()), 1):
        # These lack the prior sentence, and the study did not score them.
        if (row["study"], row["experiment"]) == ("Cabiddu", "b"):
            continue
        word, correct = row["target"], row["correct"]
        (other,) = set(senses[word]) - {correct}
        if _correct_is_dominant(row):
            dominant, subordinate, cue = correct, other, DOMINANT
        else:
            dominant, subordinate, cue = other, correct, SUBORDINATE
        cell = _FIXED_CELLS.get(row["condition"], Cell(f"{row['condition']}-context", cue))
        words, index = row["utterance"].lower().split(), int(row["id_target"]) - 1
        target = Target.from_words(words, index, f"{path.name}, item {item}")
        yield Story(item, word, cell, dominant, subordinate, target)


def _correct_is_dominant(row: Mapping[str, str]) -> bool:
    """Each experiment has its own labels, and the `value` column follows only Cabiddu's."""
    if (row["study"], row["experiment"]) == ("Rabagliati", "b"):
        return row["condition"] == "unassociated"
    is_reversed = row["study"] == "Rabagliati" and row["target"] in ("bow", "line")
    return (row["value"] == "1") != is_reversed
