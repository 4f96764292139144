"""A corpus, arranged so that the scenes of any object or pair can be found at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import gammaln

from harness import Situation
from harness_plugins.learners.indexed import IndexedCorpus, Ints, Ragged
from harness_plugins.learners.intentional.likelihood import Scenes

Bag = tuple[int, ...]


class Evidence:
    """`pairs` has a (word, object) row for each pair that ever meets, in order of object."""

    def __init__(self, situations: Sequence[Situation]) -> None:
        self.corpus = corpus = IndexedCorpus.of(situations)
        self.frequencies = np.bincount(corpus.heard.values)
        both = zip(_bags(corpus.heard), _bags(corpus.seen), strict=True)
        repeats = Counter(scene for scene in both if all(scene))
        heard, words = _counted(scene[0] for scene in repeats)
        seen, objects = _counted(scene[1] for scene in repeats)
        counts = np.arange(corpus.seen.lengths.max(initial=0) + 2)
        rest = np.maximum(counts[:, None] - counts, 0)
        self.scenes = Scenes(
            np.column_stack([heard.starts, seen.starts]),
            words,
            objects,
            np.array(list(repeats.values()), np.float64),
            gammaln(counts[:, None] + 1) - gammaln(counts + 1) - gammaln(rest + 1),
        )
        self.all_scenes = np.arange(len(repeats))

        vocabulary, things = corpus.shape
        tokens, places = IndexedCorpus(corpus.words, corpus.objects, heard, seen).meetings()
        keys = seen.values[places] * vocabulary + heard.values[tokens]
        self.met = heard.rows[tokens][np.argsort(keys, kind="stable")]
        keys, sizes = np.unique(keys, return_counts=True)
        self.pairs = np.column_stack(np.divmod(keys, max(vocabulary, 1))[::-1])
        self.spans = np.column_stack([sizes.cumsum() - sizes, sizes.cumsum()])
        self.numbers = np.full(corpus.shape, -1)
        self.numbers[self.pairs[:, 0], self.pairs[:, 1]] = np.arange(len(keys))
        order = np.argsort(seen.values, kind="stable")
        edges = np.searchsorted(seen.values[order], np.arange(1, things))
        self.object_scenes = np.split(seen.rows[order], edges)

    def pair_scenes(self, word: int, thing: int) -> Ints:
        number = self.numbers[word, thing]
        return self.met[slice(*self.spans[number])] if number >= 0 else self.met[:0]


def _bags(ragged: Ragged) -> Iterable[Bag]:
    values = ragged.values.tolist()
    return (tuple(sorted(values[start:end])) for start, end in pairwise(ragged.starts.tolist()))


def _counted(bags: Iterable[Bag]) -> tuple[Ragged, Ints]:
    starts, rows = [0], []
    for bag in bags:
        rows += [(number, bag.count(number)) for number in dict.fromkeys(bag)]
        starts.append(len(rows))
    counted = np.array(rows, np.int64).reshape(-1, 2)
    return Ragged(np.array(starts, np.int64), counted[:, 0]), counted
