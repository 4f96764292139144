"""What can be had from the corpus with no model at all."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from harness import Target
from harness_tasks.wsd.dataset import Corpus, Trial


class FrequentSense:
    """Scores a sense by its share of the word's examples, whatever the story."""

    def score_senses(self, corpus: Corpus, trial: Trial) -> list[float]:
        counts = [len(corpus[sense]) for sense in trial.senses]
        return [count / sum(counts) for count in counts]


class BagOfWords:
    """The cosine between the words around the target, in the story and in a sense's examples."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Sequence[Target], _Bag]] = {}

    def score_senses(self, corpus: Corpus, trial: Trial) -> list[float]:
        context = _Bag([trial.target])
        return [context.cosine(self._bag(sense, corpus[sense])) for sense in trial.senses]

    def _bag(self, sense: str, examples: Sequence[Target]) -> "_Bag":
        """Counted once for all trials. Another data set may have a sense of the same name."""
        if sense not in self._known or self._known[sense][0] is not examples:
            self._known[sense] = examples, _Bag(examples)
        return self._known[sense][1]


class _Bag:
    def __init__(self, targets: Iterable[Target]) -> None:
        text = " ".join(f"{t.text[: t.start]} {t.text[t.end :]}" for t in targets)
        counts = Counter(text.split())
        self.counts = {word: n for word, n in counts.items() if any(map(str.isalnum, word))}
        self.length = math.hypot(*self.counts.values())

    def cosine(self, other: "_Bag") -> float:
        shared = sum(count * other.counts.get(word, 0) for word, count in self.counts.items())
        return shared / self.length / other.length if shared else 0.0
