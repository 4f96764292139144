"""The data of Cabiddu, Nikolaus & Fourtassi (2023), downloaded from their repository."""

import csv
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness import RemoteFolder, Target
from harness_tasks.own_files.files import read_text
from harness_tasks.wsd.coarse_layout import read_words
from harness_tasks.wsd.dataset import Corpus, SenseData, Story
from harness_tasks.wsd.design import CHILDREN, DOMINANT, SUBORDINATE, Cell

REPOSITORY = "francescocabiddu/transformers-child-wsd/560a468053b0caab5aef1739052d89e4b9e39500"
CHECKSUMS = Path(__file__).with_name("study_checksums.json")

_CORPUS = "data/ChiSense-12_for_nlm_extended"
_SPOKEN_BNC = "data/SpokenBNC_for_nlm"
_STIMULI = "r_project/test_utterances.csv"

_FIXED_CELLS = {
    "unassociated": Cell("global-plausibility", DOMINANT),
    "associated": Cell("global-plausibility", SUBORDINATE),
    "semantic": Cell("verb-event", DOMINANT),
    "lexical": Cell("verb-lexical", DOMINANT),
    "control": Cell("control", SUBORDINATE),
}


def load_study() -> SenseData:
    by_word = _fetch_words(_CORPUS)
    (stimuli,) = _fetch(_STIMULI)
    return SenseData(_merged(by_word), list(_stories(stimuli, by_word)), CHILDREN)


def load_spoken_bnc() -> Corpus:
    """Adult-directed examples of the same senses, those of *turkey* aside."""
    return _merged(_fetch_words(_SPOKEN_BNC))


def _fetch(prefix: str) -> list[Path]:
    digests = json.loads(CHECKSUMS.read_bytes())
    wanted = {name: digest for name, digest in digests.items() if name.startswith(prefix)}
    folder = RemoteFolder(REPOSITORY, wanted).fetch()
    return [folder / name for name in wanted]


def _fetch_words(corpus: str) -> dict[str, Corpus]:
    folders = sorted({path.parent for path in _fetch(corpus)})
    return {word: split.train for word, split in read_words(folders).items()}


def _merged(by_word: Mapping[str, Corpus]) -> Corpus:
    return {sense: rows for senses in by_word.values() for sense, rows in senses.items()}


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
