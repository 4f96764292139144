"""IBM Model 1, as in the textbooks: a NULL source, a uniform start and 19 EM updates."""

import numpy as np

from harness_plugins.learners.indexed import Floats, IndexedCorpus, Ints, normalised

UPDATES = 19


def object_given_word(corpus: IndexedCorpus) -> Floats:
    tokens, places = corpus.meetings()
    return _translation(corpus.heard.values[tokens], corpus.seen.values, places, corpus.shape)


def word_given_object(corpus: IndexedCorpus) -> Floats:
    tokens, places = corpus.meetings()
    words, objects = corpus.shape
    return _translation(corpus.seen.values[places], corpus.heard.values, tokens, (objects, words)).T


def _translation(sources: Ints, targets: Ints, explained: Ints, shape: tuple[int, int]) -> Floats:
    """p(target | source), where `sources[i]` may account for the token `targets[explained[i]]`."""
    null, width = shape
    sources = np.concatenate([sources, np.full(len(targets), null)])
    explained = np.concatenate([explained, np.arange(len(targets))])
    cells = sources * width + targets[explained]
    table = np.ones((null + 1, width))
    for _ in range(UPDATES):
        weights = table.ravel()[cells]
        weights /= np.bincount(explained, weights)[explained]
        counts = np.bincount(cells, weights, table.size).astype(np.float64)
        table = normalised(counts.reshape(table.shape), axis=1)
    return table[:null]
