"""The Rollins and Fernald–Morikawa corpora, downloaded from their keepers' repositories."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from harness import RemoteFolder
from harness_tasks.lexicon.corpus import Corpus, Cues, Utterance, cues_in_view

CHECKSUMS = Path(__file__).with_name("study_checksums.json")

# The caregiver's eyes, hands and touch, then the infant's, with its mouth.
_ROLLINS_CUES = {
    "ce": "speaker_gaze",
    "ch": "speaker_touch",
    "ct": "speaker_touch",
    "ie": "listener_gaze",
    "ih": "listener_touch",
    "it": "listener_touch",
    "im": "listener_touch",
}
_FERNALD_MORIKAWA_CUES = {
    "mom.eyes": "speaker_gaze",
    "mom.hands": "speaker_touch",
    "mom.point": "speaker_point",
    "kid.eyes": "listener_gaze",
    "kid.hands": "listener_touch",
}


def load_rollins() -> Corpus:
    from scipy.io import loadmat

    files = {path.stem: path for path in _fetched("rollins")}

    def matlab(file: str, variable: str) -> Any:
        return loadmat(files[file], simplify_cells=True, variable_names=[variable])[variable]

    def named(names: Any, numbers: Any) -> tuple[str, ...]:
        return tuple(str(names[int(number) - 1]) for number in np.atleast_1d(numbers))

    world = matlab("world", "world")
    words, labels = world["words_key"], world["objects_key"]
    coded = [(name, cues) for name in ("di06", "me03") for cues in _rollins_cues(files[name])]
    rows = zip(matlab("corpus", "corpus"), matlab("coded_intents", "intents"), coded, strict=True)
    utterances = []
    for row, positions, (recording, cues) in rows:
        objects = named(labels, row["objects"])
        said, intended = named(words, row["words"]), named(objects, positions)
        utterances.append(
            Utterance(said, objects, intended, recording, cues_in_view(cues, objects))
        )
    gold_words, gold_labels = matlab("gold_standard", "gold_standard")["map"]
    gold = zip(named(words, gold_words), named(labels, gold_labels), strict=True)
    return Corpus("rollins", utterances, frozenset(gold))


def load_fernald_morikawa() -> Corpus:
    utterances = []
    for path in sorted(_fetched("fernald-morikawa"), key=lambda path: int(path.stem[1:])):
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
            objects = tuple(row["objects.present"].split())
            cues = [
                (cue, x) for key, cue in _FERNALD_MORIKAWA_CUES.items() for x in row[key].split()
            ]
            words, intended = row["utt"].lower().split(), row["objects.referred"].split()
            utterances.append(
                Utterance(
                    tuple(words), objects, tuple(intended), path.stem, cues_in_view(cues, objects)
                )
            )
    (tagged,) = _fetched("fernald-morikawa-tags")
    tags = (token.partition(".") for token in tagged.read_text(encoding="utf-8").split())
    gold = frozenset((word, label) for word, _, label in tags if word and label)
    return Corpus("fernald-morikawa", utterances, gold)


def _fetched(source: str) -> list[Path]:
    remote = RemoteFolder(**json.loads(CHECKSUMS.read_bytes())[source])
    folder = remote.fetch()
    return [folder / name for name in remote.digests]


def _rollins_cues(transcript: Path) -> Iterator[Cues]:
    """For each utterance with objects, since the paper drops the others."""
    for block in transcript.read_text(encoding="utf-8").split("*mot")[1:]:
        tiers = {name: rest for name, *rest in map(str.split, block.splitlines()[1:])}
        if tiers["%ref:"]:
            # The cues call the stacking ring `rings` in places.
            codes = (
                code.replace("rings", "ring").partition(":") for code in tiers.get("%soc:", [])
            )
            yield tuple((_ROLLINS_CUES[c], label) for c, _, label in codes if c in _ROLLINS_CUES)
