"""How an encoder chooses: by the cosine between its vector and each sense's prototype."""

from collections.abc import Sequence

import numpy as np

from harness import Encoder, HarnessError, Vectors
from harness_tasks.wsd.dataset import Corpus, Trial


def prototype_cosines(
    encoder: Encoder, corpus: Corpus, stories: Sequence[Trial]
) -> list[list[float]]:
    """For each story, the cosines with each of its senses."""
    prototypes = {
        sense: _unit(encoder.encode(examples).mean(axis=0, dtype=np.float64), sense)
        for sense, examples in corpus.items()
    }
    vectors = encoder.encode([story.target for story in stories]).astype(np.float64)
    return [
        [float(_unit(vector, story.target.origin) @ prototypes[sense]) for sense in story.senses]
        for story, vector in zip(stories, vectors, strict=True)
    ]


def _unit(vector: Vectors, name: str) -> Vectors:
    length = float(np.linalg.norm(vector))
    if not 0 < length < np.inf:
        raise HarnessError(f"the vector for {name} has length {length}, and so has no cosine")
    return vector / length
