"""The word–object pairs that ever meet, and sums over their meetings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from harness import Pair, Situation
from harness_plugins.learners.indexed import Floats, IndexedCorpus, Ints, Ragged, without_repeats
from harness_plugins.learners.name_finder.forms import relatives

# Words come in bursts, so one heard again within this many utterances is weaker evidence.
BURST_GAP = 5
BURST_WEIGHT = 0.4
# An object's spell in view goes on if it is seen again within this many utterances.
SPELL_GAP = 3


class Candidates:
    """Pair `i` is `word[i]` with `thing[i]`. Some word must meet some object.

    A *use* is a word in a situation, and a *sighting* is an object in one, however often either
    repeats there. A *meeting* is a use with a sighting.
    """

    def __init__(self, situations: Sequence[Situation]) -> None:
        self.corpus = corpus = IndexedCorpus.of([without_repeats(s) for s in situations])
        heard, seen = corpus.heard, corpus.seen
        uses, self.sighting = corpus.meetings()
        codes = np.ravel_multi_index((heard.values[uses], seen.values[self.sighting]), corpus.shape)
        distinct, self.pair = np.unique(codes, return_inverse=True)
        self.word, self.thing = np.unravel_index(distinct, corpus.shape)
        self.relatives = relatives(corpus.words)

        names = [situation.recording for situation in situations]
        recordings = np.cumsum([a != b for a, b in zip(names[:1] + names, names, strict=False)])
        _, since_heard = _runs(heard, recordings, BURST_GAP)
        self.spell, self.time_in_view = _runs(seen, recordings, SPELL_GAP)
        # A use with nothing in view is evidence neither for an object nor against one.
        weights = np.where(since_heard > 0, BURST_WEIGHT, 1) * (seen.lengths[heard.rows] > 0)
        self._weights = weights[uses]
        self.uses = total(heard.values, weights)
        self.met = total(self.pair, self._weights)
        self.cues = _cues_per_sighting(situations)

    @property
    def pairs(self) -> list[Pair]:
        words, objects = self.corpus.words, self.corpus.objects
        numbers = zip(self.word.tolist(), self.thing.tolist(), strict=True)
        return [(words[word], objects[thing]) for word, thing in numbers]

    def mean(self, by_meeting: Floats) -> Floats:
        """Each pair's mean, shrunk towards 0 by one more meeting."""
        return total(self.pair, self._weights * by_meeting) / (self.met + 1)

    def of_relatives(self, by_pair: Floats) -> Floats:
        """For each pair, the sum over the word's relatives with the same object."""
        matrix = csr_array((by_pair, (self.word, self.thing)), shape=self.corpus.shape)
        return np.asarray((self.relatives @ matrix)[self.word, self.thing])


def total(groups: Ints, values: Floats, size: int = 0) -> Floats:
    return np.bincount(groups, values, size).astype(float)


def _cues_per_sighting(situations: Sequence[Situation]) -> Floats:
    counts = []
    for situation in situations:
        cued = Counter(thing for _, thing in set(situation.cues))
        counts += [cued[thing] for thing in dict.fromkeys(situation.objects)]
    return np.array(counts, float)


def _runs(items: Ragged, recordings: Ints, gap: int) -> tuple[Ints, Ints]:
    """Each item's run, and its place in it. A run is one value, recurring within a recording."""
    order = np.argsort(items.values, kind="stable")
    values, rows = items.values[order], items.rows[order]
    breaks = (np.diff(values) != 0) | (np.diff(rows) > gap) | (np.diff(recordings[rows]) != 0)
    starts = np.r_[True, breaks]
    runs = np.cumsum(starts) - 1
    places = np.arange(len(order)) - np.flatnonzero(starts)[runs]
    back = np.argsort(order)
    return runs[back], places[back]
