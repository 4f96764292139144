"""Where each word stands among other words, whatever is in view."""

from collections.abc import Sequence

import numpy as np

from harness import Situation
from harness_plugins.learners.indexed import Floats, IndexedCorpus, Ints
from harness_plugins.learners.name_finder.candidates import total

# A frame is made of the corpus's commonest neighbours, this many on each side.
NEIGHBOURS = 60


class Usage:
    """Each result has a row per word. The edge of an utterance counts as one more neighbour."""

    def __init__(self, situations: Sequence[Situation]) -> None:
        heard = IndexedCorpus.of(situations).heard
        self._tokens = heard.values
        self.counts = np.bincount(self._tokens).astype(float)
        self._edge = len(self.counts)
        joined = np.diff(heard.rows) == 0
        self._before = np.where(np.r_[False, joined], np.roll(self._tokens, 1), self._edge)
        self._after = np.where(np.r_[joined, False], np.roll(self._tokens, -1), self._edge)

    def clues(self) -> dict[str, Floats]:
        percent = np.r_[100 * self.counts / self.counts.sum(), 0]
        alone = (self._before == self._edge) & (self._after == self._edge)
        followed = np.unique(self._tokens * (self._edge + 1) + self._after) // (self._edge + 1)
        return {
            "said_alone": self._mean(alone.astype(float)),
            "after_common_word": self._mean(np.log1p(percent[self._before])),
            "followers": np.log(np.bincount(followed)),
        }

    def frames(self) -> Floats:
        """The root of the share of a word's tokens that have each common neighbour."""
        counts = np.hstack([self._neighbours(side) for side in (self._before, self._after)])
        return np.asarray(np.sqrt(counts / (self.counts[:, None] + 1)))

    def _mean(self, by_token: Floats) -> Floats:
        return np.asarray(total(self._tokens, by_token) / (self.counts + 1))

    def _neighbours(self, side: Ints) -> Floats:
        commonest = np.argsort(-np.bincount(side), kind="stable")[:NEIGHBOURS]
        columns = [np.bincount(self._tokens[side == n], minlength=self._edge) for n in commonest]
        return np.column_stack(columns).astype(float)
