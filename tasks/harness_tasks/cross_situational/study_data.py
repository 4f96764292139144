"""Adults' and children's experiments, downloaded from George Kachergis's XSLmodels package."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import rdata

from harness import RemoteFolder
from harness_tasks.cross_situational.conditions import Condition, Trial

_FILE = "data/xsl_datasets.rda"
_SOURCE = RemoteFolder(
    "kachergis/XSLmodels/79f7fdbdc3786fdfd6cc5ff36d87098cf4bd9e1d",
    {_FILE: "9659e803c803b2fe009e51da272f2457e3f01a80b3e2b3cad57d974aef780eda"},
)

# The published comparison used the file's first entries.
_ADULT_CONDITIONS = 44
CHILD_CONDITIONS = ("Suanda2014-lowCD", "Suanda2014-medCD", "Suanda2014-hiCD")
# Each pair shares its accuracies or its training order; the last, for 16 of its 18 words.
LINKED = (
    ("211", "215"),
    ("212", "216"),
    ("213", "217"),
    ("214", "218"),
    ("224", "orig_3x3"),
    ("223", "orig_4x4"),
)


def load_study() -> tuple[list[Condition], list[Condition]]:
    """The adults' conditions, and the children's."""
    path = _SOURCE.fetch() / _FILE
    with warnings.catch_warnings():
        # Plain lists are what is wanted of the package's R classes.
        warnings.filterwarnings("ignore", "Missing constructor for R class")
        entries = rdata.read_rda(path, constructor_dict={})["xsl_datasets"]
    by_name = {str(entry["label"][0]): entry for entry in entries}
    adults = [_condition(name, by_name[name]) for name in list(by_name)[:_ADULT_CONDITIONS]]
    return adults, [_condition(name, by_name[name]) for name in CHILD_CONDITIONS]


def _condition(name: str, entry: Mapping[str, Any]) -> Condition:
    trials = _trials(entry["train"])
    human = np.array(entry["accuracy"], float)
    object_count = 1 + max(max(seen) for _, seen in trials)
    offered = np.ones((len(human), 1, object_count))
    for (word,), choices in _trials(entry["test"]) if entry["test"] else []:
        offered[word] = np.bincount(choices, minlength=object_count)
    return Condition(name, trials, offered, human)


def _trials(phase: Mapping[str, Any]) -> list[Trial]:
    def from_zero(numbers: Any) -> tuple[int, ...]:
        return tuple(int(number) - 1 for number in np.ravel(numbers))

    return [
        (from_zero(words), from_zero(objects))
        for words, objects in zip(phase["words"], phase["objects"], strict=True)
    ]
