"""Other example sentences to build the prototypes from: adults', or fewer."""

import zlib
from dataclasses import replace

import numpy as np

from harness import NotApplicableError, UsageError
from harness_tasks.wsd.dataset import Corpus, SenseData
from harness_tasks.wsd.study_data import load_spoken_bnc

_CORPORA = {"spoken-bnc": load_spoken_bnc}


def other_examples(name: str, data: SenseData) -> SenseData:
    """Leaves out the stories whose senses that corpus lacks: no prototype mixes two corpora."""
    if name not in _CORPORA:
        raise UsageError(f"There are no prototypes '{name}'. Choose {', '.join(_CORPORA)}.")
    corpus = _CORPORA[name]()
    stories = [story for story in data.stories if all(map(corpus.get, story.senses))]
    if {story.cell for story in stories} != {story.cell for story in data.stories}:
        raise NotApplicableError(f"{name} lacks the senses of all the stories in a cell")
    return replace(data, corpus=corpus, stories=stories)


def sampled(corpus: Corpus, count: int, seed: int) -> Corpus:
    """At most `count` examples of each sense. Every task and model draws the same ones."""
    drawn = {}
    for sense, examples in corpus.items():
        # RandomState's streams, unlike Generator's, are the same in every release of numpy.
        random = np.random.RandomState(zlib.crc32(f"{seed} {sense}".encode()))
        drawn[sense] = [examples[row] for row in sorted(random.permutation(len(examples))[:count])]
    return drawn
