"""What can be had from the corpus with no model at all."""

import math
from collections import Counter
from collections.abc import Iterable

from harness import Target
from harness_tasks.wsd.dataset import Corpus, Story


class FrequentSense:
    """Scores a sense by its share of the word's examples, whatever the story."""

    def score_senses(self, corpus: Corpus, story: Story) -> list[float]:
        counts = [len(corpus[sense]) for sense in story.senses]
        return [count / sum(counts) for count in counts]


class BagOfWords:
    """The cosine between the words around the target, in the story and in a sense's examples."""

    def score_senses(self, corpus: Corpus, story: Story) -> list[float]:
        context = _context_words([story.target])
        return [_cosine(context, _context_words(corpus[sense])) for sense in story.senses]


def _context_words(targets: Iterable[Target]) -> Counter[str]:
    text = " ".join(f"{t.text[: t.start]} {t.text[t.end :]}" for t in targets)
    counts = Counter(text.split())
    return Counter({word: n for word, n in counts.items() if any(map(str.isalnum, word))})


def _cosine(first: Counter[str], second: Counter[str]) -> float:
    shared = sum(count * second[word] for word, count in first.items())
    return shared / math.hypot(*first.values()) / math.hypot(*second.values()) if shared else 0.0
